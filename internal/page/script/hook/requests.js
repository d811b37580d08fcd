// Requests, file reads and other work that ends by a promise or an event.
import {
  Blob, FileReader, IDBDatabase, IDBFactory, Request, Response, URL, WeakMap, WebSocket, Worker, XMLHttpRequest, after,
  apply, channel, later, listen, schedulerPrototype, then, withOwnMethods, wrap,
} from './builtins.js';
import { cause, causeOfSource, pending, resume } from './causes.js';

const REPLY_MS = 500;

let isCounted = false;
apply(listen, channel, ['reins:counted', () => (isCounted = true)]);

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
          // The throw is how --why hears of a rejection. Under coverage it would pause the page at each one.
          if (isCounted) return promise;
          throw error;
        },
      ]);
    });
  }
}

/** Over WebDriver the hook may come after a page has put its own value there. @param {any} value @param {any} kind */
const is = (value, kind) => typeof kind === 'function' && value instanceof kind;
/** @param {any} input */
const request = (input) =>
  `request ${is(input, Request) ? input.url : typeof input === 'string' || is(input, URL) ? input : ''}`;
tracePromises(window, ['fetch'], (_, [input]) => request(input));
tracePromises(Response.prototype, ['json', 'text', 'blob', 'arrayBuffer', 'formData', 'bytes'], (self) =>
  request(self instanceof Response ? self.url : ''),
);
tracePromises(schedulerPrototype, ['yield'], () => 'script');
tracePromises(Blob.prototype, ['text', 'arrayBuffer', 'bytes'], () => 'reading a file');
tracePromises(window, ['createImageBitmap'], () => 'image');
tracePromises(window.HTMLImageElement.prototype, ['decode'], () => 'image');
tracePromises(window.OffscreenCanvas?.prototype, ['convertToBlob'], () => 'image');
tracePromises(window.CacheStorage?.prototype, ['open', 'match', 'has', 'keys', 'delete'], () => 'database');
tracePromises(window.Cache?.prototype, ['match', 'matchAll', 'put', 'keys', 'delete'], () => 'database');
tracePromises(window.WebAssembly, ['compile', 'instantiate', 'compileStreaming', 'instantiateStreaming'], () => 'script');
wrap(window.HTMLCanvasElement.prototype, 'toBlob', (original, self, [callback, ...rest]) => {
  const why = cause();
  if (typeof callback !== 'function' || !why.action) return apply(original, self, [callback, ...rest]);
  const encoded = (/** @type {unknown} */ blob) => {
    pending.delete(encoded);
    resume({ ...why, requested: true });
    callback(blob);
  };
  apply(original, self, [encoded, ...rest]);
  // Chrome encodes in idle time, which settling makes room for while a script is awaited.
  pending.set(encoded, 'script');
});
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
