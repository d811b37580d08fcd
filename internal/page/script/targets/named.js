// Finds elements by what a person would call them: name, label, placeholder or text, among those that suit the verb.

import { LEAD_IN } from '../dom/guesses.js';
import { captionMatches, textMatches } from './bytext.js';
import { isOperable } from '../tree/clickable.js';
import { closest, collapse, focusedElement, within } from '../dom/dom.js';
import { formOf, sendingButtons } from '../input/forms.js';
import { looseLabel, nearText } from '../tree/hints.js';
import { addsRemark, findWords, isDecorated, withoutUnseen } from '../dom/matching.js';
import { findModal, modalOver } from '../dom/modal.js';
import { labelsOf, nameOf, ownText } from '../tree/names.js';
import { LISTS, TABLES, cellsUnder, headersCalled } from './tables.js';
import { isPressable } from './query.js';
import { faceOf, isInert, isPageRoot } from '../dom/visibility.js';
import { CONTROL_SELECTOR, roleOf } from '../tree/roles.js';
import { rowAround } from '../refs/rows.js';
import { titleOfDialog } from '../refs/places.js';
import { phrasesOf, visibleText } from '../dom/text.js';
import { queryAll } from '../dom/watch.js';
import { FIELD_ROLES } from '../dom/vocabulary.js';

/** @typedef {import('./query.js').Match} NamedMatch */
/** @typedef {import('./query.js').Search} NamedSearch */
/** @typedef {(text: string, element?: Element) => number} Nearness */
/** @typedef {(text: string, wanted: string, element?: Element) => unknown} Loosely when a longer text will do */

// How near a text is to the name. These are what textMatches takes, too.
const SAME = 0;
const SAME_WORDS = 1;
const HAS_WORDS = 2;
const UNLIKE = 3;
/** Fits from here on are loose ones. All stay below what query.js adds for being covered. */
const LOOSE = 6;

const FIELDS = 'input, select, textarea, [contenteditable], [role]';
const NAMEABLE = `a, button, summary, img, svg, slot, [aria-label], [title], ${FIELDS}`;
const TITLES = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const AREAS =
  'form, fieldset, section, nav, header, footer, aside, main, table, article, details, [role], [aria-label], [aria-labelledby]';

/**
 * What belongs to each kind: the roles that suit it best, those that will do, and whether plain text counts.
 * @type {Record<string, {best: RegExp, next?: RegExp, among?: string, text?: 'pressable' | 'whole' | 'any'}>}
 */
const KINDS = {
  named: { best: /./, among: `${NAMEABLE}, [aria-labelledby]`, text: 'any' },
  control: {
    best: /^(button|link|tab|option|treeitem|menuitem.*|checkbox|radio|switch|file)$/,
    next: /box$|^(spinbutton|slider|clickable)$/,
    text: 'whole',
  },
  // People cannot tell a link from a button by its looks.
  button: { best: /^(button|file)$/, next: /^(link|menuitem|clickable)$/, text: 'pressable' },
  link: { best: /^link$/, next: /^(button|menuitem|clickable)$/, text: 'pressable' },
  tab: { best: /^tab$/, next: /^(link|button|clickable)$/, text: 'pressable' },
  option: { best: /^(option|treeitem|menuitem.*)$/, next: /^(radio|link|button|clickable)$/, text: 'pressable' },
  heading: { best: /^heading$/, among: TITLES },
  image: { best: /^img$/, among: 'img, svg, [role=img]' },
  field: {
    best: /^(textbox|searchbox|combobox|spinbutton|slider)$/,
    next: /^(listbox|checkbox|radio|switch)$/,
    among: FIELDS,
  },
  list: { best: /^(combobox|listbox|radiogroup)$/, next: /^(popup|menu)$/, among: `${FIELDS}, [aria-haspopup]` },
  checkbox: { best: /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/, among: FIELDS },
  file: { best: /^file$/, next: /^(button|link|clickable)$/, text: 'pressable' },
};

/**
 * A label's colon or asterisk, an arrow, and the hyphen of "e-mail" are no part of what people say.
 * @param {string} text
 */
