// In a diagram a label lets the pointer through to the shape under it, and names the shapes of its group.
import { closest, collapse, shorten } from '../dom/dom.js';
import { styleOf } from '../dom/memo.js';

const MAX_GROUP_ELEMENTS = 40;

/** The small group around an element that holds shapes and a text. @param {Element} element */
function groupOf(element) {
  const group = closest(element.parentElement, (each) =>
    each.localName !== 'g' || (each.querySelector('text') && each.querySelector('rect, circle, ellipse, path, polygon')));
  return group?.localName === 'g' && !group.getElementsByTagName('*')[MAX_GROUP_ELEMENTS] ? group : null;
}

/** @param {Element} shape @param {Element} label */
function liesUnder(shape, label) {
  const [box, text] = [shape.getBoundingClientRect(), label.getBoundingClientRect()];
  const [x, y] = [text.x + text.width / 2, text.y + text.height / 2];
  return x > box.left && x < box.right && y > box.top && y < box.bottom;
}

/** The text of a shape's group, and whether it is written on that shape. @param {Element} shape */
export function labelOfShape(shape) {
  const texts = shape instanceof SVGGeometryElement ? [...(groupOf(shape)?.querySelectorAll('text') ?? [])] : [];
  const shown = texts.filter((each) => each.textContent?.trim() && each.checkVisibility());
  const own = shown.find((each) => liesUnder(shape, each));
  const label = own ?? (shown.length === 1 ? shown[0] : null);
  return { text: shorten(collapse(label?.textContent ?? ''), 80), isOwn: own !== undefined };
}

/** The shape that a press on a label reaches. @param {Element} label */
export function shapeUnder(label) {
  if (!(label instanceof SVGTextContentElement) || styleOf(label).pointerEvents !== 'none') return null;
  const shapes = [...(groupOf(label)?.querySelectorAll('rect, circle, ellipse, path, polygon') ?? [])];
  return shapes.findLast((shape) => styleOf(shape).pointerEvents !== 'none' && liesUnder(shape, label)) ?? null;
}
