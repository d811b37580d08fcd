import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hasKey, isOtherRecord, isSameText, keyOf, phrasesOfRow } from '../refs/keys.js';

/** A row from its cells, written as "a / b". */
const row = (cells, ...values) => ({ parts: cells.split(' / '), values });

/** The first of some rows, among the others. */
const inList = ([own, ...others], firstNumber = '') =>
  ({ text: row(own), others: others.map((each) => row(each)), firstNumber });

/** Reports whether the first row of a list stands for another record after the list has changed. */
function isStale(before, after, how) {
  const was = inList(before);
  return isOtherRecord(was, inList(after), keyOf(was.text, was.others, false), how);
}

test('names come before field values, and those before prices, counts and ages', () => {
  assert.deepEqual(phrasesOfRow(row('€9.50 / 3 items / Sencha / updated 5 min ago', 'gift', '')),
    ['Sencha', 'gift', '€9.50', '3 items', 'updated 5 min ago']);
});

test('a text is cut at separators and around amounts', () => {
  for (const [text, want] of [
    ['Ada, admin (invited)', ['Ada', 'admin', 'invited']],
    ['Sencha $1,200.50 each', ['Sencha', 'each', '$1,200.50']],
    ['Invoice 101 - paid · paid', ['Invoice 101', 'paid']],
    ['e-mail at 10:30', ['e-mail at 10:30']],
    ['', []],
  ]) assert.deepEqual(phrasesOfRow(row(text)), want);
});

test('a key matches whole phrases only', () => {
  assert.ok(hasKey(row('Invoice 10 / paid'), ['paid', 'Invoice 10']));
  assert.ok(!hasKey(row('Invoice 101 / paid'), ['paid', 'Invoice 10']));
});

for (const [name, rows, isNumbered, want] of [
  ['the name, not the price', ['$5.00 / Invoice 101', '$7.00 / Invoice 102'], false, ['Invoice 101']],
  ['without what all rows share', ['Order / Ada', 'Order / Bob'], false, ['Ada']],
  ['two phrases if one is not enough', ['Ada / admin', 'Ada / guest', 'Bob / admin'], false, ['Ada', 'admin']],
  ['without a phrase that a later one makes needless', ['Ada / Rome', 'Ada / Oslo', 'Bob / Bern'], false, ['Rome']],
  ['the leading text of a lone row', ['Ada / admin'], false, ['Ada']],
  ['not the row number', ['1 / Ada', '2 / Bob'], true, ['Ada']],
  ['the row number if nothing else differs', ['1 / Ada', '2 / Ada'], true, ['1']],
]) {
  test(`a key is ${name}`, () => {
    const { text, others } = inList(rows);
    assert.deepEqual(keyOf(text, others, isNumbered), want);
  });
}

test('rows with the same text differ by their field values', () => {
  assert.ok(isSameText(row('Ada', '1'), row('Ada', '1')));
  assert.ok(!isSameText(row('Ada', '1'), row('Ada', '2')));
});

for (const [name, before, after, want] of [
  ['its price changes', ['Ada / $5', 'Bob / $6'], ['Ada / $7', 'Bob / $6'], false],
  ['only its neighbours change', ['Ada', 'Bob', 'Cy'], ['Ada', 'Di', 'Ed'], false],
  ['a twin appears', ['Ada / new', 'Bob / new'], ['Ada / paid', 'Ada / draft / copy', 'Bob / new'], false],
  ['its key is gone', ['Ada / $5', 'Bob / $6'], ['Cy / $5', 'Bob / $6'], true],
  ['its text has moved to another row', ['Ada / new', 'Bob / new'], ['Ada / paid', 'Ada / new'], true],
  ['it and most of its list change', ['Ada / Rome', 'Bob', 'Cy'], ['Ada / Oslo', 'Di', 'Ed'], true],
]) {
  test(`a row ${want ? 'is another' : 'stays the same'} record when ${name}`, () => {
    assert.equal(isStale(before, after), want);
  });
}

test('a key in which only a clock has ticked still holds', () => {
  const [before, after] = [['Call 0:05', 'Memo'], ['Call 0:06', 'Memo']];
  assert.ok(isStale(before, after));
  assert.ok(!isStale(before, after, { isLater: (was, is) => was === 'Call 0:05' && is === 'Call 0:06' }));
});

test('numbers that no longer start from the same one were ids', () => {
  const was = inList(['1 / Ada', '2 / Bob'], '1');
  assert.ok(!isOtherRecord(was, inList(['2 / Ada', '1 / Bob'], '1'), ['Ada']));
  assert.ok(isOtherRecord(was, inList(['11 / Ada', '12 / Bob'], '11'), ['Ada']));
});
