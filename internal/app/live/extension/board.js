// What the person is shown: the badge, the list of the agent's steps, and a request to take over.
import { shares } from './shares.js';

/**
 * @typedef {{id: string, by: string, text: string, state: 'running' | 'done' | 'failed', problem?: string, time:
 * number}} Step
 * @typedef {{id: string, message: string}} Request
 */

const MOST_STEPS = 50;

export const board = {
  /** @type {Step[]} newest first */
  steps: [],
  /** @type {Request | undefined} */
  request: undefined,
};

/** @param {Omit<Step, 'time'>} step */
export function noteStep({ id, by, text, state, problem }) {
  const known = board.steps.find((each) => each.id === id);
  if (known) Object.assign(known, { text, state, problem });
  else board.steps = [{ id, by, text, state, problem, time: Date.now() }, ...board.steps].slice(0, MOST_STEPS);
}

export function abandonSteps() {
  board.request = undefined;
  for (const step of board.steps) {
    if (step.state === 'running') Object.assign(step, { state: 'failed', problem: 'the connection was lost' });
  }
}

/** @type {Set<number>} */
let marked = new Set();

export function paintBadges() {
  const { action } = chrome;
  const [asking, color] = board.request ? ['!', '#b45309'] : ['', '#13703a'];
  action.setBadgeText({ text: asking });
  action.setBadgeBackgroundColor({ color });
  action.setBadgeTextColor({ color: '#fff' });
  for (const tabId of new Set([...marked, ...shares.keys()])) {
    const shared = shares.has(tabId);
    // Null takes the tab's own text away. The tab may have been closed.
    action.setBadgeText({ tabId, text: /** @type {string} */ (shared ? asking || 'ON' : null) }).catch(() => {});
    action.setTitle({ tabId, title: shared ? 'reins: this tab is shared' : 'reins' }).catch(() => {});
  }
  marked = new Set(shares.keys());
}

/** @param {number} tabId */
export async function bringForward(tabId) {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { drawAttention: true });
}
