// Sees the console, uncaught errors and failed requests, from the moment that it is run.

/** @param {unknown} value */
function printed(value) {
  try {
    return typeof value !== 'object' || value instanceof window.Error || value instanceof Node
      ? String(value)
      : JSON.stringify(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** Spells a stack as Chrome does. @param {any} error */
const stackOf = (error) =>
  String(error?.stack ?? '').slice(0, 5000).replace(/^([^@\n]*)@((?:https?|file):.*)$|^(?! {4}at ).*/gm,
    (_, name, place) => (place ? `\n    at ${name} (${place})` : '')).replace(/\n+/g, '\n');

/**
 * @param {any} owner
 * @param {string} name
 * @param {(result: any, self: any, args: any[]) => unknown} observe gives the result
 */
function observeCalls(owner, name, observe) {
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, args) => observe(Reflect.apply(original, self, args), self, args),
  });
}

/** @param {(kind: string, detail: object) => void} tell */
export function watchProblems(tell) {
  const LONGEST_TEXT = 20000;
  // A page may go on to declare its own.
  const { AbortController, ErrorEvent } = window;
  /** @param {string} level @param {unknown[]} values */
  const log = (level, values) => tell('console', { level, text: values.map(printed).join(' ').slice(0, LONGEST_TEXT) });
  for (const [name, level] of Object.entries({
    debug: 'debug',
    log: 'log',
    info: 'info',
    warn: 'warning',
    error: 'error',
  })) {
    observeCalls(console, name, (_, __, values) => log(level, values));
  }
  observeCalls(
    console,
    'assert',
    (_, __, [holds, ...values]) => void (holds || log('error', ['Assertion failed:', ...values])),
  );

  /** @param {unknown} method @param {unknown} address @param {number} status 0 for no answer */
  function answered(method, address, status) {
    const url = Object.assign(document.createElement('a'), { href: String(address) }).href;
    if (status >= 400 || !status)
      tell('request', { method: String(method).toUpperCase(), url: url.slice(0, LONGEST_TEXT), status });
  }
  observeCalls(window, 'fetch', (promise, _, [input, options]) => {
    const [method, address] = [options?.method ?? input?.method ?? 'GET', input?.url ?? input];
    return promise.then(
      (/** @type {Response} */ response) => (response.status && answered(method, address, response.status), response),
      (/** @type {any} */ error) => {
        if (error instanceof TypeError) answered(method, address, 0);
        throw error;
      },
    );
  });
  observeCalls(XMLHttpRequest.prototype, 'open', (_, request, [method, address]) => {
    const ended = new AbortController();
    for (const type of ['load', 'error'])
      request.addEventListener(type, () => answered(method, address, request.status), { signal: ended.signal });
    request.addEventListener('loadend', () => ended.abort(), { once: true });
  });
  // Only some browsers keep the statuses of what was loaded before.
  for (const entry of /** @type {any[]} */ (performance.getEntries())) {
    if (entry.responseStatus && !entry.name.endsWith('/favicon.ico')) answered('GET', entry.name, entry.responseStatus);
  }

  addEventListener(
    'error',
    (event) => {
      const { src, href } = /** @type {any} */ (event.target);
      if (event instanceof ErrorEvent)
        tell('exception', {
          text: printed(event.error ?? event.message).slice(0, LONGEST_TEXT),
          url: event.filename,
          line: event.lineno,
          stack: stackOf(event.error),
        });
      else if (src || href) answered('GET', src || href, 0);
    },
    true,
  );
  addEventListener('unhandledrejection', ({ reason }) =>
    tell('exception', { text: printed(reason).slice(0, LONGEST_TEXT), stack: stackOf(reason) }),
  );
}
