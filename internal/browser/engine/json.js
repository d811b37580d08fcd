// Writes the result of `eval` as JSON. It runs in the page's own world, where JSON, Map or Array.prototype.toJSON may
// be the page's own, so it uses no global.

/** Values that JSON has no form for are spelled as a person would expect. @param {unknown} result */
export function toJSON(result) {
  const { toString: tagOf, constructor } = {};
  const { keys, getPrototypeOf } = /** @type {ObjectConstructor} */ (constructor);
  /** @type {Record<string, string>} */
  const escapes = { '"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };
  /** @type {unknown[]} */
  const ancestors = [];

  /** @param {string} character */
  const escape = (character) => escapes[character] ?? `\\u${(0x10000 + character.charCodeAt(0)).toString(16).slice(1)}`;
  /** @param {string} text */
  const quote = (text) => `"${text.replace(/[^ !#-[\]-\ud7ff\ue000-\u{10ffff}]/gu, escape)}"`;

  /** @param {any} value @param {string} kind @returns {string} */
  function container(value, kind) {
    let text = '';
    if (/^(Array|Set|NodeList|HTML\w*Collection)$/.test(kind)) {
      for (const item of value) text += `,${write(item) ?? 'null'}`;
      return `[${text.slice(1)}]`;
    }
    for (const key of kind === 'Map' ? value.keys() : keys(value)) {
      const written = write(kind === 'Map' ? value.get(key) : value[key]);
      if (written !== undefined) text += `,${quote(`${key}`)}:${written}`;
    }
    return `{${text.slice(1)}}`;
  }

  /** @param {any} value @returns {string | undefined} */
  function write(value, mayConvert = true) {
    if (value === undefined || typeof value === 'symbol') return undefined;
    if (value === null || typeof value === 'boolean') return `${value}`;
    if (typeof value === 'number') return value - value === 0 ? `${value}` : quote(`${value}`);
    const kind = typeof value === 'object' ? tagOf.call(value).slice('[object '.length, -1) : '';
    if (/^(|String|Error|DOMException|RegExp)$/.test(kind)) return quote(`${value}`);
    if (kind === 'Number' || kind === 'Boolean') return write(value.valueOf());
    if (kind === 'Date') return value.getTime() === value.getTime() ? quote(value.toISOString()) : 'null';
    if (kind.endsWith('Element')) return write(getPrototypeOf(value).__lookupGetter__('outerHTML')?.call(value));
    if (/^(Text|Comment|Attr|ShadowRoot|\w*Document\w*)$/.test(kind)) return write(value.textContent ?? null);
    // Old libraries give every array, or every object, a toJSON that returns text.
    const converts =
      kind !== 'Array' && typeof value.toJSON === 'function' && value.toJSON !== /** @type {any} */ ({}).toJSON;
    if (converts && mayConvert) return write(value.toJSON(), false);
    if (ancestors.indexOf(value) >= 0) throw 'TypeError: the result refers to itself, so it has no JSON';
    ancestors[ancestors.length] = value;
    const text = container(value, kind);
    ancestors.length--;
    return text;
  }

  return write(result) ?? 'null';
}
