// An element as a report names it: for a command, and for a stylesheet.

import { describe } from '../tree/describe.js';
import { isPageRoot } from '../dom/visibility.js';
import { offer } from '../refs/records.js';
import { selectorOf } from '../dom/selector.js';

/** @param {Element | null | undefined} element */
export function located(element, withRef = true) {
  if (!element) return undefined;
  const node = withRef ? offer(element) : describe(element);
  // The first words of a page do not name it.
  return {
    node: isPageRoot(element) && node.role === 'generic' ? { ...node, role: 'document', name: '' } : node,
    selector: selectorOf(element),
  };
}
