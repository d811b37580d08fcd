// What a ref stands for, and which changes leave that the same. In doubt, it is not the same.

import { titleOf } from '../tree/describe.js';
import { nearText } from '../tree/hints.js';
import { memoized } from '../dom/memo.js';
import { dialogTitle, headingAbove, rowAround } from './rows.js';
import { LANDMARK_ROLES } from '../dom/vocabulary.js';

/**
 * @typedef {object} Identity
 * @property {string} role
 * @property {string} name
 * @property {string} near
 * @property {string[] | null} row
 * @property {string} values
 * @property {string[][]} neighbours
 * @property {string} dialog
 * @property {string} route
 * @property {string} heading
 * @property {number} time
 */

const UNIT = '(?:years?|months?|weeks?|days?|hours?|hrs?|minutes?|mins?|seconds?|secs?|mo|[ywdhms])';
const AMOUNT = `(?:(?:about|over|almost|less than) )?(?:\\d+ ?|an? |a few )${UNIT}(?:,? \\d+ ?${UNIT})*`;
const RELATIVE_TIME = new RegExp(
  `\\b(?:${AMOUNT} (?:ago|left|remaining)|in ${AMOUNT}|(?:just )?now|moments? ago|yesterday|today)\\b|^\\d+ ?[hms]$`,
  'gi',
);
const CLOCK = /\b(\d{1,2}):(\d\d)(:\d\d(?:\.\d+)?)?(?: ?[ap]m)?\b/gi;
const TIME_MARK = '\u0001';

/** @param {string} text */
function withoutTimes(text) {
  return text.replace(RELATIVE_TIME, TIME_MARK).replace(CLOCK, TIME_MARK);
}

/** Frameworks split "3 seconds ago" over several text nodes. @param {string[]} parts */
function rowText(parts) {
  return withoutTimes(parts.map((part) => (/^\d+ ?[hms]$/.test(part) ? TIME_MARK : part)).join(' '));
}

