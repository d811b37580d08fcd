// Finds elements by their kind alone, as "the table" or "the checkbox" does.
import { closest, elementsIn } from '../dom/dom.js';
import { LIVE_REGIONS } from '../dom/guesses.js';
import { styleOf } from '../dom/memo.js';
import { visibleText } from '../dom/text.js';
import { isVisible } from '../dom/visibility.js';
import { isPassword, queryAll } from '../dom/watch.js';
import { nameOf } from '../tree/names.js';
import { roleOf } from '../tree/roles.js';
import { LISTS, TABLES, bodyRowsOf } from './tables.js';

/** @typedef {import('./query.js').Match} Match */

const ASIDE = 'nav, aside, search, body > header, body > footer, [role=navigation], [role=complementary]';
const CONTROLS = 'a, button, input, select, textarea, summary, [contenteditable], [role]';

/** @param {string} selector @param {RegExp} roles */
const withRole = (selector, roles) => queryAll(selector).filter((each) => roles.test(roleOf(each)));

/** The outermost boxes that the markup calls by a word. @param {string[]} words */
function calledInMarkup(...words) {
  const selector = words.flatMap((word) => [`[id*="${word}" i]`, `[class*="${word}" i]`]).join();
  // A page's own box often has a class such as "with-sidebar".
  const boxes = queryAll(selector).filter((box) => !box.matches('html, body, main') && !box.querySelector('main, h1'));
  return boxes.filter((box) => !boxes.some((outer) => outer !== box && outer.contains(box)));
}

/** The rows of a table, the options of a select or the items of a list. @param {Element} box */
export function itemsOf(box) {
  if (box.matches(TABLES)) return bodyRowsOf(box);
  if (box instanceof HTMLSelectElement) return [...box.options].filter((option) => !option.hidden);
  const items = [...box.querySelectorAll('li, [role=listitem], [role=option], [role=treeitem], [role^=menuitem]')];
  return (items.length ? items.filter((item) => item.parentElement?.closest(LISTS) === box) : elementsIn(box))
    .filter((item) => isVisible(item));
}

/** @param {Element} field */
function isSearchField(field) {
  return roleOf(field) === 'searchbox' || Boolean(field.closest('search, [role=search]')) ||
    /^(search|filter)\b/i.test(nameOf(field) || (field.getAttribute('placeholder') ?? ''));
}

/** The last text field before the password in its form. */
function usernameFields() {
  const fields = withRole('input', /^(textbox|combobox)$/).filter((each) => isVisible(each));
  return fields.filter((each, at) => !isPassword(each) && fields[at + 1] && isPassword(fields[at + 1]) &&
    each.closest('form') === fields[at + 1].closest('form'));
}

const TICKED = ':checked, [aria-checked=true]';
const boxes = () => withRole(CONTROLS, /^checkbox$/);
/** @param {string[]} words */
const messages = (...words) =>
  calledInMarkup(...words).filter((each) => !each.matches('a, button, input') && visibleText(each).trim());
const tables = () => withRole(TABLES, /^(table|grid|treegrid)$/);
const lists = () => queryAll(LISTS).filter((list) => !list.matches('select') && !list.parentElement?.closest(LISTS));
/** @param {Element} box */
const floats = (box) => /^(absolute|fixed)$/.test(styleOf(box).position);

/** Each kind's elements, in tiers from the surest. @type {Record<string, () => Element[][]>} */
const KINDS = {
  button: () => [withRole(CONTROLS, /^button$/)],
  link: () => [withRole(CONTROLS, /^link$/)],
  checkbox: () => [withRole(CONTROLS, /^(checkbox|switch|radio)$/)],
  ticked: () => [boxes().filter((each) => each.matches(TICKED))],
  unticked: () => [boxes().filter((each) => !each.matches(TICKED))],
  'select-all': () => [boxes().filter((each) => each.closest('thead, th:not([scope=row]), [role=columnheader]'))],
  canvas: () => [queryAll('canvas, svg').filter((each) => Math.min(each.clientWidth, each.clientHeight) > 200)],
  error: () => [messages('error', 'danger', 'invalid-feedback')],
  success: () => [messages('success')],
  field: () => [withRole(CONTROLS, /^(textbox|searchbox|spinbutton|combobox|slider)$/)],
  dropdown: () => [withRole(CONTROLS, /^(combobox|listbox)$/)],
  option: () => [withRole('option, [role]', /^(option|menuitem.*)$/)],
  tab: () => [queryAll('[role=tab]')],
  image: () => [queryAll('img, [role=img]')],
  heading: () => [queryAll('h1'), queryAll('h2, h3, h4, h5, h6, [role=heading]')],
  table: () => [tables()],
  row: () => [tables().flatMap(bodyRowsOf), lists().flatMap(itemsOf)],
  item: () => [[...lists().flatMap(itemsOf), ...queryAll('article')]],
  list: () => [[...tables(), ...lists().filter((list) => itemsOf(list).length > 1)], lists()],
  form: () => [queryAll('form, [role=form]')],
  menu: () => [queryAll('[role=menu]'), lists().filter(floats)],
  sidebar: () => [queryAll('aside, [role=complementary]'), calledInMarkup('sidebar')],
  header: () => [withRole('header, [role]', /^banner$/), queryAll('header, #header')],
  footer: () => [withRole('footer, [role]', /^contentinfo$/), queryAll('footer, #footer')],
  navigation: () => [queryAll('nav, [role=navigation]')],
  toolbar: () => [queryAll('[role=toolbar]'), calledInMarkup('toolbar')],
  status: () => [calledInMarkup('statusbar', 'status-bar'), queryAll('[role=status]')],
  toast: () => [queryAll(LIVE_REGIONS).filter((each) => visibleText(each).trim())],
  search: () => [withRole('input, [role]', /^(textbox|searchbox|combobox)$/).filter(isSearchField)],
  username: () => [usernameFields()],
  password: () => [queryAll('input').filter((each) => isPassword(each))],
  cancel: () => [/^cancel$/i, /^(close( \w+)?|dismiss|[×✕✖x])$/i].map((name) =>
    withRole(CONTROLS, /^(button|link)$/).filter((each) => name.test(nameOf(each)))),
};

/** @param {string} kind @returns {Match[]} */
export function anyMatches(kind) {
  const isContent = /^(table|row|item|list|search)$/.test(kind);
  /** @type {Map<Element, number>} */
  const fits = new Map();
  KINDS[kind]().forEach((tier, rank) => {
    for (const element of tier) {
      // "The table" is the page's own, and not one in its navigation.
      const isAside = isContent && closest(element, (box) => box.matches(ASIDE) &&
        (kind !== 'search' || box.localName !== 'search'));
      if (!fits.has(element)) fits.set(element, rank + (isAside ? 2 : 0));
    }
  });
  return [...fits].map(([element, fit]) => ({ element, fit }));
}
