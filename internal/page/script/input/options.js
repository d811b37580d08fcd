// Choosing from a list that a page builds itself, with or without roles.
import { requireEnabled } from './aim.js';
import { casingOf, drawnIn } from '../tree/casing.js';
import { isOperable } from '../tree/clickable.js';
import { checkedState, isDisabled, shownValue, titleOf } from '../tree/describe.js';
import { closest, collapse, descendants, focusedElement, parentOf, within } from '../dom/dom.js';
import { stateOfClasses } from '../dom/guesses.js';
import { bestOptions, noSuchOption } from './labels.js';
import { findWords, fold } from '../dom/matching.js';
import { forgetMemos, styleOf } from '../dom/memo.js';
import { ownText } from '../tree/names.js';
import { dialogAround } from '../refs/places.js';
import { floats, namedPopups, popupsOf } from './popups.js';
import { elementOf, lastElementOf, offer } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { roleOf } from '../tree/roles.js';
import { nextFrame, settle } from './settle.js';
import { faceOf } from '../dom/visibility.js';
import { queryAll } from '../dom/watch.js';

const OPTIONS = '[role=option], [role^=menuitem], [role=treeitem], [role=radio], input[type=radio]';
const LISTS = '[role=listbox], [role=menu], [role=tree], [role=radiogroup], [role=grid], [role=group], ul';
const MAX_POPUP_PARTS = 3000;

/** The options that were on show before the list was opened, which belong to other lists. @type {WeakSet<Element>} */
let foreign = new WeakSet();
/** The options that were on show at the last choice. Those of a submenu are not among them. @type {WeakSet<Element>} */
let earlier = new WeakSet();
let textAtStart = '';

/** @param {Element} element */
const isShown = (element) => faceOf(element) !== null;

/** @param {Element[]} holders @param {string} selector */
function shownIn(holders, selector) {
  return [...new Set(holders.flatMap((holder) => [...holder.querySelectorAll(selector)]))].filter(isShown);
}

/** Without roles, each text in a popup is an option, with the boxes that hold nothing else. @param {Element} popup */
function plainOptions(popup) {
  const hasText = (/** @type {Element} */ each) =>
    [...each.childNodes].some((node) => node instanceof Text && node.data.trim());
  const blocks = descendants(popup, MAX_POPUP_PARTS).filter((each) => hasText(each) && isShown(each))
    .map((holder) => closest(holder, (each) => styleOf(each).display !== 'inline' || each.localName === 'a') ?? holder);
  return blocks.map((block) => {
    let option = block;
    for (let outer; (outer = parentOf(option)) && outer !== popup && within(popup, outer); option = outer) {
      const isTaller = outer.clientHeight > 2 * block.getBoundingClientRect().height + 10;
      if (option.hasAttribute('aria-selected') || isTaller || outer.textContent?.trim() !== block.textContent?.trim()) break;
    }
    return option;
  });
}

/** All that a control offers at the moment. @param {Element | null} control @returns {Element[]} */
function optionsOf(control) {
  const [named, popups] = control ? [[control, ...namedPopups(control)], popupsOf(control)] : [[], []];
  const own = [...new Set([...shownIn(named, OPTIONS),
    ...shownIn(popups, OPTIONS).filter((each) => !foreign.has(each))])];
  if (own.length) return own;
  const rows = shownIn(named, '[role=row]:has([role=gridcell]), [role=grid] tr:has(td)');
  const plain = rows.length ? rows : popups.filter((popup) => floats(popup) ||
    named.includes(popup)).flatMap(plainOptions);
  return plain.length ? [...new Set(plain)] : queryAll(OPTIONS).filter((each) => !foreign.has(each) && isShown(each));
}

/** A list that is part of the page is never opened or closed. @param {Element} control */
function isStanding(control) {
  return /^(listbox|radiogroup|tree)$/.test(roleOf(control)) && !control.hasAttribute('aria-expanded');
}

/** @param {Element | null} control */
function isOpen(control) {
  if (!control?.isConnected) return false;
  if (control.hasAttribute('aria-expanded')) return control.ariaExpanded === 'true';
  return optionsOf(control).length > 0;
}

/** @param {{record: number}} args */
export function beginChoice({ record }) {
  const control = elementOf(record);
  const open = control.ariaExpanded === 'true' || shownIn([control, ...namedPopups(control)], OPTIONS).length > 0;
  foreign = new WeakSet(control.ariaExpanded === 'true' ? [] : queryAll(OPTIONS).filter(isShown));
  earlier = new WeakSet();
  textAtStart = control instanceof HTMLInputElement ? control.value : '';
  return { open, text: textAtStart };
}

/** @param {{record: number}} args */
export function listState({ record }) {
  const [control, focused] = [lastElementOf(record), focusedElement()];
  if (!control || isStanding(control)) return { open: control !== null, standing: true };
  return {
    open: isOpen(control),
    hasFocus: popupsOf(control).some((popup) => within(popup, focused)),
    inDialog: dialogAround(control) !== null,
  };
}

