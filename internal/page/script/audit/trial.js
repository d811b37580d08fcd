// Measures the page with some properties of one element changed, within one task, so that nothing is ever drawn so.

/**
 * @typedef {object} Trial
 * @property {number} suspect
 * @property {[string, string][]} values each longhand, with a keyword or the declaration that it falls back on
 * @property {boolean} important
 */

/** @param {[string, string]} fallback @returns {[string, string]} */
function resolve([longhand, value]) {
  if (!value.includes(':')) return [longhand, value];
  const { style } = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
  style.cssText = value;
  // A shorthand with a variable has no longhands until it is applied, and a logical property has another name.
  return [longhand, style.getPropertyValue(longhand) || value.slice(value.indexOf(':') + 1)];
}

/** Changes properties, and returns what undoes that. @param {Element} element @param {Trial} trial */
function change(element, { values, important }) {
  const pairs = (values ?? []).map(resolve);
  // An animation changes neither the DOM nor a style sheet, so the page cannot notice it.
  if (!important) {
    const name = (/** @type {string} */ longhand) =>
      longhand === 'float' ? 'cssFloat' : longhand.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
    const frame = Object.fromEntries(pairs.map(([longhand, value]) => [name(longhand), value]));
    const animation = element.animate([frame, frame], { duration: 1e9, fill: 'both' });
    return () => animation.cancel();
  }
  const { style } = /** @type {HTMLElement} */ (element);
  const [written, declared] = [element.getAttribute('style'), style.cssText];
  for (const [longhand, value] of [...pairs, ['transition', 'none']]) style.setProperty(longhand, value, 'important');
  return () => {
    style.cssText = `${declared};transition:none!important`;
    element.getBoundingClientRect();
    // It is set even if it is to go, or the browser would write the changed style into it again.
    element.setAttribute('style', written ?? '');
    if (written === null) element.removeAttribute('style');
    // A content security policy may keep the attribute from taking effect.
    if (style.cssText !== declared) style.cssText = declared;
  };
}

/**
 * @template T
 * @param {Element} element @param {Trial} trial
 * @param {Element[]} scrolled what has been scrolled, and would lose its place if its content shrank
 * @param {() => T} measure
 */
export function measureWith(element, trial, scrolled, measure) {
  const places = scrolled.map(({ scrollLeft: left, scrollTop: top }) => ({ left, top }));
  const undo = change(element, trial);
  try {
    return measure();
  } finally {
    undo();
    scrolled.forEach((each, i) => each.scrollTo({ ...places[i], behavior: 'instant' }));
  }
}
