// The built-in accessibility rules, in one document. They are named as in axe-core, and the daemon has their wording.

import { checkAria, isTabStop, spokenRole } from './ariarules.js';
import { childrenOf, closest, descendants, frameIds, isFrame, shorten, within } from '../dom/dom.js';
import { lineInReach } from '../reading/drawn.js';
import { hexOf, inkOf, isOnPlainPaper } from '../reading/colors.js';
import { located } from './located.js';
import { styleOf } from '../dom/memo.js';
import { checkName } from './namerules.js';
import { enterScope, scopeAround } from '../dom/visibility.js';
import { elementOf } from '../refs/records.js';
import { queryAll, scanForRoots } from '../dom/watch.js';
import { UNRENDERED_TAGS } from '../dom/vocabulary.js';

/** @typedef {import('./ariarules.js').Report} Report */

const MAX_AUDITED = 50000;

/** @param {string} tag */
function isLanguage(tag) {
  const [base] = tag.trim().split('-');
  return (
    /^[a-z]{2,3}$/i.test(base) &&
    (base.length === 3 || new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(base) !== undefined)
  );
}

/** @param {Report} report */
function checkDocument(report) {
  const root = document.documentElement;
  const language = root.getAttribute('lang')?.trim();
  if (language && !isLanguage(language)) report('html-lang-valid', root, `lang=${shorten(language, 40)}`);
  if (window !== top) return;
  if (!language) report('html-has-lang', root);
  if (!document.title.trim()) report('document-title', root);
  if (document.body?.ariaHidden === 'true') report('aria-hidden-body', document.body);
}

/**
 * @param {Element} element
 * @param {import('../dom/visibility.js').Scope} scope
 * @param {Report} report
 * @returns {boolean} false if it cannot be judged
 */
function checkContrast(element, scope, report) {
  const text = [...childrenOf(element)].find((child) => child instanceof Text && /[\p{L}\p{N}]/u.test(child.data));
  if (
    !(text instanceof Text) ||
    element instanceof SVGElement ||
    element.matches('select, option, textarea, canvas, video, object')
  )
    return true;
  const { fontSize, fontWeight } = styleOf(element);
  const points = parseFloat(fontSize) * 0.75;
  const needed = points >= 18 || (points >= 13.99 && Number(fontWeight) >= 700) ? 3 : 4.5;
  const { ink, paper, ratio, alpha } = inkOf(element);
  const line = alpha > 0 && lineInReach(text, scope);
  const isExempt = () =>
    closest(
      element,
      (outer) =>
        outer.matches(':disabled, [aria-disabled=true]') ||
        (outer instanceof HTMLLabelElement && outer.control?.matches(':disabled')),
    );
  if (!line || ratio >= needed || isExempt()) return true;
  // Text in the colour of its background was hidden on purpose, or lies on something that is not seen here.
  if (ratio < 1.01 || !isOnPlainPaper(element, line)) return false;
  report(
    'color-contrast',
    element,
    `${Math.floor(ratio * 100) / 100}:1, ${hexOf(ink)} on ${hexOf(paper)}, needs ${needed}:1`,
  );
  return true;
}

/** @param {Element} root @param {Report} report */
function checkElements(root, report) {
  const outcome = { frames: /** @type {string[]} */ ([]), unjudged: 0, partial: false };
  const modal = queryAll('dialog:modal').at(-1);
  const start = modal && within(root, modal) ? modal : root;
  /** @type {[Element, import('../dom/visibility.js').Scope | null, boolean][]} */
  const stack = [
    [start, scopeAround(start), closest(start, (outer) => outer !== start && outer.ariaHidden === 'true') !== null],
  ];
  let level = 0;
  for (let next, visits = 0; visits++ < MAX_AUDITED && (next = stack.pop());) {
    const [element, outer, wasMuted] = next;
    const style = styleOf(element);
    const scope =
      outer &&
      !UNRENDERED_TAGS.has(element.localName) &&
      !element.hasAttribute('inert') &&
      enterScope(element, style, outer);
    if (!scope) continue;
    const muted = wasMuted || element.ariaHidden === 'true';
    if (muted && !wasMuted && element !== document.body && descendants(element, 5000).some(isTabStop))
      report('aria-hidden-focus', element);
    if (!checkContrast(element, scope, report)) outcome.unjudged++;
    if (!muted && style.visibility === 'visible') {
      checkName(element, report);
      checkAria(element, report);
      const language = element === document.documentElement ? '' : element.getAttribute('lang');
      if (language && !isLanguage(language) && element.textContent?.trim())
        report('valid-lang', element, `lang=${shorten(language, 40)}`);
      if (spokenRole(element) === 'heading') {
        const [before, own] = [
          level,
          parseInt(element.getAttribute('aria-level') ?? element.localName.slice(1), 10) || 2,
        ];
        if (before && own > before + 1) report('heading-order', element, `level ${own} after level ${before}`);
        level = own;
      }
      if (frameIds.has(element)) outcome.frames.push(/** @type {string} */ (frameIds.get(element)));
    }
    const children =
      isFrame(element) || element.localName === 'select' || style.contentVisibility === 'hidden'
        ? []
        : childrenOf(element);
    for (let i = children.length - 1; i >= 0; i--)
      if (children[i] instanceof Element) stack.push([/** @type {Element} */ (children[i]), scope, muted]);
  }
  return { ...outcome, partial: stack.length > 0 };
}

/** @param {{record?: number, most: number}} args the element to keep to, and how many findings of a rule to name */
export function auditDocument({ record, most }) {
  if (!document.documentElement) return {};
  scanForRoots(true);
  /** @type {Map<string, Map<Element, string>>} */
  const found = new Map();
  /** @type {Report} */
  const report = (rule, element, detail = '') => {
    const elements = found.get(rule) ?? new Map();
    found.set(rule, elements.set(element, [elements.get(element), detail].filter(Boolean).join(' ')));
  };
  if (!record) checkDocument(report);
  const outcome = checkElements(record ? elementOf(record) : document.documentElement, report);
  const rules = [...found].map(([rule, elements]) => ({
    rule,
    total: elements.size,
    elements: [...elements].slice(0, most).map(([element, detail]) => ({ ...located(element), detail })),
  }));
  return { ...outcome, rules, url: location.href };
}
