// Controls that hold a number and are no native inputs: sliders, splitters, and the parts of a date.
import { closest, parentOf } from '../dom/dom.js';
import { styleOf } from '../dom/memo.js';
import { elementOf, offer } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { roleOf } from '../tree/roles.js';
import { isPageRoot } from '../dom/visibility.js';

const SHORTEST_TRACK = 50;

/** @param {Element} element @param {string} name */
function numberOf(element, name) {
  return parseFloat(element.getAttribute(`aria-value${name}`) ?? '');
}

/**
 * Refuses a value beyond a control's limits, and tells where its track lies.
 * @param {{record: number, goal: number}} args
 */
export function trackOf({ record, goal }) {
  const control = elementOf(record);
  const role = roleOf(control);
  const limits = role === 'spinbutton' ? [-Infinity, Infinity] : [0, 100];
  const [min, max] = ['min', 'max'].map((name, i) => (isNaN(numberOf(control, name)) ? limits[i] : numberOf(control, name)));
  if (goal < min || goal > max) {
    throw new Refusal('rejected', `does not take ${goal}`, { final: true, hint: `it runs from ${min} to ${max}` });
  }
  const own = control.getBoundingClientRect();
  const isLong = Math.max(own.width, own.height) >= Math.max(SHORTEST_TRACK, 3 * Math.min(own.width, own.height));
  const isUpright = role === 'separator' ? own.width > own.height : control.getAttribute('aria-orientation') === 'vertical';
  const size = isUpright ? 'height' : 'width';
  const track = isLong && role === 'slider' ? control : closest(parentOf(control), (each) =>
    each.getBoundingClientRect()[size] >= Math.max(SHORTEST_TRACK, 3 * own[size]));
  if (role === 'spinbutton' || !track || isPageRoot(track) || max <= min) return null;
  const box = track.getBoundingClientRect();
  const isReversed = isUpright ? role === 'slider' : styleOf(track).direction === 'rtl';
  // A splitter may count in pixels or in per cent, and not from end to end of its panes.
  const length = role === 'separator' ? (max <= 100 ? box[size] / 100 : 1) * (max - min) : box[size];
  const share = (goal - min) / (max - min);
  const along = { pixels: 0, share: isReversed ? 1 - share : share };
  const across = { pixels: 0, share: 0.5 };
  const step = (isReversed ? -length : length) / (max - min);
  return {
    node: offer(track),
    isOwn: track === control,
    pressable: role === 'slider' && track.querySelectorAll('[role=slider]').length <= 1,
    spot: isUpright ? { x: across, y: along } : { x: along, y: across },
    step: isUpright ? { x: 0, y: step } : { x: step, y: 0 },
  };
}

/**
 * Shares a date or a time out among the parts of a field. A date in ISO form goes by the parts' limits.
 * @param {{record: number, text: string}} args
 */
export function partsOf({ record, text }) {
  const parts = [...elementOf(record).querySelectorAll('[role=spinbutton]')];
  let pieces = [...(text.replace(/(?<=\d)T(?=\d)/, ' ').match(/\d+|\p{L}+/gu) ?? [])];
  if (/^\d{4}-\d\d-\d\d/.test(text)) {
    const [year, month, day, ...time] = pieces;
    const dated = parts.slice(0, 3).map((part) => numberOf(part, 'max')).map((max) => (max > 31 ? year : max > 12 ? day : month));
    pieces = [...dated, ...time];
  }
  if (text.trim() && pieces.length !== parts.length) {
    throw new Refusal('rejected', `has ${parts.length} parts, and does not take`, {
      quote: text,
      final: true,
      hint: 'write it as the field shows it, or as 2031-03-09',
    });
  }
  return parts.map((part, i) => {
    const piece = pieces[i] ?? '';
    return { node: offer(part), keys: /^\d$/.test(piece) ? `0${piece}` : /^\d/.test(piece) ? piece : piece.slice(0, 1) };
  });
}
