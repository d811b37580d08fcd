// The panel only shows what the worker tells it, and passes on what the person does.
import { setServers, whyNot } from './places.js';

/**
 * @typedef {{tabId: number, own: boolean, title: string, url: string}} SharedTab
 * @typedef {{state: import('./link.js').Link['state'], problem: string, server: string, tabs: SharedTab[]} & typeof
 * import('./board.js').board} View
 */

const STATES = { off: 'Not connected', connecting: 'Connecting…', connected: 'Connected', failed: 'Not connected' };

/** @param {string} id */
const the = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @param {string} id */
const copyOf = (id) =>
  /** @type {HTMLElement} */ (
    /** @type {HTMLTemplateElement} */ (document.getElementById(id)).content.children[0].cloneNode(true)
  );
/** @param {string} text */
const asSentence = (text) => text.replace(/^./, (first) => first.toUpperCase()).replace(/(?<=[^.?])$/, '.');
/** @param {string} url */
const hostOf = (url) => (URL.canParse(url) && new URL(url).host) || url;

/** @type {View | undefined} */
let view;
/** @type {chrome.tabs.Tab | undefined} */
let current;

/**
 * @param {object} wish
 * @param {HTMLElement} [problems] where a failure is shown
 */
async function tell(wish, problems = the('share-problem')) {
  const { problem = '' } = await chrome.runtime.sendMessage(wish);
  problems.textContent = asSentence(problem);
}

/** @param {View} view */
function showSwitch({ tabs, state }) {
  const shared = tabs.find(({ tabId }) => tabId === current?.id);
  const obstacle = state === 'connected' ? whyNot(current?.url ?? '') : 'connect to the server first';
  the('this-tab').textContent = current?.title || hostOf(current?.url ?? '');
  the('share').checked = Boolean(shared);
  the('share').disabled = !shared && Boolean(obstacle);
  the('meaning').textContent = asSentence(
    shared?.own
      ? 'the agent opened this tab. Switch off to keep it for yourself'
      : shared
        ? 'the agent can see and use this tab, and open tabs of its own, signed in as you'
        : obstacle || 'the agent cannot see this tab. Sharing lets it act here, and in new tabs, signed in as you',
  );
}

/** @param {SharedTab} tab */
function tabRow({ tabId, own, title, url }) {
  const row = copyOf('tab');
  const [show, stop] = row.querySelectorAll('button');
  show.children[0].textContent = title;
  show.children[1].textContent = hostOf(url) + (own ? ' · opened by the agent' : '');
  show.onclick = () => tell({ type: 'show', tabId });
  stop.ariaLabel = `Stop sharing ${title}`;
  stop.onclick = () => tell({ type: 'share', tabId, on: false });
  return row;
}

/** @param {import('./board.js').Step} step */
function stepRow({ by, text, state, problem, time }) {
  const row = copyOf('step');
  const [mark, what, when, why] = row.children;
  [row.className, row.title, mark.ariaLabel] = [state, `by ${by}`, state];
  what.textContent = text;
  when.textContent = new Date(time).toLocaleTimeString([], { hour: 'numeric', minute: '2-digit' });
  why.textContent = problem ?? '';
  return row;
}

/**
 * Leaves a list alone unless it has changed, so that a button is not replaced under a press.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} rowOf
 */
function showList(list, items, rowOf) {
  if (list.dataset.shown === JSON.stringify(items)) return;
  list.dataset.shown = JSON.stringify(items);
  list.replaceChildren(...items.map(rowOf));
}

function show() {
  if (!view) return;
  const { state, problem, server, tabs, steps, request } = view;
  const connected = state === 'connected';
  const others = tabs.filter(({ tabId }) => tabId !== current?.id);
  [the('state').textContent, the('state').className] = [STATES[state], state];
  the('request').hidden = !request;
  the('message').textContent = request?.message ?? '';
  the('sharing').hidden = the('activity').hidden = !connected && tabs.length === 0;
  showSwitch(view);
  the('others').hidden = others.length === 0;
  showList(the('tabs'), others, tabRow);
  the('idle').hidden = steps.length > 0;
  showList(the('steps'), steps, stepRow);
  the('account').hidden = connected;
  if (the('link-problem').textContent !== problem) the('link-problem').textContent = problem;
  the('forget').hidden = !server;
  if (connected) the('key').value = '';
  /** @type {HTMLElement} */ (document.querySelector('footer')).hidden = !connected;
  the('address').textContent = server;
}

async function followTab() {
  const { servers = [] } = /** @type {{servers?: string[]}} */ (await chrome.storage.session.get('servers'));
  const [active] = await chrome.tabs.query({ active: true, currentWindow: true });
  if (active?.id !== current?.id) the('share-problem').textContent = '';
  current = active;
  setServers(servers);
  show();
}

function listen() {
  const worker = chrome.runtime.connect();
  worker.onMessage.addListener((/** @type {View} */ next) => {
    if (next.server && next.server !== view?.server) the('server').value = next.server;
    view = next;
    followTab();
  });
  worker.onDisconnect.addListener(() => setTimeout(listen, 200));
}

the('share').onchange = () => tell({ type: 'share', tabId: current?.id, on: the('share').checked });
the('done').onclick = () => tell({ type: 'answer', id: view?.request?.id, done: true });
the('decline').onclick = () => tell({ type: 'answer', id: view?.request?.id, done: false });
the('disconnect').onclick = the('forget').onclick = () => tell({ type: 'disconnect' });
the('account').onsubmit = (event) => {
  event.preventDefault();
  tell({ type: 'connect', server: the('server').value, key: the('key').value }, the('account-problem'));
};
// The popup closes when the person leaves it to fetch the key.
the('server').value = localStorage.server ?? the('server').value;
the('server').oninput = () => (localStorage.server = the('server').value);
the('keep-open').hidden = document.body.classList.toggle('side', location.hash === '#side');
the('keep-open').onclick = () =>
  current && chrome.sidePanel.open({ windowId: current.windowId }).then(() => window.close());
chrome.tabs.onActivated.addListener(followTab);
chrome.tabs.onUpdated.addListener((tabId) => tabId === current?.id && followTab());
listen();
