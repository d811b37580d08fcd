// A short CSS selector by which a developer can find an element in the source.

import { elementsIn } from './dom.js';
import { queryAll } from './watch.js';

const MAX_SELECTOR_STEPS = 12;

/** What elements of one kind have in common. @param {Element} element */
export function tagAndClasses(element) {
  const classes = [...element.classList].filter((name) => /^[a-z][\w-]{0,30}$/i.test(name)).slice(0, 3);
  return [CSS.escape(element.localName), ...classes].join('.');
}

/** Inside a shadow root it starts from that root. @param {Element} element */
export function selectorOf(element) {
  let selector = '';
  for (let step = element, count = 0; count < MAX_SELECTOR_STEPS; count++) {
    const id = step.getAttribute('id');
    let own = id && id.length <= 60 ? `#${CSS.escape(id)}` : tagAndClasses(step);
    const siblings = elementsIn(step.parentNode);
    if (siblings.some((other) => other !== step && other.matches(own)))
      own += `:nth-child(${siblings.indexOf(step) + 1})`;
    selector = selector ? `${own} > ${selector}` : own;
    // A position means little without the parent that it is in.
    if (!step.parentElement || (!/^[\w-]+:nth/.test(own) && queryAll(selector).length === 1)) break;
    step = step.parentElement;
  }
  return selector;
}
