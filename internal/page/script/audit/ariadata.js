// What WAI-ARIA 1.2 says of roles and attributes, as far as the audit needs it.

import { setOf } from '../dom/vocabulary.js';

export const ARIA_ROLES = setOf(
  'alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox ' +
    'comment complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid gridcell group heading ' +
    'image img insertion link list listbox listitem log main mark marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation ' +
    'none note option paragraph presentation progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox sectionfooter sectionheader ' +
    'separator slider spinbutton status strong subscript suggestion superscript switch tab table tablist tabpanel term text textbox time timer toolbar ' +
    'tooltip tree treegrid treeitem',
);

/** @param {string} values @param {string} names */
const sharing = (values, names) =>
  names.split(' ').map((name) => /** @type {[string, string]} */ ([`aria-${name}`, values]));

/** Each attribute's values: its words, or else text, ids, integer or number. */
export const ARIA_VALUES = new Map([
  ...sharing('true false', 'atomic busy disabled modal multiline multiselectable readonly required'),
  ...sharing('true false undefined', 'expanded grabbed hidden selected'),
  ...sharing('true false mixed undefined', 'checked pressed'),
  ...sharing('integer', 'colcount colindex colspan level posinset rowcount rowindex rowspan setsize'),
  ...sharing('number', 'valuemax valuemin valuenow'),
  ...sharing('ids', 'activedescendant controls details flowto owns'),
  // A label or a description that is missing is no error by itself: pages add them when there is something to say.
  ...sharing(
    'text',
    'actions braillelabel brailleroledescription colindextext describedby description dropeffect errormessage keyshortcuts label labelledby ' +
      'placeholder relevant roledescription rowindextext valuetext',
  ),
  ...sharing('inline list both none', 'autocomplete'),
  ...sharing('page step location date time true false', 'current'),
  ...sharing('true false menu listbox tree grid dialog', 'haspopup'),
  ...sharing('true false grammar spelling', 'invalid'),
  ...sharing('assertive polite off', 'live'),
  ...sharing('horizontal vertical undefined', 'orientation'),
  ...sharing('ascending descending other none', 'sort'),
]);

/** @param {Record<string, string>} lists */
const setsOf = (lists) => new Map(Object.entries(lists).map(([key, list]) => [key, setOf(list)]));

/** The attributes that only some roles may have. */
export const ROLES_WITH = setsOf({
  'aria-checked': 'checkbox menuitemcheckbox menuitemradio option radio switch treeitem',
  'aria-level': 'comment grid heading listitem row tablist treegrid treeitem',
  'aria-modal': 'alertdialog dialog',
  'aria-multiline': 'searchbox textbox',
  'aria-multiselectable': 'grid listbox tablist tree treegrid',
  'aria-pressed': 'button',
  'aria-selected': 'columnheader gridcell option row rowheader tab treeitem',
  'aria-sort': 'columnheader rowheader',
  'aria-valuenow': 'meter progressbar scrollbar separator slider spinbutton',
});

/** ARIA 1.1 let nearly every other role have aria-expanded, and screen readers still do. The empty one is no role. */
export const NEVER_EXPANDED = new Set(['', ...setOf('option radio searchbox separator slider spinbutton textbox')]);

export const REQUIRED_ATTRIBUTES = setsOf({
  checkbox: 'aria-checked',
  combobox: 'aria-expanded',
  heading: 'aria-level',
  menuitemcheckbox: 'aria-checked',
  menuitemradio: 'aria-checked',
  meter: 'aria-valuenow',
  radio: 'aria-checked',
  scrollbar: 'aria-valuenow',
  slider: 'aria-valuenow',
  switch: 'aria-checked',
});

export const REQUIRED_PARENTS = setsOf({
  cell: 'row',
  columnheader: 'row',
  gridcell: 'row',
  rowheader: 'row',
  listitem: 'list',
  option: 'listbox',
  tab: 'tablist',
  treeitem: 'tree treeitem',
  menuitem: 'menu menubar',
  menuitemcheckbox: 'menu menubar',
  menuitemradio: 'menu menubar',
  row: 'rowgroup table grid treegrid',
  rowgroup: 'table grid treegrid',
});

export const REQUIRED_CHILDREN = setsOf({
  grid: 'row rowgroup',
  table: 'row rowgroup caption',
  treegrid: 'row rowgroup',
  rowgroup: 'row',
  row: 'cell columnheader gridcell rowheader',
  list: 'listitem',
  listbox: 'option group',
  tablist: 'tab',
  tree: 'treeitem group',
  menu: 'menuitem menuitemcheckbox menuitemradio group menu separator',
  menubar: 'menuitem menuitemcheckbox menuitemradio group menu separator',
});

/** A screen reader is told nothing of what is inside these. */
export const CHILDLESS_ROLES = setOf(
  'button checkbox img menuitemcheckbox menuitemradio meter option progressbar radio scrollbar slider switch tab',
);
