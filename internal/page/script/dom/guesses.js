// Every guess that rests on an English word or on a class name. The names are common ones, and no library's own.
// A guess may label an element or refuse an action. It never chooses what to press.

/** What pages call the title of a dialog that has no heading. */
export const TITLE_CLASSES = '.header, .title, [class$=-title]';

/** Where pages put a message that comes and goes. */
export const LIVE_REGIONS = '[role=status], [role=alert], [aria-live=polite], [aria-live=assertive], .toast';

/** Text beyond one of these is no label of the field before it. */
export const DIVIDERS = 'hr, [role=separator], .divider';

/** The name of a button that sends a form. Whole names only: "Add a row" and "Continue shopping" send nothing. */
export const SENDING_NAME =
  /^(save( changes)?|submit|send|create|ok|apply|confirm|update|search|sign (in|up)|log ?in)$/i;

/** The name of the button of a sign-in form. */
export const SIGN_IN_BUTTON = /^((sign|log) ?(in|on)|next|continue|submit|verify|confirm)\W*$/i;

/** The name or id of a field that holds a password, though its type is text. */
export const PASSWORD_NAME = /pass|pwd/i;

/** What may stand before a field's name in its label, as in "Enter your email" and "Username or email". */
export const LEAD_IN = /^\P{L}*$|^(PLEASE )?((ENTER|TYPE|CHOOSE|SELECT) )?((YOUR|THE|AN?) )?$|( OR|\/) ?$/u;

const STATES = ['disabled', 'mixed', 'checked', 'selected', 'active'];
const STATE_CLASS = /(?:^|\s|(?<!\b(?:not|un|no|non))[-_])(disabled|indeterminate|checked|selected|active)(?=\s|$)/g;

/**
 * The state that an element's classes give it, as "selected", "is-active" and "tree-checkbox-checked" do.
 * @param {string} classes
 * @param {RegExp} [among] the states to look for
 */
export function stateOfClasses(classes, among = /./) {
  const named = [...classes.matchAll(STATE_CLASS)].map(([, word]) => (word === 'indeterminate' ? 'mixed' : word));
  return STATES.find((state) => named.includes(state) && among.test(state)) ?? '';
}

/** The state that the name of a tick box's picture gives it. @param {string} icon */
export function stateOfIcon(icon) {
  if (/un-?(check|tick)ed|(check|tick)[-_]?box[-_]?(off|empty|blank|outline[-_]?blank)/i.test(icon)) return 'unchecked';
  return /(check|tick)ed|(check|tick)[-_]?box[-_]?on/i.test(icon) ? 'checked' : '';
}

/** Tells a prompt that shows how to write a value, as "MM/DD/YYYY" and "name@example.com" do. @param {string} text */
export function isFormatHint(text) {
  return /[\d@]|(\p{L})\1[^\p{L} ](\p{L})\2|[_#]{2}|:\/\//u.test(text);
}

/** Tells the classes of a tick box that has no role. @param {string} classes */
export function namesTickBox(classes) {
  return /(^|[\s_-])(checkbox|tickbox)(\s|$)/i.test(classes);
}

/** Tells the classes or the id of a field's prompt. @param {string} names */
export function namesPlaceholder(names) {
  return /placeholder/i.test(names);
}

/** Tells the classes or the name of the part by which an item is dragged. @param {string} names */
export function namesGrip(names) {
  return /(^|[\s_-])(handle|grip|drag)(\s|$)/i.test(names);
}

/**
 * What an icon shows, from classes such as "icon-trash", "fa-trash" and "ui-icon-trash".
 * @param {string} classes
 */
export function iconOfClasses(classes) {
  const style = 'solid|regular|light|fw|lg|sm|button|only|root|left|right|wrapper';
  const pattern = `(?:^|\\s)(?:[a-z-]*icon|fa|bi|mdi|lucide|pi|ti)-(?!(?:${style})\\b)([a-z][a-z0-9-]{1,30}|x)\\b`;
  return new RegExp(pattern).exec(classes)?.[1] ?? '';
}

/** The order that a column's classes give it, as "sorted ascending" and "sort-desc" do. @param {string} classes */
export function orderOfClasses(classes) {
  const order = /(?:^|[\s_-])(asc|desc)(?:ending)?(?=\s|$)/.exec(classes)?.[1];
  return order && /sort|ending/.test(classes) ? `${order}ending` : '';
}

/** Tells the picture on a button that opens a menu. @param {string} icon */
export function namesOpener(icon) {
  return /^((caret|chevron|angle|arrow)[-_]?(down|drop)|bars$|menu$|ellipsis|more|dots)/i.test(icon);
}