function wordsOf(text) {
  return collapse(text)
    .toLowerCase()
    .normalize()
    .replace(/[‘’]/g, "'")
    .replace(/(?<=[a-z])-(?=[a-z])/g, '')
    .replace(/^[\s*←‹«]+|[\s:*.…!?→›»]+$/g, '');
}

/** Tells whether the markup calls a field by a word too. @param {Element} field @param {string} word */
export function isCalledInMarkup(field, word) {
  return ['type', 'name', 'id', 'autocomplete'].some(
    (attribute) => wordsOf(field.getAttribute(attribute) ?? '') === wordsOf(word),
  );
}

/**
 * "Email" may mean "Email address", or "Work email" if the markup calls that field so. "Name" is not "Company name",
 * and for a checkbox "Select" is not "Select all", though a remark in brackets may follow.
 * @type {Loosely}
 */
function namesField(text, wanted, element) {
  const found = findWords(text, wanted);
  if (!found || !element) return false;
  if (isCalledInMarkup(element, wanted) || addsRemark(text, wanted)) return true;
  return LEAD_IN.test(found.before) && !KINDS.checkbox.best.test(roleOf(element));
}

/**
 * A longer name is another element's, unless it is a field's or the check is for words anywhere.
 * @param {string} kind
 * @param {NamedSearch} search
 * @returns {Loosely}
 */
function looselyFor(kind, { seen }) {
  if (kind === 'named' && seen) return findWords;
  const isField = /^(field|list|file|checkbox)$/.test(kind);
  return (text, wanted, element) => isDecorated(text, wanted) || (isField && namesField(text, wanted, element));
}

/** @param {string} wanted @param {Loosely} [loosely] @returns {Nearness} */
function nearnessTo(wanted, loosely) {
  const words = wordsOf(wanted);
  return (text, element) => {
    if (text === wanted) return SAME;
    if (!text || !words) return UNLIKE;
    if (wordsOf(text) === words) return SAME_WORDS;
    return loosely?.(text, wanted.toLowerCase(), element) || loosely?.(wordsOf(text), words, element)
      ? HAS_WORDS
      : UNLIKE;
  };
}

/**
 * Any whole name beats every loose one; among equals, the better suited wins.
 * @param {number} nearness
 * @param {number} suited 0 to 2
 */
function rankOf(nearness, suited) {
  return nearness === HAS_WORDS ? LOOSE + suited : 2 * suited + nearness;
}

/** @param {Element} element */
export function namesOf(element) {
  const labels = labelsOf(element).map((label) => ownText(label));
  const beside = FIELD_ROLES.has(roleOf(element)) ? looseLabel(element) : '';
  // A scripted list without a name goes by the caption that it shows.
  const caption = !nameOf(element) && /^(combobox|menu)$/.test(roleOf(element)) ? ownText(element) : '';
  return [
    nameOf(element) || nearText(element),
    ...labels,
    beside,
    caption,
    collapse(element.getAttribute('placeholder') ?? ''),
  ].filter(Boolean);
}

/**
 * Computing a name is slow, and most links show by their text alone that it cannot be this one.
 * @param {string} selector
 * @param {string} wanted
 */
function candidatesFor(selector, wanted) {
  const start = new RegExp([...(/\w*/.exec(wordsOf(wanted))?.[0] ?? '')].join('-?'), 'i');
  // Chrome answers each simple selector from an index, but walks the whole page for a list of them.
  const all = [...new Set(selector.split(', ').flatMap((simple) => queryAll(simple)))];
  // The selector has every element that lends a name to the link around it.
  /** @type {Set<Element>} */
  const lent = new Set(all.flatMap((each) => (each.localName === 'a' ? [] : (each.closest('a') ?? []))));
  return all.filter((each) => {
    if (each.localName !== 'a' || lent.has(each)) return true;
    const text = each.textContent ?? '';
    return (
      start.test(withoutUnseen(text)) ||
      !text.trim() ||
      each.hasAttribute('aria-label') ||
      each.hasAttribute('aria-labelledby')
    );
  });
}

