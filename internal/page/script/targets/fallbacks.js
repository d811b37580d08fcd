// Proposes weak locators, for a recording of an element that no name means alone.
import { collapse, elementsIn, isHuge } from '../dom/dom.js';
import { phrasesOf, visibleText } from '../dom/text.js';
import { elementOf } from '../refs/records.js';
import { roleOf } from '../tree/roles.js';
import { isLasting, scopesFor, uniqueSelector } from './locators.js';

const KIND_OF_ROLE = /** @type {Record<string, string>} */ ({
  button: 'button', link: 'link', checkbox: 'checkbox', radio: 'checkbox', switch: 'checkbox', combobox: 'dropdown',
  listbox: 'dropdown', textbox: 'field', searchbox: 'field', spinbutton: 'field', slider: 'field', img: 'image',
});

/** A selector by position, from the nearest ancestor with a lasting id. @param {Element} element @returns {string} */
function pathTo(element) {
  const parent = element.parentElement;
  const own = uniqueSelector(element)?.name;
  if (own || !parent || element.localName === 'body') return own ?? CSS.escape(element.localName);
  const like = elementsIn(parent).filter((each) => each.localName === element.localName);
  return `${pathTo(parent)}>${CSS.escape(element.localName)}${like.length > 1 ? `:nth-of-type(${like.indexOf(element) +
    1})` : ''}`;
}

/**
 * The ways to find an element that no name of its own means alone: by a part of its text, its row, its neighbour or
 * its place.
 * @param {{record: number}} args
 */
export function proposeFallbacks({ record }) {
  const element = elementOf(record);
  const byPath = { target: { kind: 'css', name: pathTo(element) }, weak: true };
  if (isHuge()) return [byPath];
  const scopes = scopesFor(element);
  const parts = /^(listitem|row|article|treeitem)$/.test(roleOf(element)) ?
    phrasesOf(element, true).filter(isLasting) : [];
  const any = KIND_OF_ROLE[roleOf(element)] && { kind: 'any', name: KIND_OF_ROLE[roleOf(element)] };
  const neighbours = [element.previousElementSibling, element.nextElementSibling, element.parentElement]
    .map((each) => (each && (each.textContent?.length ?? 0) < 200 ? collapse(visibleText(each)) : ''))
    .filter((text) => isLasting(text) && text.length < 60);
  return [
    ...parts.slice(0, 3).map((name) => ({ target: { kind: roleOf(element) === 'row' ? 'row' : 'item', name } })),
    ...(any ? scopes.filter(Boolean).slice(0, 4).map((scope) => ({ target: any, scope, weak: true })) : []),
    ...(any ? neighbours.map((name) => ({ target: { ...any, outer: { kind: 'beside', name } }, weak: true })) : []),
    byPath,
  ];
}
