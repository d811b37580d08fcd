// Clicks by script, in an engine that has no real pointer.

import { pressable, requireEnabled, requireReach } from './aim.js';
import { closest } from '../dom/dom.js';
import { elementOf, offer } from '../refs/records.js';

/** What `aim` checks without a layout. @param {{record: number}} args */
export function vetPress({ record }) {
  const target = pressable(elementOf(record));
  requireReach(target);
  requireEnabled(target);
  return offer(target);
}

/** @param {{record: number, button: number, count: number, held: EventModifierInit}} args */
export function pressByScript({ record, button, count, held }) {
  const target = elementOf(record);
  requireEnabled(target);
  for (let detail = 1; detail <= count; detail++) {
    /** @param {string} type */
    const send = (type) => {
      const Kind = type.startsWith('pointer') && globalThis.PointerEvent ? PointerEvent : MouseEvent;
      return target.dispatchEvent(
        new Kind(type, { bubbles: true, cancelable: true, composed: true, button, detail, ...held }),
      );
    };
    send('pointerdown');
    if (send('mousedown'))
      /** @type {HTMLElement | null} */ (
        closest(target, (step) =>
          step.matches('a[href], button, input, select, textarea, [tabindex], [contenteditable]'),
        )
      )?.focus();
    send('pointerup');
    send('mouseup');
    // Only click() is sure to follow a link or submit a form.
    if (!button && !Object.values(held).includes(true) && target instanceof HTMLElement) target.click();
    else send(['click', 'auxclick', 'contextmenu'][button]);
    if (detail === 2) send('dblclick');
  }
}
