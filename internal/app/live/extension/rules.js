// The protocol calls that stay within one tab. Any other is refused.
import { serverPatterns, whyNot } from './places.js';

/** A call that the extension will not make. The server knows it by its code. */
export class Refusal extends Error {
  code = -32403;
}

const WITHIN_THE_TAB = new Set(
  Object.entries({
    DOM: 'describeNode getDocument getFrameOwner resolveNode',
    DOMDebugger: 'getEventListeners',
    Emulation: `clearDeviceMetricsOverride clearGeolocationOverride setCPUThrottlingRate setDeviceMetricsOverride setEmulatedMedia
    setFocusEmulationEnabled setGeolocationOverride setLocaleOverride setTimezoneOverride setTouchEmulationEnabled setUserAgentOverride`,
    Fetch: 'continueRequest continueWithAuth disable enable failRequest fulfillRequest',
    Input: 'dispatchKeyEvent dispatchMouseEvent dispatchTouchEvent insertText',
    Inspector: 'enable',
    Log: 'enable',
    Network: `configureDurableMessages emulateNetworkConditions emulateNetworkConditionsByRule overrideNetworkState
      enable getRequestPostData getResponseBody setBypassServiceWorker
    setCacheDisabled setExtraHTTPHeaders setUserAgentOverride`,
    Page: `addScriptToEvaluateOnNewDocument captureScreenshot enable getFrameTree getLayoutMetrics getNavigationHistory handleJavaScriptDialog
    navigate navigateToHistoryEntry printToPDF reload removeScriptToEvaluateOnNewDocument screencastFrameAck
    setInterceptFileChooserDialog setPrerenderingAllowed startScreencast stopLoading stopScreencast`,
    Runtime:
      'addBinding callFunctionOn enable evaluate getProperties releaseObject releaseObjectGroup runIfWaitingForDebugger',
    Target: 'setAutoAttach',
  }).flatMap(([domain, names]) => names.split(/\s+/).map((name) => `${domain}.${name}`)),
);

/** @param {string} method */
export const pastTheTab = (method) => new Refusal(`${method} reaches past the shared tab`);

/** @param {string} address */
export function requireAllowed(address) {
  if (whyNot(address)) throw new Refusal(whyNot(address));
}

/**
 * Runs in the page. Chrome lets a script close a tab that has no history, so the tab is given some. One that another
 * page opened can be closed whatever its history, so `close` is taken away too, also where a script could borrow it.
 */
function withoutClose() {
  /** @param {any} view */
  const disarm = (view) => {
    try {
      // A page may have its own use for the name, and a window of another origin cannot be changed.
      if (!String(view.close).includes('[native code]')) return view;
      const { open } = view;
      view.close = () => {
        if (view === top) throw new Error('only a tab that the agent opened can be closed');
      };
      view.open = (/** @type {unknown[]} */ ...args) => {
        const opened = open.apply(view, args);
        const { close } = opened ?? {};
        if (opened && opened !== view && Object.getOwnPropertyDescriptor(opened, 'close')?.writable)
          opened.close = close.bind(opened);
        return opened;
      };
    } catch {
      // It is of another origin.
    }
    return view;
  };
  if (window === top && history.length === 1) history.pushState(history.state, '');
  for (const views = [window]; views.length;) {
    const view = disarm(views.pop());
    for (let i = 0; i < view.length; i++) views.push(view[i]);
  }
}

/**
 * Keeps the script that is about to run from closing the person's tab.
 * @param {import('./shares.js').Hold} hold
 * @param {chrome.debugger.DebuggerSession} debuggee
 * @param {string} uniqueContextId
 */
export function keepOpen(hold, debuggee, uniqueContextId) {
  const source = `(${withoutClose})()`;
  chrome.debugger
    .sendCommand(debuggee, 'Runtime.evaluate', { expression: source, uniqueContextId, userGesture: true })
    .catch(() => {});
  if (guarded.has(hold)) return;
  guarded.add(hold);
  // A new frame would have a `close` of its own, which can be aimed at the tab.
  chrome.debugger
    .sendCommand(debuggee, 'Page.addScriptToEvaluateOnNewDocument', { source: `if (window !== top) ${source}` })
    .catch(() => {});
}

/** @type {WeakSet<object>} */
const guarded = new WeakSet();

/** @param {any} key */
function pastes({ key, code, windowsVirtualKeyCode: number, modifiers = 0, commands = [] }) {
  const [CONTROL, META, SHIFT, V, INSERT] = [2, 4, 8, 86, 45];
  return (
    (modifiers & (CONTROL | META) && (number === V || code === 'KeyV')) ||
    (modifiers & SHIFT && number === INSERT) ||
    key === 'Paste' ||
    /paste|yank/i.test(String(commands))
  );
}

/**
 * Returns the call to make in the place of the one that was asked for, or throws a Refusal.
 * @param {import('./shares.js').Hold} hold
 * @param {{sessionId: string, method: string, params: any}} call
 * @returns {[string, any]}
 */
export function vet(hold, { sessionId, method, params }) {
  const context = params.uniqueContextId ?? `${sessionId} ${params.contextId ?? params.executionContextId}`;
  if (!WITHIN_THE_TAB.has(method) || hold.foreign.has(context)) throw pastTheTab(method);
  switch (method) {
    case 'Page.navigate':
      requireAllowed(params.url);
      break;
    case 'Fetch.continueRequest':
      if (params.url !== undefined) throw pastTheTab(method);
      break;
    case 'Page.navigateToHistoryEntry':
      if (!hold.history.has(params.entryId)) throw new Refusal("that page of the tab's history cannot be shared");
      break;
    case 'Input.dispatchKeyEvent':
      if (pastes(params)) throw new Refusal("pasting would read the person's clipboard");
      // With a native code, a key that the page leaves alone would go on to the browser's shortcuts.
      return [method, { ...params, nativeVirtualKeyCode: undefined }];
    case 'Input.dispatchMouseEvent':
      if (params.button === 'middle' && navigator.userAgent.includes('Linux'))
        throw new Refusal("the middle button would paste the person's selection");
      break;
    case 'Target.setAutoAttach':
      // Service workers and shared workers serve other tabs too.
      return [method, { ...params, flatten: true, filter: [{ type: 'iframe' }, { type: 'worker' }] }];
    case 'Fetch.enable':
      hold.intercepting.add(sessionId);
      return [method, { ...params, patterns: [...serverPatterns(), ...(params.patterns ?? [{}])] }];
    case 'Fetch.disable':
      hold.intercepting.delete(sessionId);
      return ['Fetch.enable', { patterns: serverPatterns() }];
  }
  return [method, params];
}
