// The tabs that an agent may reach. A tab is in this table or out of reach, whatever the server says.
import { serverPatterns, whyNot } from './places.js';

/**
 * @typedef {object} Share
 * @property {number} tabId
 * @property {boolean} own the agent opened it, and so may close it
 * @property {number} used when it was last shared or worked in
 * @property {Hold} [hold] missing while the debugger is being attached
 *
 * @typedef {object} Hold one attachment of the debugger
 * @property {string} target
 * @property {string} session the server's name for the tab, which also tells it whose the tab is
 * @property {Set<string>} children the sessions of its frames and workers
 * @property {Set<string>} intercepting the sessions in which the server pauses requests
 * @property {Set<number>} history the entries that the agent may go back to
 * @property {Set<string>} foreign the script contexts of other extensions
 * @property {number} acted when the agent last pressed something, ran a script or went somewhere
 * @property {boolean} mayOpen that was a gesture, and has not opened a window yet
 */

const MOST_TABS = 50;

/** @type {Map<number, Share>} */
export const shares = new Map();

/** @type {{held: (share: Share) => Promise<void> | void, dropped: (hold: Hold) => void, changed: () => void}} */
export const listeners = { held() {}, dropped() {}, changed() {} };

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Attaching and detaching take turns, so that none overtakes another.
 * @template T
 * @param {() => Promise<T>} work
 */
export function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

// Session storage outlives the worker but not the browser, and so does consent.
function save() {
  chrome.storage.session.set({ shares: [...shares.values()].map(({ tabId, own, used }) => ({ tabId, own, used })) });
  listeners.changed();
}

export async function restore() {
  const saved = /** @type {{shares?: Share[]}} */ (await chrome.storage.session.get('shares'));
  for (const each of saved.shares ?? []) shares.set(each.tabId, each);
}

export const hasConsent = () => [...shares.values()].some((each) => !each.own);

/** @param {number} tabId */
async function requireShareable(tabId) {
  const { url, pendingUrl } = await chrome.tabs.get(tabId);
  const reason = whyNot(url || 'about:blank') || (pendingUrl && whyNot(pendingUrl));
  if (reason) throw new Error(reason);
}

/** @param {Share} share */
async function attach(share) {
  const { tabId } = share;
  await requireShareable(tabId);
  await chrome.debugger.attach({ tabId }, '1.3');
  // From here on a request for the server's pages waits until the tab has been given up.
  await chrome.debugger.sendCommand({ tabId }, 'Fetch.enable', { patterns: serverPatterns() });
  const { targetInfo } = /** @type {any} */ (await chrome.debugger.sendCommand({ tabId }, 'Target.getTargetInfo'));
  await requireShareable(tabId);
  if (shares.get(tabId) !== share) throw new Error('the tab is no longer shared');
  share.hold = {
    target: targetInfo.targetId,
    session: `${share.own ? 'opened' : 'shared'}-${crypto.randomUUID()}`,
    acted: 0,
    mayOpen: false,
    children: new Set(),
    intercepting: new Set(),
    history: new Set(),
    foreign: new Set(),
  };
  await listeners.held(share);
}

/**
 * @param {number} tabId
 * @param {boolean} own
 */
export async function share(tabId, own) {
  if (shares.has(tabId)) return;
  if (shares.size >= MOST_TABS) throw new Error(`at most ${MOST_TABS} tabs can be shared`);
  if (own && !hasConsent()) throw new Error('no tab is shared');
  const added = { tabId, own, used: Date.now() };
  shares.set(tabId, added);
  try {
    await inTurn(() => attach(added));
  } catch (error) {
    if (shares.get(tabId) === added) release(tabId);
    throw error;
  }
  save();
}

/**
 * Ends access before it returns. The agent's own tabs are signed in as the person, so they go with the person's last.
 * @param {number} tabId
 */
export function release(tabId) {
  const gone = shares.get(tabId);
  if (!gone) return;
  shares.delete(tabId);
  if (gone.hold) listeners.dropped(gone.hold);
  // Not only in turn, since an attachment that is stuck behind a dialog must not delay it.
  const detach = () => chrome.debugger.detach({ tabId }).catch(() => {});
  detach();
  inTurn(detach);
  if (!hasConsent()) releaseAll();
  save();
}

export function releaseAll() {
  for (const tabId of [...shares.keys()]) release(tabId);
}

/** Attaches afresh, which undoes all that a session has set: scripts, emulation, headers and routes. */
export function renewAll() {
  for (const each of shares.values()) {
    each.hold = undefined;
    inTurn(async () => {
      if (shares.get(each.tabId) !== each) return;
      each.hold = undefined;
      // It fails if the person cancelled the debugging while the worker was not running.
      await chrome.debugger.detach({ tabId: each.tabId });
      await attach(each);
    }).catch(() => shares.get(each.tabId) === each && release(each.tabId));
  }
}

export function closeOwn() {
  for (const { tabId, own } of [...shares.values()]) {
    if (!own) continue;
    release(tabId);
    chrome.tabs.remove(tabId).catch(() => {});
  }
}

/** @param {Share} share */
export function markUsed(share) {
  const wasLast = [...shares.values()].every((each) => each.used <= share.used);
  share.used = Date.now();
  if (!wasLast) save();
}

/**
 * Tells the agent's doing from the person's, for which Chrome has no word.
 * @param {Hold} hold
 */
export const justActed = (hold) => Date.now() - hold.acted < 1000;

export const byLastUse = () => [...shares.values()].sort((a, b) => b.used - a.used);