export function blurFocused() {
  /** @type {HTMLElement | null} */ (focusedElement())?.blur();
}

/** @param {Element} option */
function labelsOfOption(option) {
  // An option may hold a description after its label.
  const firstLine = collapse(option instanceof HTMLElement ? option.innerText.trim().split(/[\n\t]/)[0] : '');
  const firstCell = collapse(option.querySelector('[role=gridcell], td')?.textContent ?? '');
  return [titleOf(option).name, firstCell || firstLine, ownText(option)];
}

/** @param {Element} option */
function labelOf(option) {
  const [name, firstLine] = labelsOfOption(option);
  return /[\p{L}\p{N}]/u.test(firstLine) ? firstLine : name;
}

/** @param {Element} option */
function isMarked(option) {
  return (
    option.matches('[aria-selected=true], [aria-checked=true], :checked, :has(input:checked)') ||
    stateOfClasses(option.getAttribute('class') ?? '', /checked/) !== ''
  );
}

/** In a list of one choice, aria-selected may only mark the highlight. @param {Element} option */
function isOneOfSeveral(option) {
  return option.closest('[aria-multiselectable=true]') !== null || option.matches('[role=menuitemcheckbox]') ||
    option.querySelector('input[type=checkbox]') !== null;
}

/** @param {Element} option */
function isTicked(option) {
  const isSure = isOneOfSeveral(option) || !option.hasAttribute('aria-selected') || option.hasAttribute('aria-checked');
  return isSure && isMarked(option);
}

/** The texts in which a control shows what is chosen: its own, or chips beside it. @param {Element} control */
function textsShown(control) {
  const own = control instanceof HTMLInputElement ? [] : [shownValue(control), ownText(control)];
  if (casingOf(control)) return drawnIn(control).choices;
  const isOwnBox = (/** @type {Element | null | undefined} */ box) =>
    box && box !== document.body && box.querySelectorAll('[role=combobox], select').length <= 1;
  const box = [control.parentElement?.parentElement, control.parentElement].find(isOwnBox);
  const beside = (box ? descendants(box, 500) : [])
    .filter((each) => !each.closest(`${OPTIONS}, label`) && each.checkVisibility())
    .filter((each) => !namedPopups(control).some((popup) => within(popup, each)))
    .flatMap((each) => [...each.childNodes].flatMap((node) => (node instanceof Text ? collapse(node.data) : [])));
  return [...own, ...beside].filter(Boolean);
}

/** @param {Element} option */
function listOf(option) {
  return option.parentElement?.closest(LISTS) ?? option.parentElement;
}

/** @param {Element | null} control @param {string} wanted */
function matchesIn(control, wanted) {
  const options = optionsOf(control);
  const deeper = bestOptions(options.filter((option) => !earlier.has(option)), wanted, labelsOfOption);
  return { options, found: deeper.length ? deeper : bestOptions(options, wanted, labelsOfOption) };
}

/** @param {{record: number, wanted: string}} args */
export function findOption({ record, wanted }) {
  const control = lastElementOf(record);
  const { options, found } = matchesIn(control, wanted);
  // Some lists take what is chosen out of their options.
  const chip = !found.length && control && drawnIn(control).choices.find((text) => fold(text) === fold(wanted));
  if (chip) return { label: chip, chosen: true };
  if (!found.length) throw noSuchOption(wanted, options.map(labelOf));
  const enabled = found.filter((option) => !isDisabled(option));
  const [option] = enabled;
  if (enabled.length > 1) {
    const offers = enabled.slice(0, 8);
    throw new Refusal('ambiguous', 'has several options called', { quote: wanted, final: true, hint: 'click one', offers });
  }
  if (!option) throw new Refusal('disabled', 'has disabled its option', { quote: wanted, final: true, hint: 'choose another' });
  earlier = new WeakSet(options);
  const label = labelOf(option);
  const isChip = control instanceof HTMLInputElement &&
    (casingOf(control) ? drawnIn(control).choices.includes(label) :
      isMarked(option) && textsShown(control).some((text) => findWords(text, label)));
  const leadsOn = option.matches('[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded]');
  return {
    node: offer(option),
    label,
    // Some lists take a second click on their one choice as taking it back.
    chosen: isTicked(option) || isChip || (textAtStart === label && (isMarked(option) || control?.matches('[readonly]'))),
    command: !leadsOn && (roleOf(option) === 'menuitem' ||
      (!option.matches(OPTIONS) && /^(button|link)$/.test(roleOf(control ?? option)))),
    // Like a native list of several, unless the control has a field, which adds chips.
    replaces: option.closest('[role=listbox][aria-multiselectable=true]') !== null && control?.localName !== 'input',
    toggle: option.matches('[role=treeitem]:not([aria-expanded=true])') ? toggleOf(option) : null,
  };
}

