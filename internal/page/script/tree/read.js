// Answers `get` and `is`.

import { frameElement, fromFrame } from '../input/aim.js';
import { checkedState, displayedChoice, isDisabled, shownValue } from './describe.js';
import { collapse, shorten } from '../dom/dom.js';
import { fieldOf } from '../input/fields.js';
import { findWords } from '../dom/matching.js';
import { styleOf } from '../dom/memo.js';
import { drawsOnlyPart, editorAround } from '../dom/editor.js';
import { boxesOf, faceOf, isVisible } from '../dom/visibility.js';
import { elementOf } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { isEditingHost, roleOf } from './roles.js';
import { visibleText } from '../dom/text.js';
import { isPassword } from '../dom/watch.js';
import { FIELD_ROLES } from '../dom/vocabulary.js';

const COMMON_STYLES = (
  'display position width height margin padding color background-color border border-radius ' +
  'font-family font-size font-weight line-height text-align opacity overflow z-index'
).split(' ');

function passwordRefusal() {
  return new Refusal('denied', 'is a password, whose value is never shown', {
    final: true,
    hint: 'only `eval` can read it',
  });
}

/** @param {Element} element */
function textOf(element) {
  if (element.matches('input, textarea')) return valueOf(element);
  const text = visibleText(element);
  if (text || isVisible(element) || !element.textContent?.trim()) return text;
  throw new Refusal('hidden', 'is not visible, so it shows no text', { hint: '`get html` reads what is hidden' });
}

/** Frameworks copy what is typed into the value attribute. @param {Element} element @param {boolean} outer */
function htmlOf(element, outer) {
  let html = outer ? element.outerHTML : element.innerHTML;
  for (const field of [element, ...element.querySelectorAll('input[value]')].filter(isPassword)) {
    const blank = /** @type {Element} */ (field.cloneNode());
    blank.removeAttribute('value');
    html = html.replaceAll(field.outerHTML, () => blank.outerHTML);
  }
  return html;
}

/** @param {Element} element */
function valueOf(element) {
  const field = fieldOf(element);
  if (isPassword(field)) throw passwordRefusal();
  const editor = isEditingHost(field) ? field : editorAround(field);
  if (editor && drawsOnlyPart(editor)) {
    throw new Refusal('failed', 'is an editor that has drawn only some of its lines', {
      final: true,
      hint: 'for all of them, `press Control+a --target` it, then `clipboard copy` and `clipboard read`',
    });
  }
  if (!(/** @type {HTMLInputElement} */ (field).value) && displayedChoice(field)) return displayedChoice(field);
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((option) => option.value).join('\n');
  if (field.matches('input:not([type=file]), textarea, option, button, output') && !editorAround(field))
    return /** @type {HTMLInputElement} */ (field).value;
  if (FIELD_ROLES.has(roleOf(field)) || field.matches('input, progress, meter, [aria-valuenow]'))
    return shownValue(field);
  throw new Refusal('failed', 'is not a field and has no value', { final: true, hint: 'use `get text`' });
}

/** @param {{record: number, what: string, names?: string[]}} args */
export function readElement({ record, what, names }) {
  const element = elementOf(record);
  switch (what) {
    case 'text':
      return textOf(element);
    case 'html':
    case 'outerHTML':
      return htmlOf(element, what === 'outerHTML');
    case 'value':
      return valueOf(element);
    case 'attr':
      return attributeOf(element, names?.[0] ?? '');
    case 'styles':
      return (names?.length ? names : COMMON_STYLES).map((name) => [name, styleProperty(element, name)]);
    case 'visible':
      return isVisible(element);
    case 'enabled':
      return !isDisabled(fieldOf(element));
    default:
      return checkedOf(fieldOf(element));
  }
}

/**
 * Looks for words in what an element shows, which for a field is its value.
 * @param {{record: number, words: string}} args
 */
export function showsWords({ record, words }) {
  const AROUND = 100;
  const element = elementOf(record);
  const text = roleOf(element) === 'combobox' ? shownValue(element) || displayedChoice(element) : textOf(element);
  const found = findWords(text, words);
  const from = Math.max((found?.before.length ?? 0) - AROUND, 0);
  const excerpt = collapse(text.slice(from, from + words.length + 10 * AROUND).toWellFormed());
  return { found: found !== null, shown: `${from ? '…' : ''}${shorten(excerpt, words.length + 2 * AROUND)}` };
}

/** @param {Element} element @param {string} name */
function attributeOf(element, name) {
  if (name.toLowerCase() === 'value' && isPassword(element)) throw passwordRefusal();
  const value = element.getAttribute(name);
  if (value !== null) return value;
  throw new Refusal('not_found', 'has no attribute', {
    quote: name,
    final: true,
    hint: 'its attributes are',
    choices: element.getAttributeNames().slice(0, 30),
  });
}

/** @param {Element} element @param {string} name */
function styleProperty(element, name) {
  const property = name.startsWith('--') ? name : name.replace(/(?<=[a-z])[A-Z]/g, '-$&').toLowerCase();
  if (!CSS.supports(property, 'inherit'))
    throw new Refusal('usage', 'has no style called', {
      quote: name,
      final: true,
      hint: 'name a CSS property, such as font-size',
    });
  return styleOf(element).getPropertyValue(property);
}

/** @param {Element} element */
function checkedOf(element) {
  const state = checkedState(element) ?? (element.hasAttribute('aria-pressed') ? element.ariaPressed === 'true' : null);
  if (state === null)
    throw new Refusal('failed', 'is not a checkbox, radio button or switch', {
      final: true,
      hint: '`snapshot -i` lists the controls',
    });
  return state === true;
}

/** The corners of an element in this document's viewport. @param {{record: number}} args */
export function cornersOf({ record }) {
  const element = elementOf(record);
  const face = faceOf(element) ?? element;
  const own = face.getBoundingClientRect();
  const boxes = own.width > 0 && own.height > 0 ? [own] : boxesOf(face);
  if (!boxes.length)
    throw new Refusal('hidden', 'is not drawn, so it has no box', {
      hint: 'open the menu, tab or section that holds it',
    });
  return boxes.flatMap(({ left, top, right, bottom }) => [
    { x: left, y: top },
    { x: right, y: top },
    { x: right, y: bottom },
    { x: left, y: bottom },
  ]);
}

/** @param {{frame: string, points: import('../input/aim.js').Point[]}} args */
export function pointsThrough({ frame, points }) {
  const element = frameElement(frame);
  return points.map((point) => fromFrame(element, point));
}

export function pageMetrics() {
  const page = document.scrollingElement ?? document.documentElement;
  // A page that grows to the left scrolls below zero, but a picture is measured from its left edge.
  const { direction, writingMode } = getComputedStyle(document.body ?? page ?? document.createElement('p'));
  const origin =
    direction === 'rtl' || writingMode === 'vertical-rl' ? Math.max((page?.scrollWidth ?? 0) - innerWidth, 0) : 0;
  return {
    viewport: { x: scrollX + origin, y: scrollY, width: innerWidth, height: innerHeight },
    page: {
      x: 0,
      y: 0,
      width: Math.max(page?.scrollWidth ?? 0, innerWidth),
      height: Math.max(page?.scrollHeight ?? 0, innerHeight),
    },
    scale: devicePixelRatio,
    visible: {
      x: (visualViewport?.pageLeft ?? 0) + origin,
      y: visualViewport?.pageTop,
      width: visualViewport?.width,
      height: visualViewport?.height,
    },
    zoom: visualViewport?.scale,
  };
}
