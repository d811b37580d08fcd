// Which option a caller means by a label.
import { collapse, shorten } from '../dom/dom.js';
import { fitOf } from '../targets/query.js';
import { Refusal } from '../dom/refusal.js';

export const MAX_CHOICES = 20;

/**
 * A label beats a value, and an exact label one in another case.
 * @template {Element} T
 * @param {T[]} options @param {string} wanted @param {(option: T) => string[]} textsOf
 */
export function bestOptions(options, wanted, textsOf) {
  const label = collapse(wanted);
  /** @type {((option: T) => boolean)[]} */
  const tests = [
    (option) => textsOf(option)[0] === label,
    (option) => textsOf(option).some((each) => fitOf(each, label, false) <= 1),
    (option) => (option.getAttribute('value') ?? option.getAttribute('data-value')) === wanted,
  ];
  return tests.map((test) => options.filter(test)).find((found) => found.length) ?? [];
}

/** @param {string} wanted @param {string[]} labels */
export function noSuchOption(wanted, labels) {
  const similar = labels.filter((label) => label.toLowerCase().includes(wanted.toLowerCase()));
  const choices = [...new Set(similar.length ? similar : labels)]
    .slice(0, MAX_CHOICES)
    .map((label) => shorten(label, 80));
  return new Refusal('not_found', 'has no option', {
    quote: wanted,
    choices,
    hint: choices.length ? 'its options include' : 'click it to see what it offers',
  });
}
