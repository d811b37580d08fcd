// A finger's own events, which only a page that is touched should have listeners for.

import { onPointer } from './gesture.js';

/** Has a touch that goes astray cancelled, as its pointer events are. */
export function guardTouches() {
  for (const type of ['touchstart', 'touchmove', 'touchend'])
    addEventListener(type, onPointer, { capture: true, passive: false });
}
