// Joins the server, the debugger and the panel. Chrome may stop this worker and start it again at any time.
import { abandonSteps, board, bringForward, noteStep, paintBadges } from './board.js';
import { Channel } from './channel.js';
import { screen } from './events.js';
import { Link } from './link.js';
import { parseServer, setServers, whyNot } from './places.js';
import { adoptPopup } from './popups.js';
import {
  byLastUse,
  closeOwn,
  hasConsent,
  listeners,
  release,
  releaseAll,
  renewAll,
  restore,
  share,
  shares,
} from './shares.js';

/** @type {Channel | undefined} */
let channel;
/** @type {Set<chrome.runtime.Port>} */
const panels = new Set();
const link = new Link({ received, lost, changed: publish });

const ready = (async () => {
  const { account } = /** @type {{account?: import('./link.js').Account}} */ (
    await chrome.storage.local.get('account')
  );
  const { servers = [] } = /** @type {{servers?: string[]}} */ (await chrome.storage.session.get('servers'));
  setServers(servers);
  await restore();
  renewAll();
  link.use(account);
})();

function endChannel() {
  if (!channel) return;
  channel = undefined;
  renewAll();
}

function lost() {
  endChannel();
  abandonSteps();
}

/**
 * @param {number} number
 * @param {any} message
 */
function received(number, message) {
  if (number !== 0) {
    if (number === channel?.number) channel.answer(message);
    return;
  }
  switch (message.type) {
    case 'hello': {
      const servers = [link.account?.server, ...(message.addresses ?? [])];
      setServers(servers);
      chrome.storage.session.set({ servers });
      renewAll();
      break;
    }
    case 'begin':
      endChannel();
      channel = new Channel(message.channel, (sent) => link.send(message.channel, sent));
      break;
    case 'end':
      if (message.channel !== channel?.number) break;
      closeOwn();
      endChannel();
      break;
    case 'step':
      noteStep(message);
      break;
    case 'ask':
      if (!hasConsent()) break;
      board.request = { id: message.id, message: message.text };
      // Chrome refuses the popup to a window that is not in front; the badge remains.
      bringForward(byLastUse()[0].tabId)
        .then(() => (panels.size ? undefined : chrome.action.openPopup()))
        .catch(() => {});
      break;
    case 'withdraw':
      if (board.request?.id === message.id) board.request = undefined;
      break;
  }
  publish();
}

listeners.held = (held) => channel?.announce(held);
listeners.dropped = (hold) => channel?.withdraw(hold);
listeners.changed = () => {
  if (!hasConsent() && channel) {
    link.send(0, { type: 'end', channel: channel.number });
    [channel, board.request] = [undefined, undefined];
  }
  publish();
};

let published = 0;

/** Tells the badge, the panels and the server how things stand. */
async function publish() {
  paintBadges();
  const turn = ++published;
  const found = await Promise.all(
    [...shares.values()].map(async ({ tabId, own }) => {
      const tab = await chrome.tabs.get(tabId).catch(() => {});
      return tab && !whyNot(tab.url ?? '') ? [{ tabId, own, title: tab.title ?? '', url: tab.url ?? '' }] : [];
    }),
  );
  if (turn !== published) return;
  const tabs = found.flat();
  link.send(0, { type: 'tabs', addresses: tabs.map(({ url }) => url.slice(0, 4096)) });
  const view = { state: link.state, problem: link.problem, server: link.account?.server ?? '', tabs, ...board };
  for (const panel of panels) panel.postMessage(view);
}

/** @param {any} wish what the person did in the panel */
async function obey(wish) {
  await ready;
  switch (wish.type) {
    case 'connect': {
      const account = { server: parseServer(wish.server), key: wish.key.trim() };
      if (!/^reins_\w+$/.test(account.key)) throw new Error('That is not a key. “reins key create NAME” prints one.');
      return useAccount(account);
    }
    case 'disconnect':
      return useAccount(undefined);
    case 'share':
      if (!wish.on) return release(wish.tabId);
      if (link.state !== 'connected') throw new Error('Connect to a server first.');
      return share(wish.tabId, false);
    case 'show':
      return bringForward(wish.tabId);
    case 'answer':
      if (board.request?.id !== wish.id) return;
      board.request = undefined;
      return link.send(0, { type: 'answer', id: wish.id, done: wish.done });
  }
}

/** @param {import('./link.js').Account | undefined} account */
async function useAccount(account) {
  // Consent was given for one server.
  releaseAll();
  board.steps = [];
  link.use(account);
  await (account ? chrome.storage.local.set({ account }) : chrome.storage.local.remove('account'));
}

chrome.runtime.onConnect.addListener((panel) => {
  panels.add(panel);
  panel.onDisconnect.addListener(() => panels.delete(panel));
  ready.then(() => link.dial()).then(publish);
});

chrome.runtime.onMessage.addListener((wish, _sender, reply) => {
  obey(wish)
    .then(
      () => reply({}),
      (error) => reply({ problem: error.message }),
    )
    .finally(publish);
  return true;
});

chrome.debugger.onEvent.addListener((source, method, params) => {
  const from = shares.get(source.tabId ?? -1);
  if (from && screen(from, source, method, params) && from.hold)
    channel?.report(from.hold, source.sessionId, method, params);
});

// The person cancelled Chrome's debugging bar, or the tab closed or went where no debugger may follow.
chrome.debugger.onDetach.addListener(({ tabId = -1 }) => ready.then(() => release(tabId)));
chrome.tabs.onRemoved.addListener((tabId) => ready.then(() => release(tabId)));

chrome.tabs.onUpdated.addListener(async (tabId, { url }) => {
  await ready;
  if (!shares.has(tabId)) return;
  if (url && whyNot(url)) release(tabId);
  // A navigation also wipes the tab's badge.
  else publish();
});

chrome.webNavigation.onCreatedNavigationTarget.addListener((opened) => adoptPopup(opened).catch(() => {}));

// Each of these wakes a stopped worker, which then dials by itself.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => link.dial());
chrome.alarms.create('dial', { periodInMinutes: 0.5 });
