// A document's end of a WebDriver session. It runs jobs, and keeps what has happened until it is asked.

/** @returns {any} what the page script's modules export */
const shared = () => /** @type {any} */ (globalThis).reins.shared();

/** @param {any} error */
function describeError(error) {
  // The error may come from another realm, where instanceof would not know it.
  return Object.prototype.toString.call(error).match(/Error|Exception/)
    ? `${error.name}: ${error.message}`
    : String(error);
}

const ERROR_PAGES = /^(about:(blank|neterror|certerror)|chrome-error:|safari-resource:)/;

/** The text of what may be the browser's own error page. WebKit's has the address of a blank one. */
function failureText() {
  if (window !== top || !ERROR_PAGES.test(document.documentURI)) return '';
  const code = document.querySelector('.error-code')?.textContent ?? /\?e=(\w+)/.exec(document.documentURI)?.[1];
  return (code || document.body?.innerText || '').trim().slice(0, 300);
}

/**
 * A dialog stops all scripts, so what a driver does not tell goes before its message, in characters that do not show.
 * @param {() => string} lastNote
 */
function labelDialogs(lastNote) {
  for (const type of /** @type {const} */ (['alert', 'confirm', 'prompt'])) {
    /** @type {any} */ (window)[type] = new Proxy(window[type], {
      apply(original, _, [message = '', ...rest]) {
        const label = new TextEncoder().encode(
          JSON.stringify({ type, default: String(rest[0] ?? '').slice(0, 500), note: lastNote() }),
        );
        const hidden = [...label]
          .map((byte) => String.fromCharCode(0xfe00 + (byte >> 4), 0xfe00 + (byte & 15)))
          .join('');
        // A page's own replacement would show the label.
        const native = /\[native code]/.test(Function.prototype.toString.call(original));
        return Reflect.apply(original, window, [native ? `${hidden}\u2063${message}` : message, ...rest]);
      },
    });
  }
}

const PASSING = { bubbles: true, cancelable: true, composed: true };

/** @param {string} text */
function insertText(text) {
  const { focusedElement, frameIds, keysMayPass } = shared();
  const field = focusedElement();
  if (frameIds.has(field)) return { frame: frameIds.get(field) };
  if (!keysMayPass()) return { taken: true };
  // Only WebKit's command announces itself, and editors rely on that.
  const announcement = new InputEvent('beforeinput', { inputType: 'insertText', data: text, ...PASSING });
  if (!navigator.vendor.startsWith('Apple') && field && !field.dispatchEvent(announcement)) return { taken: true };
  return { taken: document.execCommand('insertText', false, text) };
}

/** Releases or repeats a key. A field would not act on a feigned repeat. @param {KeyboardEventInit} key */
function feignKey(key) {
  const { focusedElement, frameIds } = shared();
  const field = focusedElement();
  if (frameIds.has(field)) return { frame: frameIds.get(field) };
  if (key.repeat && field?.matches('input, select, :read-write')) return { taken: false };
  const event = new KeyboardEvent(key.repeat ? 'keydown' : 'keyup', { ...key, ...PASSING });
  (field ?? document.body)?.dispatchEvent(event);
  return { taken: true };
}

/** Old libraries give every array a toJSON that returns text. @this {any} @param {string} key @param {unknown} value */
function keepArrays(key, value) {
  return Array.isArray(this[key]) ? this[key] : value;
}

/** Follows the scripts and stylesheets that a page adds. @returns {() => string[]} those that have not loaded yet */
function watchLoading() {
  const FETCHING =
    'script[src]:not([nomodule]):is(:not([type]), [type=module], [type$=javascript]), ' +
    'link[href]:not([disabled]):is([rel=stylesheet], [rel=modulepreload])';
  /** @type {Set<any>} */
  const loading = new Set();
  const seen = new WeakSet();
  /** @param {any} node */
  function follow(node) {
    if (!/^(script|link)$/.test(node.localName) || seen.has(node) || !node.matches(FETCHING)) return;
    seen.add(node);
    loading.add(node);
    for (const type of ['load', 'error']) node.addEventListener(type, () => loading.delete(node));
  }
  new MutationObserver((records) => records.forEach((record) => record.addedNodes.forEach(follow)))
    .observe(document, { childList: true, subtree: true });
  return () => {
    for (const node of loading) if (!node.isConnected) loading.delete(node);
    return [...loading].map((node) => node.src ?? node.href);
  };
}

