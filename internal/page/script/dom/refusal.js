/**
 * @typedef {object} RefusalDetail
 * @property {string} [quote] text from the page or the caller, which the daemon quotes after the reason
 * @property {Element | null} [other] an element that the reason ends with
 * @property {string} [hint]
 * @property {Element[]} [offers] elements listed under the hint, with refs
 * @property {string[]} [choices] texts listed after the hint
 * @property {boolean} [final] waiting will not help
 * @property {boolean} [needsClick] only a click can give it the focus
 * @property {boolean} [removed] a stale element has left the page, rather than changed
 */

/** Why an element cannot be acted on, now or at all. The reason never holds text from the page. */
export class Refusal extends Error {
  /**
   * @param {string} code one of the contract's error codes
   * @param {string} reason continues a sentence that begins with the element
   * @param {RefusalDetail} [detail]
   */
  constructor(code, reason, detail = {}) {
    super(reason);
    this.code = code;
    this.detail = detail;
  }
}