export const currentRoute = memoized(
  () => location.pathname + location.search + (/^#[/!]/.test(location.hash) ? location.hash : ''),
);

export const identify = memoized(identifyAnew);

/** @param {Element} element */
export function identifyAnew(element) {
  const { role, name } = titleOf(element);
  const row = LANDMARK_ROLES.has(role) ? null : rowAround(element);
  return /** @type {Identity} */ ({
    role,
    name,
    near: name || row ? '' : nearText(element),
    row: row?.parts ?? null,
    values: row?.values ?? '',
    neighbours: row?.neighbours ?? [],
    dialog: dialogTitle(element),
    route: currentRoute(null),
    heading: row ? '' : headingAbove(element),
    time: performance.now(),
  });
}

/** Equal for all identities that may be the same, so that they can be looked up. @param {Identity} identity */
export function identityKey({ role, name, near, row, dialog }) {
  return [role, withoutTimes(name), near, row ? rowText(row) : '', withoutTimes(dialog)].join('\n');
}

/**
 * Tells whether two texts differ only as clocks and relative times do. An appointment at
 * 09:00 that became one at 10:00 has not ticked, and nor has a text that is only a time.
 * @param {string} was @param {string} is @param {number} seconds
 */
function hasTicked(was, is, seconds) {
  /** @param {string} text */
  const readings = (text) =>
    [...text.matchAll(CLOCK)].filter((match) => !match[3]).map((match) => Number(match[1]) * 60 + Number(match[2]));
  const before = readings(was);
  return readings(is).every((reading, i) => Math.abs(reading - (before[i] ?? reading)) <= Math.max(10, seconds * 2));
}

/** @type {[RegExp, number][]} */
const SECONDS_IN = [
  [/^y/, 31536000],
  [/^mo/, 2592000],
  [/^w/, 604800],
  [/^d/, 86400],
  [/^h/, 3600],
  [/^m/, 60],
  [/^s/, 1],
];

/**
 * The times that a text names, in seconds, each with how far its rounding can make it jump.
 * @param {string} text
 */
function timesIn(text) {
  const relative = [...text.toLowerCase().matchAll(RELATIVE_TIME)].map(([words]) => {
    const amounts = [...words.matchAll(new RegExp(`(\\d+|\\ban? |few ) ?(${UNIT})\\b`, 'g'))].map(
      ([, count, unit]) => ({
        count: parseInt(count) || Number(count !== '0'),
        unit: SECONDS_IN.find(([start]) => start.test(unit))?.[1] ?? 1,
      }),
    );
    const seconds = words === 'yesterday' ? 86400 : amounts.reduce((sum, { count, unit }) => sum + count * unit, 0);
    const isAhead = /^in |left|remaining/.test(words);
    // "Now" and "today" are different promises, though both are no time away.
    return {
      at: words === 'today' ? -1e9 : isAhead ? -seconds : seconds,
      step: Math.min(amounts.at(-1)?.unit ?? 10, 60),
      rises: /ago|^in |left|remaining|now/.test(words),
    };
  });
  const clocks = [...text.matchAll(CLOCK)].map(([, first, second, third]) => {
    const at = Number(first) * 60 + Number(second);
    return { at: third ? at * 60 + Number(third.slice(1)) : at, step: 1, rises: false };
  });
  return [...relative, ...clocks];
}

/**
 * Tells whether two names differ only in times that have moved as far as time itself has, and no further.
 * @param {string} was @param {string} is @param {number} seconds
 */
function isSameButLater(was, is, seconds) {
  if (was === is) return true;
  const [masked, before] = [withoutTimes(was), timesIn(was)];
  return (
    masked === withoutTimes(is) &&
    /\p{L}/u.test(masked) &&
    timesIn(is).every((time, i) => {
      const moved = time.at - before[i]?.at;
      return Math.abs(moved) <= seconds + Math.max(time.step, before[i]?.step) && (moved >= 0 || !time.rises);
    })
  );
}

/** @param {Identity} was @param {Identity} is */
export function sameName(was, is) {
  return was.role === is.role && isSameButLater(was.name, is.name, (is.time - was.time) / 1000);
}

/** @param {Identity} was @param {Identity} is */
export function sameRow(was, is) {
  if (!was.row || !is.row) return was.row === is.row;
  return was.values === is.values && sameRowText(was, is);
}

/** @param {Identity} was @param {Identity} is */
function sameRowText(was, is) {
  const [before, after] = [was.row?.join(' ') ?? '', is.row?.join(' ') ?? ''];
  if (before === after) return true;
  const masked = rowText(was.row ?? []);
  // Where only its time tells a row from the next, that time is no clock.
  const toldApartByTime = [...was.neighbours, ...is.neighbours].some((other) => rowText(other) === masked);
  return (
    masked === rowText(is.row ?? []) &&
    /[\p{L}\d]/u.test(masked) &&
    !toldApartByTime &&
    hasTicked(before, after, (is.time - was.time) / 1000)
  );
}

/** @param {Identity} was @param {Identity} is */
export function samePlace(was, is) {
  if (!isSameButLater(was.dialog, is.dialog, (is.time - was.time) / 1000)) return false;
  return was.row !== null || was.route === is.route || was.heading === is.heading;
}

/** @param {Identity} was @param {Identity} is */
export function isSame(was, is) {
  return sameName(was, is) && was.near === is.near && sameRow(was, is) && samePlace(was, is);
}

/** The text that a row begins with, up to where a quantity or price may follow. @param {string[]} parts */
function leadOf(parts) {
  return withoutTimes(parts[0] ?? '')
    .split(/[,(×$€£¥]|\s[x–—-]\s?\d|\s\d+\s?[x×]/)[0]
    .trim();
}

/** @param {string[]} some @param {string[]} all */
function isSubsequence(some, all) {
  let next = 0;
  for (const part of all) if (part === some[next]) next++;
  return next === some.length;
}

/**
 * Tells whether a row is still the same one after the caller's own action: its quantity or
 * total changed, a message came or went, or the caller edited one of its fields.
 * @param {Identity} was @param {Identity} is @param {boolean} edited
 */
export function sameRowAfterAction(was, is, edited) {
  if (!was.row || !is.row) return was.row === is.row;
  if (sameRowText(was, is) && (edited || was.values === is.values)) return true;
  const lead = leadOf(was.row);
  const leadsAround = (/** @type {Identity} */ identity) => identity.neighbours.map(leadOf);
  if (
    !/\p{L}/u.test(lead) ||
    lead !== leadOf(is.row) ||
    leadsAround(was).includes(lead) ||
    String(leadsAround(was)) !== String(leadsAround(is))
  )
    return false;
  // A number after a hash is the name of a record, not an amount.
  const withoutAmounts = (/** @type {string} */ text) =>
    withoutTimes(text)
      .replace(/(?<![#\d])\d[\d.,]*/g, '0')
      .replace(/(0 ?\p{L}+?)s\b/gu, '$1');
  if (!edited && withoutAmounts(was.values) !== withoutAmounts(is.values)) return false;
  const [before, after] = [was.row.map(withoutAmounts), is.row.map(withoutAmounts)];
  return isSubsequence(before, after) || isSubsequence(after, before);
}
