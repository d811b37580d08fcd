// A download from a shared tab goes where the person's do. The server's policy may call it off.
import { Refusal } from './rules.js';

/** @type {Map<string, {url: string, began: number}>} */
const begun = new Map();

/** @param {{guid: string, url: string}} download */
export function noteDownload({ guid, url }) {
  const MOST = 100;
  begun.set(guid, { url, began: Date.now() });
  if (begun.size > MOST) begun.delete([...begun.keys()][0]);
}

/**
 * Chrome's list knows neither the tab nor the protocol's id, so the address and the time must do.
 * @param {string} guid
 */
export async function cancelDownload(guid) {
  const [SLACK, PATIENCE, PAUSE] = [2000, 5000, 50];
  const wanted = begun.get(guid);
  if (!wanted || Date.now() > wanted.began + PATIENCE) throw new Refusal('no shared tab has just begun that download');
  begun.delete(guid);
  while (Date.now() < wanted.began + 2 * PATIENCE) {
    const recent = await chrome.downloads.search({
      startedAfter: new Date(wanted.began - SLACK).toISOString(),
      orderBy: ['-startTime'],
    });
    const item = recent.find((each) => each.finalUrl === wanted.url || each.url === wanted.url);
    if (item) {
      await chrome.downloads.cancel(item.id);
      // A small file is there already.
      await chrome.downloads.removeFile(item.id).catch(() => {});
      await chrome.downloads.erase({ id: item.id });
      break;
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
  }
  return {};
}
