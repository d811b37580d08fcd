// Choosing from a native list.

import { collapse } from '../dom/dom.js';
import { announceChange } from './fields.js';
import { MAX_CHOICES, bestOptions, noSuchOption } from './labels.js';
import { elementOf } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';

/** @param {{record: number, values: string[], apply: boolean}} args */
export function chooseNative({ record, values, apply }) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(record));
  if (values.length > 1 && !select.multiple)
    throw new Refusal('rejected', 'takes only one option', { final: true, hint: 'name one' });
  const options = [...select.options].filter((option) => !option.hidden || option.selected);
  const chosen = values.filter((wanted) => wanted || !select.multiple).map((wanted) => {
    const found = bestOptions(options, wanted, (option) => [collapse(option.label)]);
    if (!found.length)
      throw noSuchOption(
        wanted,
        options.map((option) => collapse(option.label)),
      );
    const enabled = found.filter((option) => !option.matches(':disabled'));
    if (!enabled.length)
      throw new Refusal('disabled', 'has disabled its option', { quote: wanted, hint: 'choose another' });
    if (new Set(enabled.map((option) => option.value)).size > 1) {
      throw new Refusal('ambiguous', 'has several options called', {
        quote: wanted,
        final: true,
        hint: 'choose by value',
        choices: enabled.slice(0, MAX_CHOICES).map((option) => option.value),
      });
    }
    return enabled[0];
  });
  if (apply) {
    select.focus({ preventScroll: true });
    if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
    else chosen[0].selected = true;
    announceChange(select);
  }
  return [...select.options]
    .filter((option) => chosen.includes(option))
    .map((option) => collapse(option.label))
    .join(', ');
}
