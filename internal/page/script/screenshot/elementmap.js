// Records what a picture shows: each drawn element with its box, its words and its looks.

import { shownValue, checkedState } from '../tree/describe.js';
import { childrenOf, collapse, elementsIn, frameIds, isFrame, shorten } from '../dom/dom.js';
import { styleOf } from '../dom/memo.js';
import { alphaOf } from '../dom/modal.js';
import { nameOf } from '../tree/names.js';
import { enterScope, scopeAround } from '../dom/visibility.js';
import { isControl, roleOf } from '../tree/roles.js';
import { isPassword, scanForRoots } from '../dom/watch.js';

/** @typedef {import('../dom/visibility.js').Box} SceneBox */

const MAX_SCENE_DEPTH = 200;
const MAX_SCENE_TEXT = 2000;
/** Other attributes may hold tokens, or change with every load. */
const KEPT_ATTRIBUTES = /^(id|class|name|type|role|data-(test|testid|test-id|cy|qa))$/;
const EFFECTS = ['filter', 'backdrop-filter', 'transform', 'rotate', 'scale', 'clip-path'];
const EDGES = /** @type {const} */ (['Top', 'Right', 'Bottom', 'Left']);

/** @param {SceneBox} a @param {SceneBox} b @returns {SceneBox} */
function clippedTo(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return {
    left,
    top,
    right: Math.max(Math.min(a.right, b.right), left),
    bottom: Math.max(Math.min(a.bottom, b.bottom), top),
  };
}

/** @param {string} value */
function withHexColours(value) {
  return value.replace(/rgba?\(([\d., ]+)\)/g, (_, /** @type {string} */ list) => {
    const pairs = list.split(',').map((part, i) =>
      Math.round(Number(part) * (i === 3 ? 255 : 1))
        .toString(16)
        .padStart(2, '0'),
    );
    return `#${pairs.map((pair) => (pairs.every((each) => each[0] === each[1]) ? pair[0] : pair)).join('')}`;
  });
}

/** Only a file's own name is the same on every host. @param {string} address */
function fileNameOf(address) {
  return /^(data|blob):/.test(address) ? 'inline' : address.replace(/[?#].*/, '').replace(/.*\//, '');
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} hasText */
function looksOf(element, style, hasText) {
  /** @type {Record<string, string>} */
  const looks = {};
  /** @param {string} name @param {string} value @param {string} [usual] */
  const note = (name, value, usual = 'none') => {
    if (value && value !== usual) looks[name] = shorten(withHexColours(value), 120);
  };
  if (alphaOf(style.backgroundColor)) note('background', style.backgroundColor);
  note(
    'background image',
    style.backgroundImage.replace(/url\("(.*?)"\)/g, (_, address) => fileNameOf(address)),
  );
  const borders = EDGES.map((edge) => (style[`border${edge}Width`] === '0px' ? '' : style[`border${edge}`]));
  if (borders.every((border) => border === borders[0])) note('border', borders[0]);
  else EDGES.forEach((edge, i) => note(`${edge.toLowerCase()} border`, borders[i]));
  note('corners', style.borderRadius, '0px');
  note('padding', style.padding, '0px');
  note('shadow', style.boxShadow);
  note('opacity', style.opacity, '1');
  for (const name of EFFECTS) note(name.replace('-', ' '), style.getPropertyValue(name).replace(/url\(.*\)/, 'url'));
  if (style.outlineStyle !== 'none') note('outline', style.outline);
  if (element instanceof HTMLImageElement) note('file', fileNameOf(element.currentSrc));
  if (checkedState(element)) note('tick', 'on');
  if (hasText || element.localName === 'svg') note('color', style.color);
  if (hasText) {
    note(
      'font',
      `${style.fontStyle === 'normal' ? '' : 'italic '}${style.fontWeight === '400' ? '' : `${style.fontWeight} `}${style.fontSize} ${style.fontFamily.split(',')[0].replaceAll('"', '')}`,
    );
    note('decoration', style.textDecorationLine);
    note('case', style.textTransform);
    note('alignment', style.textAlign, 'start');
  }
  return looks;
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function portraitOf(element, style) {
  const role = roleOf(element);
  const isField = element.matches('input, select, textarea');
  const own = isField
    ? isPassword(element)
      ? ''
      : shownValue(element) || (element.getAttribute('placeholder') ?? '')
    : [...childrenOf(element)]
        .map((child) => (child instanceof Text ? child.data.slice(0, MAX_SCENE_TEXT) : ' '))
        .join('');
  const text = shorten(collapse(own), MAX_SCENE_TEXT);
  const isNamed = isControl(element, role) || /^(heading|img|dialog|iframe|navigation|region|form)$/.test(role);
  const kept = element
    .getAttributeNames()
    .filter((name) => KEPT_ATTRIBUTES.test(name) || (name.startsWith('data-') && !element.getAttribute(name)));
  return {
    role: role === 'generic' ? '' : role,
    name: isNamed ? shorten(nameOf(element), MAX_SCENE_TEXT) : '',
    text,
    attrs: Object.fromEntries(
      kept.slice(0, 10).map((name) => [name, (element.getAttribute(name) ?? '').slice(0, 300)]),
    ),
    looks: looksOf(element, style, Boolean(text) || isField),
  };
}

/**
 * Lists the elements in document order. One that is not drawn is kept only for those inside it that are.
 * @param {{area: SceneBox, most: number}} args the area is in this document's viewport
 */
export function drawnScene({ area, most }) {
  scanForRoots(true);
  /** @type {object[]} */
  const elements = [];
  /**
   * @param {Element} element
   * @param {import('../dom/visibility.js').Scope} outer
   * @param {SceneBox} pane
   * @param {number} depth
   * @param {number} nth
   */
  const visit = (element, outer, pane, depth, nth) => {
    const style = styleOf(element);
    const scope = depth < MAX_SCENE_DEPTH && elements.length < most && enterScope(element, style, outer);
    if (!scope || scope.faded) return;
    const limit = scope.floats ? clippedTo(area, scope.own.reach) : pane;
    const box = clippedTo(element.getBoundingClientRect(), limit);
    const isDrawn = scope.shown && box.right > box.left && box.bottom > box.top;
    const count = elements.push({
      depth,
      nth,
      tag: element.localName,
      inline: style.display === 'inline',
      frame: isFrame(element) ? frameIds.get(element) : undefined,
      ...portraitOf(element, style),
      ...(isDrawn ? { box: [box.left, box.top, box.right - box.left, box.bottom - box.top] } : { text: '', looks: {} }),
    });
    if (!element.matches('svg, select')) {
      const inner = scope.rect && scope.inner !== scope.own ? box : limit;
      const places = new Map(elementsIn(element).map((child, i) => [child, i + 1]));
      for (const child of childrenOf(element))
        if (child instanceof Element) visit(child, scope, inner, depth + 1, places.get(child) ?? 0);
    }
    if (!isDrawn && elements.length === count) elements.pop();
  };
  const root = document.documentElement;
  const around = root && scopeAround(root);
  if (around) visit(root, around, area, 0, 1);
  return elements;
}
