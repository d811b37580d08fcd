// The key of a row: the least of its text that tells it from the rows around it. It knows nothing of the DOM.

/**
 * @typedef {object} RowText
 * @property {string[]} parts its texts, in reading order
 * @property {string[]} values what its fields hold
 * @property {string[]} [phrases] the two cut into phrases, once that has been needed
 */

/**
 * @typedef {object} RowInList
 * @property {RowText} text
 * @property {RowText[]} others the rows near it
 * @property {string} firstNumber if the rows are numbered in order, the number of the list's first
 */

const AMOUNT = String.raw`[-+−]?(?:\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?[\p{Sc}%]|(?:\d{1,3}[.,](?=\d{3}[.,]))*\d+[.,]\d+)`;
/** @type {RegExp[] | undefined} */
let patterns;

/** Compiled on first use, since every frame loads this file and Unicode classes are slow to build. */
function compiled() {
  return (patterns ??= [
    new RegExp(String.raw`[;()[\]×|·•–—]|[,:] | [-x] |(?<![^ ])(${AMOUNT})(?![^ ,;)])`, 'u'),
    new RegExp(String.raw`^${AMOUNT}$|^(\p{Ll}+ )+\d+ ?\p{L}|^\d+ ?\p{Ll}`, 'u'),
  ]);
}

/**
 * A row's phrases, with the likeliest names of a record first. Prices, quantities and ages change by themselves,
 * and values are edited, so those come last.
 * @param {RowText} text
 */
export function phrasesOfRow(text) {
  if (text.phrases) return text.phrases;
  const [breaks, readout] = compiled();
  const all = text.parts.flatMap((part) => part.split(breaks)).map((phrase) => phrase?.trim()).filter(Boolean);
  const [names, readouts] = [all.filter((each) => !readout.test(each)), all.filter((each) => readout.test(each))];
  return (text.phrases = [...new Set([...names, ...text.values.filter(Boolean), ...readouts])]);
}

/** @param {RowText} text @param {string[]} key */
export function hasKey(text, key) {
  return key.every((phrase) => phrasesOfRow(text).includes(phrase));
}

/**
 * Takes phrases from the front until no other row has them all, and then drops those that were not needed.
 * @param {RowText} text @param {RowText[]} others
 * @param {boolean} isNumbered the row begins with its number in the list, which is the last resort
 */
export function keyOf(text, others, isNumbered) {
  const phrases = phrasesOfRow(text);
  const ordered = isNumbered ? [...phrases.slice(1), phrases[0]] : phrases;
  /** @param {string[]} key */
  const rivals = (key) => others.filter((other) => hasKey(other, key)).length;
  let key = /** @type {string[]} */ ([]);
  for (const phrase of ordered) if (rivals([...key, phrase]) < rivals(key)) key.push(phrase);
  for (const phrase of [...key]) {
    const without = key.filter((each) => each !== phrase);
    if (rivals(without) === rivals(key)) key = without;
  }
  return key.length ? key : ordered.slice(0, 1);
}

/** Counts the phrases that only one of two rows has. @param {RowText} a @param {RowText} b */
function distance(a, b) {
  const [first, second] = [phrasesOfRow(a), phrasesOfRow(b)];
  return first.length + second.length - 2 * first.filter((phrase) => second.includes(phrase)).length;
}

/** @param {RowText} a @param {RowText} b */
export function isSameText(a, b) {
  return a === b || (a.parts.join('\n') === b.parts.join('\n') && a.values.join('\n') === b.values.join('\n'));
}

/**
 * Tells whether a row that has changed now stands for another record.
 * @param {RowInList} was @param {RowInList} now @param {string[]} key
 * @param {object} [how]
 * @param {(former: RowText) => RowText | null} [how.present] what the element of a former neighbour shows now
 * @param {(was: string, is: string) => boolean} [how.isLater] tells a phrase in which a clock has ticked
 */
export function isOtherRecord(was, now, key, { present = () => null, isLater = () => false } = {}) {
  if (isSameText(was.text, now.text)) return false;
  const phrases = phrasesOfRow(now.text);
  if (!key.every((wanted) => phrases.includes(wanted) || phrases.some((each) => isLater(wanted, each)))) return true;

  const reading = (/** @type {RowText} */ text) => [...text.parts, ...text.values].join(' ');
  if (was.others.some((other) => reading(other) === reading(now.text) && !hasKey(other, key))) return true;

  const own = distance(was.text, now.text);
  if (now.others.some((other) => hasKey(other, key) && distance(was.text, other) < own)) return true;

  // Numbers that ran in order were ids, and no row numbers, if they no longer run from the same start.
  if (was.firstNumber && now.firstNumber !== was.firstNumber && phrases[0] !== phrasesOfRow(was.text)[0]) return true;

  let [gone, isTaken] = [0, false];
  for (const former of was.others) {
    const theirs = keyOf(former, [was.text, ...was.others.filter((each) => each !== former)], Boolean(was.firstNumber));
    const shown = present(former);
    if (now.others.some((other) => hasKey(other, theirs)) ||
      (shown && shown !== now.text && hasKey(shown, theirs))) continue;
    gone++;
    isTaken ||= hasKey(now.text, theirs) && distance(former, now.text) < own;
  }
  return isTaken || (gone > 1 && 2 * gone > was.others.length);
}