/**
 * Without a scheduler, settling cannot queue behind a framework that renders in slices and yields through a port. So
 * each message sets a timer anew, which the hook takes for the page's.
 */
function expectSlices() {
  const NEXT_SLICE_MS = 150;
  const [set, clear] = [setTimeout, clearTimeout];
  let timer = 0;
  MessagePort.prototype.postMessage = new Proxy(MessagePort.prototype.postMessage, {
    apply(original, port, args) {
      clear(timer);
      timer = set(() => {}, NEXT_SLICE_MS);
      return Reflect.apply(original, port, args);
    },
  });
}

export function makeLink() {
  const listLoading = watchLoading();
  const { stringify } = JSON;
  const ANSWER_WITHIN_MS = 40;
  // A page whose scripts have run unseen may be waiting for a timer of theirs.
  const FIRST_REQUESTS_MS = document.querySelector('script[src]') ? 500 : 100;
  const MOST_JOBS = 64;
  const MOST_EVENTS = 500;
  const NOTE = 'reins note ';
  const later = setTimeout.bind(window);
  const newId = () => crypto.getRandomValues(new Uint32Array(3)).join('-');
  let [id, routes, lastEvent, lastFrame, note] = [newId(), 0, 0, 0, ''];
  let [leaving, reloading] = [false, false];
  /** @type {Map<number, Promise<object>>} */
  const jobs = new Map();
  /** @type {{serial: number, kind: string}[]} */
  let events = [];

  /** @param {string} kind @param {object} detail */
  function tell(kind, detail) {
    if (kind === 'note' || events.length < MOST_EVENTS) events.push({ serial: ++lastEvent, kind, ...detail });
  }

  // The window's name is all that outlives a document which is left before it is asked.
  /** @param {string} text */
  function keepNote(text) {
    tell('note', { text: (note = text) });
    if (!window.name || String(window.name).startsWith(NOTE)) window.name = NOTE + text;
  }
  const inheritNote = () => String(window.name).startsWith(NOTE) && keepNote(window.name.slice(NOTE.length));

  // focus.go tells why this is kept. The window's own focus events would show the page the driver's comings and goings.
  let focusedAt = document.activeElement && document.activeElement !== document.body ? 1 : 0;
  const claimFocus = () => (focusedAt = Date.now());
  const focusWindow = window.focus;
  const focusTop = () => (window === top ? focusWindow.call(window) : top?.focus());
  /** @param {Event} event */
  const hideWindowFocus = (event) =>
    event.target === window &&
    event.isTrusted &&
    navigator.vendor.startsWith('Apple') &&
    event.stopImmediatePropagation();
  window.focus = new Proxy(focusWindow, { apply: (original) => (claimFocus(), original.call(window)) });

  /** @type {Record<string, (event: any) => unknown>} */
  const listeners = {
    focusin: claimFocus,
    pointerdown: ({ isTrusted }) => isTrusted && claimFocus(),
    focus: hideWindowFocus,
    blur: hideWindowFocus,
    beforeunload: () => (leaving = true),
    popstate: () => routes++,
    submit: ({ target }) =>
      (reloading =
        Object.assign(document.createElement('a'), { href: target.getAttribute('action') ?? '' }).pathname ===
        location.pathname),
    // A page that comes back from the browser's cache is a new one to the caller.
    pageshow: ({ persisted }) => persisted && (([id, leaving] = [newId(), false]), inheritNote()),
    click(event) {
      const [input] = event.composedPath();
      if (!(input instanceof HTMLInputElement) || input.type !== 'file') return;
      event.preventDefault();
      link.input = input;
      tell('chooser', { takes: { multiple: input.multiple, folder: input.webkitdirectory } });
    },
  };
  // The click of an input that is in no document never reaches the window.
  HTMLElement.prototype.click = new Proxy(HTMLElement.prototype.click, {
    apply(original, element, args) {
      if (element instanceof HTMLInputElement && !element.isConnected)
        element.addEventListener('click', listeners.click);
      return Reflect.apply(original, element, args);
    },
  });

  /** @returns {HTMLIFrameElement[]} */
  function frameElements() {
    const { catchUp, scanForRoots, queryStatic, frameIds } = shared();
    catchUp();
    if (document.readyState !== 'loading') scanForRoots();
    const found = queryStatic('iframe, frame');
    for (const element of found) if (!frameIds.has(element)) frameIds.set(element, `${id}.${++lastFrame}`);
    return found;
  }

  function listFrames() {
    return frameElements()
      .filter((element) => element.getClientRects().length)
      .map((element) => ({
        id: shared().frameIds.get(element),
        sourced: /^https?:/.test(element.src) && element.loading !== 'lazy',
      }));
  }

  /**
   * @param {string} meant the document that the job is for
   * @param {number} serial 0 for no job
   * @param {{document: string, serial: number}} heard
   * @param {number | null} topFocusedAt
   * @param {() => Promise<unknown>} work
   */
  async function answer(meant, serial, heard, topFocusedAt, work) {
    // Each time, because document.open drops listeners.
    for (const [type, listener] of Object.entries(listeners)) addEventListener(type, listener, true);
    if (window !== top && topFocusedAt !== null && focusedAt <= topFocusedAt) focusTop();
    if (heard.document === id) events = events.filter((event) => event.serial > heard.serial);
    if (String(window.name).startsWith(NOTE) && !events.some((event) => event.kind === 'note')) window.name = '';
    let outcome;
    if (serial && meant === id) {
      if (!jobs.has(serial))
        jobs.set(
          serial,
          work().then(
            (value = null) => ({ value }),
            (error) => ({ thrown: describeError(error) }),
          ),
        );
      for (const old of jobs.keys()) if (jobs.size > MOST_JOBS) jobs.delete(old);
      outcome = await Promise.race([jobs.get(serial), new Promise((done) => later(done, ANSWER_WITHIN_MS))]);
    }
    const state = {
      id,
      routes,
      leaving,
      reloading,
      focusedAt,
      events,
      outcome,
      title: String(document.title),
      entries: history.length,
      parsing: document.readyState === 'loading',
      failure: failureText(),
      loading: listLoading(),
      frames: serial ? [] : listFrames(),
    };
    return stringify(state, keepArrays);
  }

  /**
   * Under geckodriver each script has built-ins of its own, which lack the page script's aliases.
   * @param {object} prototype a realm's Object.prototype
   */
  function adopt(prototype) {
    if (prototype === Object.prototype) return window;
    for (const key of Reflect.ownKeys(Object.prototype))
      if (!(key in prototype))
        Reflect.defineProperty(prototype, key, Reflect.getOwnPropertyDescriptor(Object.prototype, key) ?? {});
    return window;
  }

  const link = {
    adopt,
    answer,
    tell,
    insertText,
    feignKey,
    focusTop,
    timers: [later, requestAnimationFrame.bind(window)],
    /** @type {HTMLInputElement | null} */
    input: null,
    stay: () => void ([leaving, reloading] = [false, false]),
    /** @param {string} wanted */
    frameElement: (wanted) => frameElements().find((element) => shared().frameIds.get(element) === wanted),
    /** The hook came too late to see what the page began with, so it is told to expect the usual. */
    hooked() {
      adopt(window.Object.prototype);
      addEventListener('scroll', () => {});
      if (!('scheduler' in window)) expectSlices();
      if (window === top && location.protocol !== 'about:') setTimeout(() => {}, FIRST_REQUESTS_MS);
    },
  };
  Object.assign(globalThis, { reinsNote: keepNote });
  inheritNote();
  labelDialogs(() => note);
  return link;
}
