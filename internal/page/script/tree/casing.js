// A drop-down is a small field inside a box that people press, which also draws the choice or a prompt.
import { collapse, descendants, parentOf } from '../dom/dom.js';
import { namesPlaceholder } from '../dom/guesses.js';
import { memoized, styleOf } from '../dom/memo.js';

const MAX_CLIMB = 5;
const MAX_PARTS = 300;
const OTHER_PARTS = ':is(input, select):not([tabindex="-1"]), textarea, label, h1, h2, h3, h4, p, [role=combobox]';
const NO_CHOICE = 'label, legend, svg, select, [role=listbox], [role=menu], [role=option], [aria-live], [role=log]';

/** @param {Element} field */
export function isDropDownInput(field) {
  const opensList = '[aria-haspopup=listbox], [aria-haspopup=menu], [aria-haspopup=tree]';
  return field.localName === 'input' && field.matches(`[role=combobox], [readonly]:is(${opensList})`);
}

/** @param {Element} box */
function isFramed(box) {
  const style = styleOf(box);
  return parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== 'none' || style.outlineStyle !== 'none';
}

/** @param {Element} element */
function hasArea(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 2 && height > 2 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** The framed box around a drop-down's input, which holds no other field and no label. */
export const casingOf = memoized((/** @type {Element} */ field) => {
  if (!isDropDownInput(field)) return null;
  const isWide = (/** @type {Element | null} */ each) => (each?.getBoundingClientRect().width ?? 0) > 40;
  if (isFramed(field) && hasArea(field) && isWide(field) && isWide(parentOf(field))) return null;
  // Some draw the frame with another element, and show the box by its cursor alone.
  let typable = null;
  for (let box = parentOf(field), climbed = 0; box && climbed < MAX_CLIMB; box = parentOf(box), climbed++) {
    if (box === document.body || box.getBoundingClientRect().height > 200) break;
    if ([...box.querySelectorAll(OTHER_PARTS)].some((other) => other !== field && hasArea(other))) break;
    if (isFramed(box)) return box;
    if (styleOf(box).cursor === 'text') typable = box;
  }
  return typable;
});

/** @param {Element} box @param {Element} field @returns {{text: string, holder: Element}[]} */
function textsIn(box, field) {
  const name = [field.ariaLabel, ...[.../** @type {HTMLInputElement} */ (field).labels ?? []].map((label) =>
    collapse(label.textContent ?? ''))];
  return descendants(box, MAX_PARTS).flatMap((holder) => {
    const text = collapse([...holder.childNodes].map((node) => (node instanceof Text ? node.data : '')).join(''));
    const isChoice = /[\p{L}\p{N}]/u.test(text) && !name.includes(text) && !box.contains(holder.closest(NO_CHOICE));
    return isChoice && hasArea(holder) ? [{ text, holder }] : [];
  });
}

/** What a drop-down draws in its casing, or else behind its field. */
export const drawnIn = memoized((/** @type {Element} */ field) => {
  const [casing, outer] = [casingOf(field), field.parentElement?.parentElement];
  if (!isDropDownInput(field) || !outer) {
    return { choices: [], prompt: '' };
  }
  const own = field.getBoundingClientRect();
  const texts = casing ? textsIn(casing, field) : textsIn(outer, field).filter(({ holder }) => {
    const box = holder.getBoundingClientRect();
    const middle = box.top + box.height / 2;
    const isLevel = middle > own.top && middle < own.bottom && box.left < own.right && box.right > own.left;
    return isLevel && !holder.contains(field) && !holder.closest('button, a');
  });
  /** @param {{holder: Element}} drawn */
  const isPrompt = ({ holder }) => [holder, holder.parentElement].some((each) =>
    each && !each.contains(field) && namesPlaceholder(`${each.id} ${each.getAttribute('class')}`) && isFaint(holder));
  return {
    choices: texts.filter((each) => !isPrompt(each)).map(({ text }) => text),
    prompt: texts.find(isPrompt)?.text ?? '',
  };
});

/** Some widgets draw the choice in the prompt's own element, and tell them apart by colour. @param {Element} text */
function isFaint(text) {
  const [red, green, blue, alpha = 1] = (styleOf(text).color.match(/[\d.]+/g) ?? []).map(Number);
  const lightness = (red + green + blue) / 3;
  return alpha < 0.7 || (lightness > 105 && lightness < 205);
}
