// Works on a file input: reads back what it was given, and fills it in a browser that cannot read this machine's disk.

/** @typedef {{name: string, type: string, size: number, modified: number}} Described */
/** @typedef {HTMLInputElement & {[key: symbol]: BlobPart[][]}} Receiver */

const PARTS = Symbol.for('reins.parts');

const ARRIVAL = Symbol.for('reins.arrival');

/** @param {HTMLInputElement} input */
export function takesFolder(input) {
  return input.webkitdirectory;
}

/** Counts the files as they arrive, since many pages empty the input at once. @param {any} input */
export function watch(input) {
  /** @type {{count?: number, ended?: Promise<unknown>}} */
  const arrival = (input[ARRIVAL] = {});
  const stop = new AbortController();
  arrival.ended = new Promise((resolve) => {
    /** @param {Event} event */
    const note = (event) => {
      if (event.composedPath()[0] !== input) return;
      stop.abort();
      resolve((arrival.count = input.files.length));
    };
    for (const target of [window, input]) {
      for (const type of ['input', 'cancel'])
        target.addEventListener(type, note, { capture: true, signal: stop.signal });
    }
  });
}

/** The browser lists a folder in the background. @param {any} input @param {boolean} isFolder */
export async function received(input, isFolder) {
  if (isFolder) await input[ARRIVAL].ended;
  return input[ARRIVAL].count ?? input.files.length;
}

/** An input that the page never sees. @param {HTMLInputElement} input */
export function spareInput(input) {
  return Object.assign(input.ownerDocument.createElement('input'), { type: 'file', multiple: true });
}

/** Tells whether the browser found these very files. @param {HTMLInputElement} input @param {Described[]} files */
export function holds(input, files) {
  const found = [...(input.files ?? [])];
  return (
    found.length === files.length &&
    found.every(
      (file, i) =>
        file.size === files[i].size && Math.abs(file.lastModified - files[i].modified) < 1000 && file.size > 0,
    )
  );
}

/** @param {Receiver} input @param {number} count */
export function expect(input, count) {
  input[PARTS] = Array.from({ length: count }, () => []);
}

/** @param {Receiver} input @param {number} index @param {string} base64 */
export function receive(input, index, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  input[PARTS][index].push(bytes);
}

/** @param {Receiver} input @param {Described[]} files */
export function deliver(input, files) {
  const transfer = new DataTransfer();
  files.forEach(({ name, type, modified }, i) =>
    transfer.items.add(new File(input[PARTS][i], name, { type, lastModified: modified })),
  );
  delete input[PARTS];
  input.files = transfer.files;
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  input.dispatchEvent(new Event('change', { bubbles: true }));
}
