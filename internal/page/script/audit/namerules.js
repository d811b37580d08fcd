// The rules on what must have a name.

import { declaredRole, spokenRole } from './ariarules.js';
import { closest, descendants, parentOf } from '../dom/dom.js';
import { labelsOf, nameOf } from '../tree/names.js';

/** @type {[RegExp, string][]} */
const RULES_OF_ROLES = [
  [/^(button|link|menuitem)$/, 'aria-command-name'],
  [/^(combobox|listbox|searchbox|slider|spinbutton|textbox)$/, 'aria-input-field-name'],
  [/^(checkbox|menuitemcheckbox|menuitemradio|radio|switch|option)$/, 'aria-toggle-field-name'],
  [/^progressbar$/, 'aria-progressbar-name'],
  [/^tab$/, 'aria-tab-name'],
  [/^(dialog|alertdialog)$/, 'aria-dialog-name'],
];

/** The browser makes up a name for these, which says nothing of their purpose. @param {HTMLInputElement} input */
function hasOnlyStockName(input) {
  return (
    /^(image|file)$/.test(input.type) &&
    !labelsOf(input).length &&
    !['alt', 'title', 'aria-label', 'aria-labelledby'].some((name) => input.getAttribute(name)?.trim())
  );
}

/** @param {Element} element @returns {string | undefined} */
function ruleOfName(element) {
  const [tag, role] = [element.localName, spokenRole(element)];
  if (element instanceof HTMLInputElement)
    return element.type === 'image'
      ? 'input-image-alt'
      : /^(button|submit|reset)$/.test(element.type)
        ? 'input-button-name'
        : 'label';
  if (tag === 'img')
    return element.getAttribute('alt') === '' || (!role && declaredRole(element)) ? undefined : 'image-alt';
  if (tag === 'iframe' || tag === 'frame')
    return element.getAttribute('tabindex') === '-1' || /^(none|presentation)$/.test(declaredRole(element))
      ? undefined
      : 'frame-title';
  if (tag === 'textarea') return 'label';
  if (tag === 'select') return 'select-name';
  if (tag === 'button') return 'button-name';
  if (tag === 'a' && element.hasAttribute('href')) return 'link-name';
  if (tag === 'summary' && role) return 'summary-name';
  if (role === 'heading') return 'empty-heading';
  if (!declaredRole(element)) return undefined;
  if (role === 'img') return element instanceof SVGElement ? 'svg-img-alt' : 'role-img-alt';
  // The list of a combobox, and a combobox around a field, go by the name of that field.
  if (
    role === 'listbox' &&
    (closest(parentOf(element), (outer) => spokenRole(outer) === 'combobox') || isOpenedByCombobox(element))
  )
    return undefined;
  if (
    role === 'combobox' &&
    descendants(element, 100).some((inner) => inner.matches('input:not([type]), input[type=text]'))
  )
    return undefined;
  return RULES_OF_ROLES.find(([roles]) => roles.test(role))?.[1];
}

/** @param {Element} list */
function isOpenedByCombobox(list) {
  const id = CSS.escape(list.getAttribute('id') ?? '');
  return (
    id !== '' &&
    /** @type {Document} */ (list.getRootNode()).querySelector(
      `[role=combobox]:is([aria-controls~="${id}"], [aria-owns~="${id}"])`,
    ) !== null
  );
}

/** @param {Element} element @param {import('./ariarules.js').Report} report */
export function checkName(element, report) {
  const rule = ruleOfName(element);
  if (rule && (!nameOf(element) || (element instanceof HTMLInputElement && hasOnlyStockName(element))))
    report(rule, element);
}
