// What a person sees of an element beyond its words: its picture, its colour, the formatting of its text.
import { collapse, shorten } from '../dom/dom.js';
import { iconOfClasses } from '../dom/guesses.js';
import { styleOf } from '../dom/memo.js';

const MAX_FORMATS = 6;
/** @type {Record<string, string>} */
const FORMATS = {
  b: 'bold', strong: 'bold', i: 'italic', em: 'italic', u: 'underlined', s: 'struck', del: 'struck', a: 'linked',
  code: 'code', mark: 'marked', h1: 'heading', h2: 'heading', h3: 'heading', li: 'item', blockquote: 'quoted',
};

/** The name of a picture's file or of a sprite's symbol, without a build's hash. @param {string} address */
function stemOf(address) {
  if (/^(data|blob):/.test(address)) return '';
  const stem = /#([\w-]+)$/.exec(address)?.[1] ?? /([^/]*?)(\.\w+)*$/.exec(address.replace(/[?#].*/, ''))?.[1];
  return shorten((stem ?? '').replace(/^icon[-_]|[-_](?=\w*\d)\w{8,}$/g, ''), 40);
}

/** @param {Element} part */
function pictureOf(part) {
  const { content, backgroundImage, maskImage } = styleOf(part);
  const styled = /^url\("(.*?)"/.exec([content, backgroundImage, maskImage].find((each) => /^url/.test(each)) ?? '');
  const own = part.matches('img, use') && ['src', 'href', 'xlink:href'].map((name) => part.getAttribute(name));
  return stemOf((own && own.find(Boolean)) || styled?.[1] || '');
}

/** A hint at what an unnamed control's picture shows. @param {Element} element */
export function iconOf(element) {
  const parts = [element, ...element.querySelectorAll('svg, i, span, img, use')].slice(0, 6);
  /** @type {((part: Element) => string | null | false)[]} */
  const clues = [
    (part) => part.getAttribute('data-icon'),
    (part) => iconOfClasses(part.getAttribute('class') ?? ''),
    pictureOf,
    (part) => part.localName === 'svg' && part.getAttribute('data-testid'),
  ];
  for (const clue of clues) for (const part of parts) if (clue(part)) return shorten(String(clue(part)), 40);
  const shape = element.localName === 'g' ? element.querySelector('circle, rect, path, line, polygon') : element;
  return shape instanceof SVGGeometryElement ? shape.localName : '';
}

/** The colour of a swatch or a shape, as #rrggbb. @param {Element} element */
export function colorOf(element) {
  for (const part of [element, element.childElementCount === 1 ? element.firstElementChild : null]) {
    if (!part || (part.localName === 'button' && part.firstElementChild)) continue;
    const { fill, stroke, backgroundColor } = styleOf(part);
    const color = part instanceof SVGGeometryElement ? (fill === 'none' ? stroke : fill) : backgroundColor;
    const channels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(color)?.slice(1);
    if (channels) return `#${channels.map((each) => Number(each).toString(16).padStart(2, '0')).join('')}`;
  }
  return '';
}

/** Which words of a rich text have which format. @param {Element} editor @returns {[string, string][]} */
export function formatsOf(editor) {
  const formatted = [...editor.querySelectorAll(Object.keys(FORMATS).join())].slice(0, 50);
  return [...Map.groupBy(formatted, (each) => FORMATS[each.localName])]
    .map(([format, parts]) => /** @type {[string, string]} */ (
      [format, shorten(parts.map((part) => collapse(part.textContent ?? '')).filter(Boolean).join(', '), 60)]))
    .filter(([, words]) => words)
    .slice(0, MAX_FORMATS);
}