/** The links that may have a name. @param {string} wanted */
export function linksLike(wanted) {
  const selector = 'a, area, [role], img, svg, slot, [aria-label], [title]';
  return distinct(candidatesFor(selector, wanted).filter((each) => roleOf(each) === 'link').map((element) => ({ element, fit: 0 })))
    .map(({ element }) => element);
}

/** @param {Element} element @param {string} kind */
function roleFor(element, kind) {
  const role = roleOf(element);
  if (element instanceof HTMLInputElement && element.type === 'file') return 'file';
  if (kind === 'list' && element.hasAttribute('aria-haspopup') && !FIELD_ROLES.has(role)) return 'popup';
  return /^(generic|img)$/.test(role) && KINDS[kind].next?.test('clickable') && isOperable(element)
    ? 'clickable'
    : role;
}

/** @param {Element} element */
function isWithinReach(element) {
  return Boolean(faceOf(element)) && !isInert(element) && !modalOver(element);
}

/** @param {string} kind @param {string} wanted @param {Nearness} nearness @returns {NamedMatch[]} */
function controlMatches(kind, wanted, nearness, among = KINDS[kind].among ?? NAMEABLE) {
  const { best, next } = KINDS[kind];
  return candidatesFor(among, wanted).flatMap((element) => {
    const role = roleFor(element, kind);
    const suited = best.test(role) ? 0 : next?.test(role) ? 1 : -1;
    if (suited < 0) return [];
    // "Copy link" may be the whole name, and not a link called Copy.
    const near = Math.min(
      UNLIKE,
      ...namesOf(element).map((name) =>
        wordsOf(name) === `${wordsOf(wanted)} ${kind === 'control' ? 'menu' : kind}` ? SAME : nearness(name, element),
      ),
    );
    // A label may end in a count that is set off from its words.
    const isCounted =
      near === UNLIKE &&
      labelsOf(element).some((label) => phrasesOf(label, false).some((each) => nearness(each) < HAS_WORDS));
    return near < UNLIKE || isCounted ? { element, fit: rankOf(Math.min(near, HAS_WORDS), suited) } : [];
  });
}

/**
 * Lists quickly the controls that a name suits best. One that is alone among them is what the name means, as long
 * as it can be reached.
 * @param {string} kind
 * @param {string} name
 */
export function controlsCalled(kind, name) {
  // No link can rival a button, and a large page has thousands.
  const among = { button: 'button, input, summary, [role]', link: 'a, [role], img, svg, slot, [aria-label], [title]' }[kind];
  return controlMatches(kind, name, nearnessTo(name),
    among).flatMap(({ element, fit }) => (fit < rankOf(SAME, 1) ? element : []));
}

/**
 * @param {string} kind
 * @param {string} wanted
 * @param {Nearness} nearness
 * @param {NamedSearch} search
 * @returns {NamedMatch[]}
 */
function elementMatches(kind, wanted, nearness, { inScope, seen }) {
  const { best, next, text } = KINDS[kind];
  const matches = controlMatches(kind, wanted, nearness).filter(({ element }) => inScope(element));
  // No text could beat such a match, and reading all of it is slow.
  if (!text || (!seen && matches.some(({ element, fit }) => fit < rankOf(SAME, 1) && isWithinReach(element))))
    return matches;
  for (const { element, fit, unseen } of (seen && text === 'any' ? textMatches : captionMatches)(
    wanted,
    nearness,
    UNLIKE,
  )) {
    const label = closest(element, (ancestor) => ancestor.localName === 'label');
    const control = closest(element, isPressable) ?? (label instanceof HTMLLabelElement ? label.control : null);
    const role = control ? roleFor(control, kind) : '';
    if (control && (best.test(role) || next?.test(role)))
      matches.push({ element: control, fit: rankOf(fit, 1), unseen: unseen && seen });
    else if (!control && closest(element, isOperable)) matches.push({ element, fit: rankOf(fit, kind === 'tab' ?
      2 : 1), unseen });
    // A click on a heading, or on a sentence that has the words, would succeed and do nothing.
    else if (text === 'any' || (text === 'whole' && fit < HAS_WORDS && !element.closest(TITLES)))
      matches.push({ element, fit: rankOf(fit, 2), unseen });
  }
  return matches;
}

