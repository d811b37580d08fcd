import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isSameButLater } from '../refs/clock.js';

for (const [was, is, seconds, want, language = 'en'] of [
  ['Resend in 30s', 'Resend in 27s', 3, true],
  ['Resend in 30s', 'Resend in 10s', 3, false],
  ['Resend in 1:00', 'Resend in 0:58', 2, true],
  ['Ends in 1:00:00', 'Ends in 0:59:59', 1, true],
  ['Book 10:00', 'Book 10:30', 2, false],
  // A minute may turn over at any moment, but a day or an hour is more likely to name another thing.
  ['Edited 2 minutes ago', 'Edited 3 minutes ago', 1, true],
  ['Edited 59 seconds ago', 'Edited 1 minute ago', 1, true],
  ['Rent for 2 days', 'Rent for 3 days', 5, false],
  ['Rent for 1 hour', 'Rent for 2 hours', 5, false],
  // A bare time is a slot in a calendar.
  ['10:00', '10:01', 60, false],
  ['10:00', '10:00', 0, true],
  ['Delete 2 files', 'Delete 3 files', 60, false],
  ['Invoice 101', 'Invoice 102', 60, false],
  ['Call 0:05 Ada', 'Call 0:06 Bob', 1, false],
  ['Wait 5s', 'Wait 5s or 6s', 1, false],
  ['vor 5 Sekunden', 'vor 7 Sekunden', 2, true, 'de-AT'],
  ['vor 5 Sekunden', 'vor 7 Sekunden', 2, false, 'en'],
  ['Noch 5 seconds', 'Noch 4 seconds', 1, true, 'de'],
  ['Wait 5s', 'Wait 4s', 1, true, ''],
  ['Wait 5s', 'Wait 4s', 1, true, '{{lang}}'],
]) {
  test(`"${was}" to "${is}" in ${seconds} s is ${want ? 'a' : 'no'} tick (${language})`, () => {
    assert.equal(isSameButLater(was, is, { seconds, language }), want);
  });
}
