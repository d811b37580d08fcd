// When one text is found in another, or names the same thing. It knows nothing of the DOM.

/** Soft hyphens, zero-width spaces and direction marks, which no reader sees. */
const UNSEEN = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202c\u2060\u2066-\u2069\ufeff]/g;
/** These reverse what follows, so a reply shows them escaped. */
const OVERRIDES = /[\u202d\u202e]/g;
/** Scripts that put no spaces between words, or that join particles to them. */
const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar', 'Tibetan']
  .map((script) => `\\p{scx=${script}}`)
  .join('');
/** What may stand between the digits of one number. */
const DIGIT_JOINER = "[.,'’\\u00a0\\u202f\\u2009]";
/** Patterns for a position between two kinds of character, as kindsOf spells them. */
const JOINED = new RegExp(
  `(?<=[a0_])[a0_]|(?<=a[-‐‑])a|(?<=a)[-‐‑]a|(?<=0${DIGIT_JOINER})0|(?<=0)${DIGIT_JOINER}0|(?<=(^|[\\s(:$])[-−]\\$?)\\$?0`,
  'y',
);

// Compiled on first use and never for ASCII, since Unicode classes are slow to build.
/** @type {RegExp | undefined} */
let kinds;

/** @param {string} text */
export function withoutUnseen(text) {
  return text.replace(UNSEEN, '');
}

/** A text as it is compared: in one letter case and one Unicode form. @param {string} text */
export function fold(text) {
  return withoutUnseen(text).replace(OVERRIDES, '').replace(/[‘’]/g, "'").toUpperCase().normalize();
}

/**
 * Spells a letter of a script that spaces its words as a, a digit as 0, any other part of such a word as _, and a
 * currency sign as $.
 * @param {string} text
 */
function kindsOf(text) {
  return text.replace(/[a-zA-Z]/g, 'a').replace(/\d/g, '0').replace(/[^\0-\x7f]/gu, (character) => {
    kinds ??= new RegExp(`([${UNSPACED}])|(\\p{L})|([\\p{N}\\p{M}])|(\\p{Sc})`, 'u');
    const [, , letter, other, sign] = kinds.exec(character) ?? [];
    return letter ? 'a' : other ? '_' : sign ? '$' : character;
  });
}

/** @param {string | undefined} character */
export function isWordCharacter(character) {
  return /^[a0_]$/.test(kindsOf(character ?? ''));
}

/**
 * Tells whether a position lies inside a word or a number, or between a number and its minus.
 * @param {string} text
 * @param {number} at
 */
function splitsWord(text, at) {
  const REACH = 6;
  const before = kindsOf(text.slice(Math.max(at - REACH, 0), at));
  JOINED.lastIndex = before.length;
  return JOINED.test(before + kindsOf(text.slice(at, at + REACH)));
}

/**
 * Beside a sign a space is optional, since layout often takes its place, as in "Total:<b>5</b>".
 * @param {string} words
 */
function patternFor(words) {
  return new RegExp(
    words.replace(/[\\^$.*+?()[\]{}|]|\s+/g, (found, at) => {
      if (found.trim()) return `\\${found}`;
      return isWordCharacter(words[at - 1]) && isWordCharacter(words[at + found.length]) ? '\\s+' : '\\s*';
    }),
    'g',
  );
}

/**
 * Finds whole words and numbers, so "Published" is not in "Unpublished", nor "20.00" in "120.00".
 * @param {string} text @param {string} words
 * @returns {{before: string, after: string} | null} the folded text around the first match
 */
export function findWords(text, words) {
  const [folded, wanted] = [fold(text), fold(words).trim()];
  if (!wanted) return null;
  const pattern = patternFor(wanted);
  for (let match; (match = pattern.exec(folded)); pattern.lastIndex = match.index + 1) {
    const end = match.index + match[0].length;
    if (!splitsWord(folded, match.index) && !splitsWord(folded, end)) {
      return { before: folded.slice(0, match.index), after: folded.slice(end) };
    }
  }
  return null;
}

/**
 * Tells whether a name only decorates the wanted one with an icon, a count or a price, as "+ Add", "Cart (3)" and
 * "Pay €9.50" do. "Delete all" and "Page 2" are other names.
 * @param {string} name @param {string} wanted
 */
export function isDecorated(name, wanted) {
  const found = findWords(name, wanted);
  return (
    found !== null &&
    !/[\p{L}\p{N}]/u.test(found.before) &&
    /^[:*.…!?]*(\s+[^\p{L}\p{N}\s#]\P{L}*|\s+\P{L}*\p{Sc})?\s*$/u.test(found.after)
  );
}

/**
 * Tells whether a label only adds a remark in brackets to the wanted one, as "Backup (takes a while)" does.
 * @param {string} label @param {string} wanted
 */
export function addsRemark(label, wanted) {
  const found = findWords(label, wanted);
  return found?.before === '' && /^\s*\(.*\)\.?$/.test(found.after);
}