/** The row, list item or card that a text belongs to. @param {Element} element */
function rowOfText(element) {
  const row = closest(element, (box) => {
    if (isPageRoot(box) || /^(row|listitem|article|treeitem|main|dialog)$/.test(roleOf(box))) return true;
    const control = box.querySelector(CONTROL_SELECTOR);
    return control && rowAround(control)?.element === box;
  });
  return row && !isPageRoot(row) && !/^(main|dialog)$/.test(roleOf(row)) ? row : null;
}

/**
 * A card without a role is a guess, so an action goes to the control that has the text, if one does.
 * @param {Element} element
 */
function pressableRow(element) {
  const [row, control] = [rowOfText(element), closest(element, isOperable)];
  const isGuess = !row || (roleOf(row) === 'generic' && !isOperable(row));
  return isGuess && control && (!row || within(row, control)) ? control : row;
}

export function openDialogs() {
  const declared = queryAll('dialog, [role=dialog], [role=alertdialog]').filter((dialog) => faceOf(dialog));
  const modal = findModal()?.dialog;
  return modal && !declared.some((dialog) => modal.contains(dialog) || dialog.contains(modal))
    ? [...declared, modal]
    : declared;
}

/**
 * @param {string} kind
 * @param {string} wanted
 * @param {Nearness} nearness
 * @param {NamedSearch} search
 * @returns {NamedMatch[]}
 */
function holderMatches(kind, wanted, nearness, { acts }) {
  /** @param {Element | null} element @param {number} near @param {number} suited */
  const match = (element, near, suited) =>
    element && !isPageRoot(element) && near < UNLIKE ? [{ element, fit: rankOf(near, suited) }] : [];
  if (kind === 'cell' || kind === 'column')
    return (kind === 'cell' ? cellsUnder : headersCalled)(wanted).flatMap((cell) => match(cell, SAME, 0));
  if (kind === 'row' || kind === 'item') {
    // A message in a list may name the record that a table's row holds.
    return captionMatches(wanted, nearness, UNLIKE).flatMap(({ element, fit }) => {
      const row = (acts ? pressableRow : rowOfText)(element);
      return match(row, fit, row && (roleOf(row) === 'row') === (kind === 'row') ? 0 : 1);
    });
  }
  if (kind === 'dialog') {
    return openDialogs().flatMap((dialog) => {
      const title = titleOfDialog(dialog);
      // Only a dialog without a title is known by its text, or a "Delete" button would name any that has one.
      // "The edit dialog" says less than a title does.
      const loosely = title && /[^a-z ]/.test(wanted) ? nearness : nearnessTo(wanted, findWords);
      const near = wanted === '*' ? SAME : loosely(title || visibleText(dialog));
      return match(dialog, near, title ? 0 : 1);
    });
  }
  const areas = queryAll(AREAS).filter((area) => !area.matches(`${CONTROL_SELECTOR}, ${TITLES}`));
  // "The file list" may be called that, or "Files".
  const withoutNoun = (/** @type {string} */ name) => name.replace(/[ _-](list|table|panel|form|section)$|s$/i, '');
  const nearnessOf = (/** @type {string} */ name) =>
    Math.min(nearness(name), nearness(withoutNoun(name)) < HAS_WORDS ? HAS_WORDS : UNLIKE);
  return [
    ...areas.flatMap((area) => match(area, nearnessOf(nameOf(area)), 0)),
    ...queryAll(`${TABLES}, ${LISTS}, form`).flatMap((list) => match(list, nearnessOf(list.getAttribute('id') ?? ''), 2)),
    ...queryAll(`${TITLES}, summary`).flatMap((title) => match(sectionUnder(title), nearness(nameOf(title)), 1)),
  ];
}

/**
 * The smallest box that holds a heading and more, unless it holds other headings of that level too.
 * @param {Element} title
 */
