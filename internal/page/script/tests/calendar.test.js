import assert from 'node:assert/strict';
import { test } from 'node:test';
import { asRanges } from '../tree/calendar.js';

test('consecutive numbers are written as ranges', () => {
  for (const [numbers, want] of [
    [[], ''],
    [[7], '7'],
    [[1, 3, 5], '1, 3, 5'],
    [[1, 2, 3, 9], '1-3, 9'],
    [[1, 6, 7, 30, 31], '1, 6-7, 30-31'],
  ]) assert.equal(asRanges(numbers), want);
});
