// A window is the agent's only if its own input has just opened it. One that the person opens stays private.
import { isServer, whyNot } from './places.js';
import { justActed, share, shares } from './shares.js';

/** @param {{sourceTabId: number, tabId: number, url: string}} opened */
export async function adoptPopup({ sourceTabId, tabId, url }) {
  const hold = shares.get(sourceTabId)?.hold;
  if (!hold?.mayOpen || !justActed(hold)) return;
  hold.mayOpen = false;
  if (isServer(url)) await chrome.tabs.remove(tabId);
  else if (!whyNot(url || 'about:blank')) await Promise.all([share(tabId, true), sendBehind(tabId)]);
}

/** @param {number} tabId */
async function sendBehind(tabId) {
  const { active, windowId } = await chrome.tabs.get(tabId);
  const others = (await chrome.tabs.query({ windowId })).filter(({ id }) => id !== tabId);
  const [before] = others.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  if (active && before?.id) await chrome.tabs.update(before.id, { active: true });
}
