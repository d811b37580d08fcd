// Tells a text in which only a clock has ticked from one that names another time. It knows nothing of the DOM.

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [['day', 86400], ['hour', 3600], ['minute', 60], ['second', 1]];
const TIMES = /(\d{1,2}):(\d\d)(?::(\d\d))?|(\d+) ?([\p{L}\p{M}]+)/gu;

/** @type {Map<string, Map<string, number>>} */
const unitsByLanguage = new Map();

/**
 * The words for units of time, with their lengths in seconds. The browser knows them for every language.
 * @param {string} language
 */
function unitsOf(language) {
  let units = unitsByLanguage.get(language);
  if (units) return units;
  unitsByLanguage.set(language, (units = new Map()));
  for (const locale of new Set([/^[a-z]{2,3}\b/i.exec(language)?.[0] ?? 'en', 'en'])) {
    for (const style of /** @type {const} */ (['long', 'short', 'narrow'])) {
      const relative = new Intl.RelativeTimeFormat(locale, { style });
      for (const [unit, seconds] of UNITS) {
        const plain = new Intl.NumberFormat(locale, { style: 'unit', unit, unitDisplay: style });
        const samples = [1, 2, 5].flatMap((n) =>
          [plain.format(n), relative.format(n, unit), relative.format(-n, unit)]);
        for (const [, , , , , word] of samples.join('\n').toLowerCase().matchAll(TIMES)) units.set(word, seconds);
      }
    }
  }
  return units;
}

/**
 * Splits a text into the times that it names and the rest.
 * @param {string} text @param {string} language
 */
function readTimes(text, language) {
  /** @type {{at: number, step: number}[]} */
  const times = [];
  const rest = text.toLowerCase().replace(TIMES, (whole, first, second, third, count, word) => {
    const step = word ? unitsOf(language).get(word) : 1;
    if (!step) return whole;
    const clock = Number(first) * 60 + Number(second);
    times.push({ at: word ? count * step : third ? clock * 60 + Number(third) : clock, step });
    return '\u0001';
  });
  return { times, rest };
}

/**
 * Tells whether two texts differ only in times that have moved no further than time itself has. A text that is
 * nothing but a time, such as a slot in a calendar, never ticks.
 * @param {string} was @param {string} is
 * @param {{seconds: number, language: string}} passed
 */
export function isSameButLater(was, is, { seconds, language }) {
  if (was === is) return true;
  // The first number stands in the same place in both, which spares most texts the reading of units.
  const start = was.search(/\d/);
  if (start < 0 || is.search(/\d/) !== start || !is.startsWith(was.slice(0, start))) return false;
  if (!/\d(:\d| ?\p{L})/u.test(was)) return false;
  const [before, after] = [readTimes(was, language), readTimes(is, language)];
  return (
    before.rest === after.rest &&
    /\p{L}/u.test(before.rest) &&
    after.times.every(({ at, step }, i) => {
      const earlier = before.times[i];
      return Math.abs(at - earlier.at) <= seconds + Math.min(Math.max(step, earlier.step), 60);
    })
  );
}