function sectionUnder(title) {
  const box = closest(
    title,
    (each) =>
      collapse(each.textContent ?? '') !== collapse(title.textContent ?? '') ||
      each.querySelector('input, select, textarea'),
  );
  return box && box.querySelectorAll(CSS.escape(title.localName)).length === 1 ? box : null;
}

/**
 * A field without a label goes by its column's header, or by the legend of a group in which it is alone.
 * @param {string} kind @param {string} wanted @param {Nearness} nearness
 * @returns {NamedMatch[]}
 */
function aloneUnder(kind, wanted, nearness) {
  const groups = queryAll('fieldset').filter((group) => nearness(nameOf(group)) < HAS_WORDS);
  return [...groups, ...cellsUnder(wanted)].flatMap((box) => {
    const fields = [...box.querySelectorAll(FIELDS)].filter((each) => KINDS[kind].best.test(roleFor(each, kind)));
    return fields.length === 1 ? { element: fields[0], fit: rankOf(SAME_WORDS, 1) } : [];
  });
}

/** Keeps each element once, with its best fit, in the order of the document. @param {NamedMatch[]} matches */
function distinct(matches) {
  const byElement = new Map(matches.toSorted((a, b) => b.fit - a.fit).map((match) => [match.element, match]));
  return [...byElement.values()].sort((a, b) =>
    a.element.compareDocumentPosition(b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
  );
}

/** @param {string} kind @param {string} wanted @param {Nearness} nearness @param {NamedSearch} search */
function allMatches(kind, wanted, nearness, search) {
  const all = (Object.hasOwn(KINDS, kind) ? elementMatches : holderMatches)(kind, wanted, nearness, search);
  // What is checked or looked into need not be a list to choose from.
  if (kind === 'list' && !search.acts && !all.length) all.push(...holderMatches('section', wanted, nearness, search));
  if (/^(field|list|checkbox|file)$/.test(kind) && !all.some(({ element }) => search.inScope(element)))
    all.push(...aloneUnder(kind, wanted, nearness));
  return distinct(all.filter(({ element }) => search.inScope(element)));
}

/**
 * The elements whose names have the wanted one as a part, to offer when none matches.
 * @param {string} kind
 * @param {string} wanted
 * @param {NamedSearch} search
 */
export function nearNames(kind, wanted, search) {
  return allMatches(kind, wanted, nearnessTo(wanted, findWords), search).map((match) => match.element);
}

/**
 * @param {string} kind
 * @param {string} wanted
 * @param {boolean} exact
 * @param {NamedSearch} search
 * @returns {NamedMatch[]}
 */
export function namedMatches(kind, wanted, exact, search) {
  const matches = allMatches(kind, wanted, nearnessTo(wanted, exact ? undefined : looselyFor(kind, search)), search);
  if (search.seen) return matches;
  // While the control of that very name is hidden or covered, a look-alike or a caption must not stand in for it.
  const isMeant = matches.some(({ fit }) => fit < rankOf(SAME, 2));
  return matches.filter(({ fit }) => !isMeant || fit < rankOf(SAME, 2));
}

/**
 * The button of the form that has the focus; else one that is called Submit; else, if no field has the focus, that of
 * any form.
 * @param {NamedSearch} search
 */
export function submitMatches(search) {
  const focused = focusedElement();
  const field = focused && search.inScope(focused) && FIELD_ROLES.has(roleOf(focused)) ? focused : null;
  const form = field && formOf(field);
  const buttons = queryAll('button, input').filter(
    (each) => /^(submit|image)$/.test(/** @type {HTMLInputElement} */ (each).type) && faceOf(each),
  );
  const senders = [...new Set(buttons.map(formOf))].flatMap((owner) => {
    if (owner) return !field || owner === form ? sendingButtons(owner) : [];
    return field ? [] : buttons.filter((button) => !formOf(button) && button.hasAttribute('type'));
  });
  const called = namedMatches('button', 'Submit', true, search);
  return distinct([
    ...called.map(({ element }) => ({ element, fit: form && formOf(element) === form ? 0 : 2 })),
    ...senders.map((element) => ({ element, fit: form ? 1 : 3 })),
  ]);
}
