// Answers the calls that are meant for the whole browser as if it held only the shared tabs.
import { cancelDownload } from './downloads.js';
import { Refusal, pastTheTab, requireAllowed } from './rules.js';
import { byLastUse, hasConsent, share, shares } from './shares.js';

/** @param {string} targetId */
function find(targetId) {
  const found = [...shares.values()].find((each) => each.hold && each.hold.target === targetId);
  if (!found) throw new Refusal('that tab is not shared');
  return found;
}

/** @param {import('./shares.js').Share} share */
export async function describe({ tabId, hold }) {
  const { title = '', url } = await chrome.tabs.get(tabId);
  requireAllowed(url || 'about:blank');
  return {
    targetId: hold?.target,
    type: 'page',
    title,
    url: url || 'about:blank',
    attached: true,
    canAccessOpener: false,
  };
}

/** @param {{url: string}} params */
async function createTarget({ url }) {
  if (!hasConsent()) throw new Refusal('no tab is shared');
  if (url !== 'about:blank') throw new Refusal('a new tab starts blank');
  const { windowId } = await chrome.tabs.get(byLastUse()[0].tabId);
  const tabId = /** @type {number} */ ((await chrome.tabs.create({ url, windowId, active: false })).id);
  try {
    await share(tabId, true);
  } catch (error) {
    await chrome.tabs.remove(tabId);
    throw error;
  }
  return { targetId: shares.get(tabId)?.hold?.target };
}

/**
 * @param {string} method
 * @param {any} params
 */
export async function answerForBrowser(method, params) {
  switch (method) {
    case 'Browser.getVersion':
      return {
        product: navigator.userAgent.match(/Chrome\/[\d.]+/)?.[0] ?? 'Chrome',
        userAgent: navigator.userAgent,
        protocolVersion: '1.3',
      };
    case 'Browser.cancelDownload':
      return cancelDownload(params.guid);
    case 'Target.getTargets':
      return {
        targetInfos: await Promise.all(
          byLastUse()
            .filter((each) => each.hold)
            .map(describe),
        ),
      };
    case 'Target.getTargetInfo':
      return { targetInfo: await describe(find(params.targetId)) };
    case 'Target.createTarget':
      return createTarget(params);
    case 'Target.activateTarget':
      // What is in front is the person's choice.
      find(params.targetId);
      return {};
    case 'Target.closeTarget': {
      const { own, tabId } = find(params.targetId);
      if (!own) throw new Refusal('only a tab that the agent opened can be closed');
      await chrome.tabs.remove(tabId);
      return { success: true };
    }
    default:
      throw pastTheTab(method);
  }
}
