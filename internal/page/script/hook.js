// Runs in the page's own world, to see what an isolated world cannot: which work an action
// started, closed shadow roots and listeners. Every wrapper passes its call through unchanged,
// and nothing is left on the global object. bridge.js is the other end.
//
// A page may declare its own Request or Set, so every built-in is taken here, before the page runs. The linter
// allows this file no global but `window`.
(() => {
  const {
    Blob,
    BroadcastChannel,
    CustomEvent,
    Element,
    ElementInternals,
    EventSource,
    EventTarget,
    FileReader,
    FocusEvent,
    Function,
    HTMLElement,
    IDBDatabase,
    IDBFactory,
    IntersectionObserver,
    Map,
    MessagePort,
    Number,
    Promise,
    Proxy,
    Reflect,
    Request,
    ResizeObserver,
    Response,
    SVGElement,
    Set,
    URL,
    WeakMap,
    WebSocket,
    Worker,
    XMLHttpRequest,
    performance,
    queueMicrotask,
    setTimeout: later,
  } = window;
  const { apply, getOwnPropertyDescriptor, getPrototypeOf, defineProperty, ownKeys } = Reflect;
  const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
  const { then } = Promise.prototype;
  const schedulerPrototype = /** @type {any} */ (window).Scheduler?.prototype;
  const { toString: sourceOf } = Function.prototype;
  const { includes, replaceAll } = ''.constructor.prototype;
  const microtask = queueMicrotask.bind(window);
  const now = performance.now.bind(performance);
  const currentEvent = getOwnPropertyDescriptor(window, 'event')?.get?.bind(window);
  // Both worlds share this object, and events on it carry nodes without retargeting them.
  const channel = performance;

  const LONGEST_TIMER_MS = 1000;
  const REPLY_MS = 500;
  const REPEATS_OF_AN_INTERVAL = 12;
  const SLOW_TICK_MS = 500;
  const MICROTASK_DEPTH = 24;
  const MOST_NAMED = 5;
  const IDLE_CALLBACKS_OF_A_LOOP = 30;

  /**
   * Why a piece of work is running.
   * @typedef {object} Cause
   * @property {number} action the action that led to it, or 0 for the page's own business
   * @property {number} delay the last timer in the chain
   * @property {string} code that timer's callback
   * @property {number} repeats how often that timer has come in a row
   * @property {boolean} requested other work has come since
   * @property {number} framesSince when the chain began to ask for animation frames
   * @property {number} idles how many idle callbacks the chain has had
   */

  /** @type {Cause} */
  const BACKGROUND = { action: 0, delay: 0, code: '', repeats: 0, requested: false, framesSince: 0, idles: 0 };
  /**
   * Gives a collection its own copy of its methods, since old libraries replace those on the prototype.
   * @template {object} T
   * @param {T} collection
   */
  function withOwnMethods(collection) {
    const prototype = /** @type {object} */ (getPrototypeOf(collection));
    for (const key of ownKeys(prototype))
      defineProperty(collection, key, getOwnPropertyDescriptor(prototype, key) ?? {});
    return collection;
  }

  // A new document is itself the result of an action.
  let action = 1;
  let lastAction = 1;
  /** @type {Cause | null} */
  let running = null;
  let entries = 0;
  let watchesLayout = false;
  let hearsMessages = false;
  /** When each timer and callback is due, whoever asked for it. @type {Map<unknown, number>} */
  const due = withOwnMethods(new Map());
  /** @type {Map<unknown, string>} */
  const pending = withOwnMethods(new Map());
  /** @type {WeakMap<object, Cause>} */
  const causeOfSource = withOwnMethods(new WeakMap());

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(original: Function, self: any, args: any[]) => unknown} call
   */
  function wrap(owner, name, call) {
    if (typeof owner?.[name] === 'function') owner[name] = new Proxy(owner[name], { apply: call });
  }

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(self: any, args: any[], result: any) => void} observe
   */
  function after(owner, name, observe) {
    wrap(owner, name, (original, self, args) => {
      const result = apply(original, self, args);
      observe(self, args, result);
      return result;
    });
  }

  /** Work of unknown origin counts as the action's: waiting too long beats replying too soon. */
  function cause() {
    if (!action) return BACKGROUND;
    const source = currentEvent?.()?.target;
    const known = running ?? (source && causeOfSource.get(source));
    if (known) return known.action === action ? known : BACKGROUND;
    return source instanceof WebSocket || source instanceof EventSource ? BACKGROUND : { ...BACKGROUND, action };
  }

  /**
   * Blames what runs next on a cause. Promises carry no context, so the blame lasts for a
   * number of microtask turns, which never outlive the present task.
   * @param {Cause} why
   */
  function resume(why) {
    if (!action) return;
    running = why;
    const entry = ++entries;
    let turns = MICROTASK_DEPTH;
    const turn = () => {
      if (entry !== entries) return;
      if (--turns) microtask(turn);
      else running = null;
    };
    microtask(turn);
  }

  /**
   * @param {Function} callback
   * @param {Cause} why
   * @param {() => unknown} key
   */
  function traced(callback, why, key) {
    /** @this {unknown} @param {unknown[]} args */
    return function (...args) {
      forget(key());
      resume(why);
      return apply(callback, this, args);
    };
  }

  /** @param {unknown} key */
  function forget(key) {
    pending.delete(key);
    due.delete(key);
  }

  /** The cause of what a timer will run. @param {Function} callback @param {number} delay */
  function causeAfter(callback, delay) {
    const parent = cause();
    // A timer that keeps setting itself is an interval.
    const code = parent.action && delay >= 10 ? apply(sourceOf, callback, []) : '';
    const repeats = code && code === parent.code && delay === parent.delay ? parent.repeats + 1 : 0;
    // A slow one shows itself at once, unless it is a sleep between steps, or polls for a result.
    const ticks =
      repeats > 0 && delay >= SLOW_TICK_MS && !parent.requested && !apply(includes, code, ['[native code]']);
    const awaited = parent.action && delay <= LONGEST_TIMER_MS && repeats < REPEATS_OF_AN_INTERVAL && !ticks;
    return awaited ? { ...parent, delay, code, repeats, requested: false } : BACKGROUND;
  }

  /**
   * Follows a way of asking for a callback that returns a number, and the way of taking that back.
   * @param {string} ask @param {string} cancel
   * @param {string} series timers, frames and idle callbacks are each numbered apart
   * @param {(callback: Function, option: unknown) => [why: Cause, delay: number, description: string]} judge
   */
  function traceCallbacks(ask, cancel, series, judge) {
    wrap(window, ask, (original, self, [callback, ...rest]) => {
      if (typeof callback !== 'function') return apply(original, self, [callback, ...rest]);
      const [why, delay, description] = judge(callback, rest[0]);
      let key = '';
      // An interval stays due after it has run.
      const id = apply(original, self, [traced(callback, why, () => ask !== 'setInterval' && key), ...rest]);
      due.set((key = series + id), now() + delay);
      if (why.action) pending.set(key, description);
      return id;
    });
    after(window, cancel, (_, [id]) => (typeof id === 'number' || typeof id === 'string') && forget(series + id));
  }

  traceCallbacks('setTimeout', 'clearTimeout', 't', (callback, option) => {
    const delay = typeof option === 'object' ? 0 : Number(option) || 0;
    return [causeAfter(callback, delay), delay, `timer ${delay}ms`];
  });
  traceCallbacks('setInterval', 'clearInterval', 't', () => [BACKGROUND, 0, '']);
  traceCallbacks('requestAnimationFrame', 'cancelAnimationFrame', 'f', () => {
    const parent = cause();
    const framesSince = parent.framesSince || now();
    return [now() - framesSince <= LONGEST_TIMER_MS ? { ...parent, framesSince } : BACKGROUND, 0, 'animation'];
  });
  traceCallbacks('requestIdleCallback', 'cancelIdleCallback', 'i', () => {
    const parent = cause();
    return [parent.idles < IDLE_CALLBACKS_OF_A_LOOP ? { ...parent, idles: parent.idles + 1 } : BACKGROUND, 0, 'script'];
  });

  // A task without a delay needs no tracing, since settle.js sees it in the queue, unless it has the lowest priority.
  wrap(schedulerPrototype, 'postTask', (original, self, [callback, ...rest]) => {
    if (typeof callback !== 'function') return apply(original, self, [callback, ...rest]);
    const { delay = 0, signal } = rest[0] ?? {};
    const [why, key] = [causeAfter(callback, Number(delay)), {}];
    const task = apply(original, self, [traced(callback, why, () => key), ...rest]);
    if (signal?.aborted) return task;
    due.set(key, now() + Number(delay));
    if (why.action) pending.set(key, 'script');
    if (signal) apply(listen, signal, ['abort', () => forget(key), { once: true }]);
    return task;
  });

  /**
   * @param {any} owner
   * @param {string[]} names
   * @param {(self: any, args: any[]) => string} describe
   */
  function tracePromises(owner, names, describe) {
    for (const name of names) {
      wrap(owner, name, (original, self, args) => {
        const promise = apply(original, self, args);
        const why = cause();
        if (why.action) pending.set(promise, describe(self, args));
        const settled = () => {
          pending.delete(promise);
          resume({ ...why, requested: true });
        };
        // The page gets the derived promise, so a rejection that it ignores is still unhandled.
        return apply(then, promise, [
          (/** @type {unknown} */ value) => (settled(), value),
          (/** @type {unknown} */ error) => {
            settled();
            throw error;
          },
        ]);
      });
    }
  }

  /** @param {unknown} input */
  const request = (input) =>
    `request ${input instanceof Request ? input.url : typeof input === 'string' || input instanceof URL ? input : ''}`;
  tracePromises(window, ['fetch'], (_, [input]) => request(input));
  tracePromises(Response.prototype, ['json', 'text', 'blob', 'arrayBuffer', 'formData', 'bytes'], (self) =>
    request(self instanceof Response ? self.url : ''),
  );
  tracePromises(schedulerPrototype, ['yield'], () => 'script');
  tracePromises(Blob.prototype, ['text', 'arrayBuffer'], () => 'reading a file');
  tracePromises(
    window.SubtleCrypto?.prototype,
    ['digest', 'deriveBits', 'deriveKey', 'encrypt', 'decrypt', 'sign'],
    () => 'cryptography',
  );

  /**
   * @param {EventTarget} source
   * @param {string[]} endings
   * @param {string} description
   */
  function traceUntil(source, endings, description) {
    const why = cause();
    causeOfSource.set(source, { ...why, requested: true });
    if (!why.action) return;
    pending.set(source, description);
    for (const ending of endings) apply(listen, source, [ending, () => pending.delete(source), { once: true }]);
  }

  /** @type {WeakMap<object, string>} */
  const opened = withOwnMethods(new WeakMap());
  after(XMLHttpRequest.prototype, 'open', (self, [, url]) => opened.set(self, request(url)));
  after(
    XMLHttpRequest.prototype,
    'send',
    (self) => self.readyState !== 4 && traceUntil(self, ['loadend'], opened.get(self) ?? 'request'),
  );
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer']) {
    after(FileReader.prototype, name, (self) => traceUntil(self, ['loadend'], 'reading a file'));
  }
  after(IDBFactory.prototype, 'open', (_, __, opening) =>
    traceUntil(opening, ['success', 'error', 'blocked'], 'database'),
  );
  after(IDBDatabase.prototype, 'transaction', (_, __, transaction) =>
    traceUntil(transaction, ['complete', 'abort'], 'database'),
  );

  /** A message may get no reply, so the wait for one is short. @param {EventTarget} peer */
  function traceReply(peer) {
    if (!cause().action) return;
    traceUntil(peer, ['message'], 'reply to a message');
    later(() => pending.delete(peer), REPLY_MS);
  }
  after(WebSocket.prototype, 'send', traceReply);
  after(Worker.prototype, 'postMessage', traceReply);

  /** @param {string} type @param {EventTarget} node */
  const show = (type, node) => apply(dispatch, channel, [new FocusEvent(type, { relatedTarget: node })]);

  after(Element.prototype, 'attachShadow', (_, __, root) => show('reins:root', root));
  const internalsRoot = getOwnPropertyDescriptor(ElementInternals.prototype, 'shadowRoot');
  after(internalsRoot, 'get', (_, __, root) => root && show('reins:root', root));
  if (internalsRoot) defineProperty(ElementInternals.prototype, 'shadowRoot', internalsRoot);
  for (const observer of [IntersectionObserver, ResizeObserver])
    after(observer.prototype, 'observe', () => (watchesLayout = true));

  const OPERATING = withOwnMethods(
    new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'contextmenu', 'drop']),
  );
  const HOVERING = withOwnMethods(new Set(['mouseenter', 'mouseover', 'pointerenter', 'pointerover']));

  /** @param {unknown} target @param {string} type */
  function heard(target, type) {
    if (type === 'scroll') watchesLayout = true;
    // What comes through a port or to the window was sent by this page or by a frame, and those are watched.
    if (type === 'message' && target && target !== window && !(target instanceof MessagePort)) hearsMessages = true;
    if (!(target instanceof Element)) return;
    if (OPERATING.has(type)) show('reins:press', target);
    else if (HOVERING.has(type)) show('reins:hover', target);
    else if (type === 'wheel') show('reins:wheel', target);
  }

  after(EventTarget.prototype, 'addEventListener', (self, [type]) => heard(self, type));
  /** @param {{prototype: object}[]} kinds @param {string[]} types */
  function hearHandlers(kinds, types) {
    for (const { prototype } of kinds) {
      for (const type of types) {
        const property = getOwnPropertyDescriptor(prototype, `on${type}`);
        after(property, 'set', (self, [handler]) => handler && heard(self, type));
        if (property) defineProperty(prototype, `on${type}`, property);
      }
    }
  }
  hearHandlers([HTMLElement, SVGElement], [...OPERATING, ...HOVERING, 'wheel']);
  hearHandlers([WebSocket, EventSource, Worker, BroadcastChannel].filter((kind) => kind), ['message']);

  /** @param {number} next */
  function reset(next) {
    action = next;
    running = null;
    pending.clear();
  }
  apply(listen, channel, ['reins:begin', () => reset(++lastAction)]);
  apply(listen, channel, ['reins:end', () => reset(0)]);
  apply(listen, channel, [
    'reins:ask',
    () => {
      let next = hearsMessages ? 0 : 1e15;
      due.forEach((time) => (next = time < next ? time : next));
      let [detail, count] = [`${watchesLayout} ${next - now()}`, 0];
      pending.forEach((text) => {
        if (count === MOST_NAMED) return;
        const line = `\n${apply(replaceAll, text, ['\n', ''])}`;
        if (apply(includes, `${detail}\n`, [`${line}\n`])) return;
        detail += line;
        count++;
      });
      apply(dispatch, channel, [new CustomEvent('reins:answer', { detail })]);
    },
  ]);
})();
