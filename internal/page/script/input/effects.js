// What an action can change that no line of a snapshot shows: pictures, and the selected text.
import { isOperable } from '../tree/clickable.js';
import { describe } from '../tree/describe.js';
import { closest, collapse, focusedElement, shorten } from '../dom/dom.js';
import { nameOf } from '../tree/names.js';
import { isVisible } from '../dom/visibility.js';
import { isPassword, picturesChanged } from '../dom/watch.js';

const MAX_PICTURES = 3;

/** @type {{text: string, focused: WeakRef<Element> | null}} */
let before = { text: '', focused: null };

export function selectedText() {
  const focused = focusedElement();
  return focused && isPassword(focused) ? '' : collapse(String(getSelection() ?? '').slice(0, 2000));
}

export function startEffects() {
  const focused = focusedElement();
  before = { text: selectedText(), focused: focused && new WeakRef(focused) };
}

export function effectsSeen() {
  const [text, focused] = [selectedText(), focusedElement()];
  // A field selects all that it holds as Tab arrives, which is no news beside the focus.
  const isByFocus = focused?.localName === 'input' && focused !== before.focused?.deref();
  const owners = picturesChanged().filter(isVisible).map((picture) => closest(picture, isOperable) ?? picture);
  return {
    selected: text !== before.text && !isByFocus ? shorten(text, 200) : '',
    pictures: [...new Set(owners)].slice(0, MAX_PICTURES).map((owner) =>
      ({ ...describe(owner), ...(!isOperable(owner) && { role: 'img', name: nameOf(owner) }) })),
  };
}
