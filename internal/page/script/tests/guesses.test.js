import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as guesses from '../dom/guesses.js';

for (const [name, cases] of Object.entries({
  stateOfClasses: {
    'tab is-active': 'active', 'tree-checkbox-checked': 'checked', 'box--indeterminate': 'mixed',
    'selected disabled': 'disabled', 'not-selected': '', 'un_checked': '', 'inactive': '', 'selected-items': '',
  },
  stateOfIcon: {
    'checked.svg': 'checked', 'checkbox_on': 'checked', 'unchecked.svg': 'unchecked', 'un-ticked': 'unchecked',
    'check_box_outline_blank': 'unchecked', 'checkout': '',
  },
  iconOfClasses: {
    'fa fa-solid fa-trash': 'trash', 'ui-icon-arrow-up': 'arrow-up', 'bi bi-x': 'x', 'icon-button': '', 'sofa-bed': '',
  },
  isFormatHint: {
    'MM/DD/YYYY': true, 'ТТ.ММ': true, 'name@example.com': true, '__-__': true, 'https://': true, 'Full address': false,
  },
  namesTickBox: { 'todo-checkbox done': true, 'checkbox-group': false },
  namesPlaceholder: { 'select__Placeholder': true, 'place': false },
  namesGrip: { 'row drag-handle': true, 'draggable': false, 'handle-bar': false },
})) {
  test(name, () => {
    for (const [given, want] of Object.entries(cases)) assert.equal(guesses[name](given), want, given);
  });
}

test('stateOfClasses looks only among the given states', () => {
  assert.equal(guesses.stateOfClasses('disabled selected', /selected/), 'selected');
});

for (const [name, matches, others] of [
  ['SENDING_NAME', ['Save changes', 'LOG IN', 'Sign up'], ['Save as draft', 'Add a row', 'Continue shopping']],
  ['SIGN_IN_BUTTON', ['Sign in', 'Logon', 'Next →'], ['Sign up', 'Continue with Google']],
  ['LEAD_IN', ['', '* ', 'PLEASE ENTER YOUR ', 'USERNAME OR ', 'PHONE/'], ['CONFIRM ', 'BILLING ', 'VENDOR ']],
]) {
  test(name, () => {
    for (const text of matches) assert.match(text, guesses[name]);
    for (const text of others) assert.doesNotMatch(text, guesses[name]);
  });
}