/** The arrow that opens a tree's node, since a click on its name would choose it. @param {Element} node */
function toggleOf(node) {
  const arrow = descendants(node, 40).slice(1).sort((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x)
    .find((part) => !part.textContent?.trim() && isOperable(part) && checkedState(part) === null && isShown(part));
  return arrow || node.ariaExpanded === 'false' ? offer(arrow ?? node) : null;
}

/**
 * The labels of the options that a click has opened in a further list.
 * @param {{record: number, option: number}} args
 */
export function furtherOptions({ record, option }) {
  const chosen = lastElementOf(option);
  if (!chosen?.isConnected || !isShown(chosen)) return [];
  const isDeeper = (/** @type {Element} */ each) => chosen.ariaExpanded === 'true' || listOf(each) !== listOf(chosen);
  return optionsOf(lastElementOf(record)).filter((each) => !earlier.has(each) &&
    isDeeper(each)).slice(0, 20).map(labelOf);
}

/** The first option that is ticked and should not be. @param {{record: number, kept: string[] | null}} args */
export function surplusOption({ record, kept }) {
  const surplus = optionsOf(lastElementOf(record)).find((option) =>
    isOneOfSeveral(option) && isMarked(option) && !isDisabled(option) && !kept?.includes(labelOf(option)));
  return surplus ? offer(surplus) : null;
}

/**
 * Scrolls through a list that draws only the options in view.
 * @param {{record: number, wanted: string, capMs: number}} args
 */
export async function scrollToOption({ record, wanted, capMs }) {
  const [control, end] = [lastElementOf(record), performance.now() + capMs];
  const options = optionsOf(control);
  const pane = closest(options.at(-1) ?? null, (each) =>
    each.scrollHeight > each.clientHeight + 20 && styleOf(each).overflowY !== 'visible');
  const drawn = options.reduce((sum, option) => sum + option.getBoundingClientRect().height, 0);
  if (!pane || !control || (pane !== control && within(pane, control)) || drawn > 0.9 * pane.scrollHeight) return;
  for (let top = 0; top < pane.scrollHeight && performance.now() < end; top += Math.max(0.8 * drawn,
    pane.clientHeight)) {
    pane.scrollTo({ top, behavior: 'instant' });
    await nextFrame();
    await settle({ capMs: 0 });
    forgetMemos();
    if (matchesIn(control, wanted).found.length) return;
  }
}

/** The field in which an open list is searched, if it has one. @param {{record: number}} args */
export function searchField({ record }) {
  const [control, focused] = [lastElementOf(record), focusedElement()];
  if (!control || !(focused instanceof HTMLInputElement) || !focused.matches(':read-write:not([aria-readonly=true])'))
    return null;
  const lists = [...popupsOf(control), ...namedPopups(control).flatMap((list) => list.parentElement ?? [])];
  const belongs = within(control, focused) || focused.hasAttribute('aria-controls') ||
    lists.some((list) => list !== document.body && within(list, focused));
  if (belongs) requireEnabled(focused);
  return belongs ? offer(focused) : null;
}

/**
 * Tells which labels a control does not show as chosen, and all that it does show.
 * @param {{record: number, labels: string[] | null}} args
 */
export function choiceShown({ record, labels }) {
  const control = lastElementOf(record);
  if (!control?.isConnected || !faceOf(control)) return { missing: [], all: '' };
  const counts = isStanding(control) ? isMarked : isTicked;
  const marked = isStanding(control) || isOpen(control) ? optionsOf(control).filter(counts).map(labelOf) : [];
  // While the list is open, the text in a field is only the search.
  const value = control instanceof HTMLInputElement && !isOpen(control) ? control.value : '';
  const texts = isStanding(control) ? [] : [value, ...textsShown(control)].filter(Boolean);
  /** @param {string} label */
  const isAbbreviated = (label) =>
    texts.length > 0 && texts[0].length >= 3 && findWords(label, texts[0].replace(/…$/, ''))?.before === '';
  const missing = (labels ?? []).filter((label) =>
    !marked.includes(label) && !texts.some((text) => findWords(text, label)) && !isAbbreviated(label));
  const own = isStanding(control) ? marked.join(', ') : drawnIn(control).choices.join(', ') || shownValue(control);
  return { missing, all: own };
}

/** Tells how a field with suggestions stands after text was typed into it. @param {{record: number}} args */
export function suggestionState({ record }) {
  const control = lastElementOf(record);
  foreign = new WeakSet(queryAll(OPTIONS).filter((each) => !control ||
    !popupsOf(control).some((popup) => within(popup, each))));
  [earlier, textAtStart] = [new WeakSet(), ''];
  const offered = optionsOf(control).filter((option) => option.matches(`${OPTIONS}, [role=row]`) ||
    isOperable(closest(option, isOperable) ?? option));
  return { offers: offered.length > 0, hasChips: control !== null && drawnIn(control).choices.length > 0 };
}
