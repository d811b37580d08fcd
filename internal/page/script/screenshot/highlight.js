// Outlines an element. A finished animation does that without a change to the DOM.

import { closest } from '../dom/dom.js';
import { styleOf } from '../dom/memo.js';
import { faceOf } from '../dom/visibility.js';
import { elementOf } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';

const OUTLINE_COLOUR = 'rgb(214, 0, 108)';

/** @type {Animation | undefined} */
let highlighting;

export function clearHighlight() {
  highlighting?.cancel();
}

/** @param {{record: number, ms: number}} args */
export function highlight({ record, ms }) {
  const element = elementOf(record);
  // A styled checkbox is often a transparent input over what is drawn.
  const face = closest(faceOf(element) ?? element, (each) => styleOf(each).opacity !== '0') ?? element;
  // Drawn inside the box, where no container cuts it off.
  const style = {
    outline: `3px solid ${OUTLINE_COLOUR}`,
    outlineOffset: '-2px',
    boxShadow: '0 0 0 5px rgba(214, 0, 108, 0.3)',
  };
  const animation = (highlighting = face.animate([style, style], { fill: 'both' }));
  animation.persist();
  setTimeout(() => animation.cancel(), ms);
  const { outlineColor, outlineStyle, boxShadow, display } = styleOf(face);
  if (
    display !== 'contents' &&
    ((outlineColor === OUTLINE_COLOUR && outlineStyle === 'solid') || boxShadow.includes('214, 0, 108'))
  )
    return;
  animation.cancel();
  throw new Refusal('failed', 'cannot be outlined: it has no box, or the page forbids it', {
    final: true,
    hint: '`screenshot --annotate` draws on the picture instead',
  });
}
