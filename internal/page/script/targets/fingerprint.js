// What a test run saw of an element, and the others that could be taken for it.

import { isClickable } from '../tree/clickable.js';
import { closest, isHuge, shorten } from '../dom/dom.js';
import { fieldOf } from '../input/fields.js';
import { namesOf } from './named.js';
import { ownText } from '../tree/names.js';
import { isPressable } from './query.js';
import { isVisible } from '../dom/visibility.js';
import { elementOf, recordOf } from '../refs/records.js';
import { CONTROL_SELECTOR, roleOf } from '../tree/roles.js';
import { rowAround } from '../refs/rows.js';
import { dialogTitle } from '../refs/places.js';
import { queryAll } from '../dom/watch.js';

const MAX_CONTROLS = 500;

/** @param {Element} element */
function calledBy(element) {
  return shorten(namesOf(element)[0] ?? ownText(element), 200);
}

/** @param {Element} element */
function fingerprintOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const marks = ['id', 'data-testid', 'name', 'href'].flatMap((name) => {
    const value = element.getAttribute(name)?.replace(/\?.*/, '');
    return value && value !== '#' ? `${name}=${shorten(value, 200)}` : [];
  });
  return {
    role: roleOf(element),
    name: calledBy(element),
    row: shorten(rowAround(element)?.parts[0] ?? dialogTitle(element), 200),
    marks,
    x: Math.round(left + width / 2 + scrollX),
    y: Math.round(top + height / 2 + scrollY),
  };
}

/** The controls of a large page are those nearest to a height on it. @param {number} y */
function controlsNear(y) {
  if (isHuge()) return [];
  const roleless = queryAll('div, span, li')
    .slice(0, 4 * MAX_CONTROLS)
    .filter((each) => isClickable(each));
  const all = [...new Set([...queryAll(CONTROL_SELECTOR), ...roleless])].filter((each) => each.checkVisibility());
  const away = new Map(all.map((each) => [each, Math.abs(each.getBoundingClientRect().top + scrollY - y)]));
  return all.sort((a, b) => (away.get(a) ?? 0) - (away.get(b) ?? 0)).slice(0, MAX_CONTROLS);
}

/** @param {{record: number, isField: boolean}} args */
export function fingerprintElement({ record, isField }) {
  const given = elementOf(record);
  const element = isField ? fieldOf(given) : (closest(given, isPressable) ?? given);
  const fingerprint = fingerprintOf(element);
  return {
    ...fingerprint,
    others: controlsNear(fingerprint.y)
      .filter((each) => each !== element)
      .map((each) => `${roleOf(each)} ${calledBy(each)}`),
  };
}

/** @param {{y: number}} args */
export function fingerprintControls({ y }) {
  return controlsNear(y)
    .filter((each) => isVisible(each) || each.matches('input'))
    .map((each) => ({ ...fingerprintOf(each), record: recordOf(each) }));
}
