// For an engine that cannot make the browser's own drags.

import { closest } from '../dom/dom.js';
import { elementOf } from '../refs/records.js';

/** @param {{record: number, selector: string}} args */
export function isDraggable({ record, selector }) {
  return (
    closest(elementOf(record), (each) => each instanceof HTMLElement && each.draggable && each.matches(selector)) !==
    null
  );
}
