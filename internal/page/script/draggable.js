// For an engine that cannot make the browser's own drags.

import { closest } from './dom.js';
import { elementOf } from './records.js';

/** @param {{record: number, selector: string}} args */
export function isDraggable({ record, selector }) {
  return closest(elementOf(record), (each) => each instanceof HTMLElement && each.draggable && each.matches(selector)) !== null;
}
