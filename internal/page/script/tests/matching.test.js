import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addsRemark, findWords, fold, isDecorated, isWordCharacter, withoutUnseen } from '../dom/matching.js';

test('folding ignores case, Unicode form and invisible characters', () => {
  assert.equal(fold('Cafe\u0301 stra\u00adße\u202e'), fold('CAFÉ STRASSE'));
  assert.notEqual(fold('cafe'), fold('café'));
});

test('a direction override stays in shown text, so that a reply can escape it', () => {
  assert.equal(withoutUnseen('a\u200bb\u202ec'), 'ab\u202ec');
});

test('scripts without spaces have no word characters', () => {
  assert.deepEqual(['é', '7', '_', '保', '-', undefined].map(isWordCharacter), [true, true, true, false, false, false]);
});

for (const [text, words, want] of [
  ['Now published!', 'Published', true],
  ['Unpublished', 'Published', false],
  ['Unpublished, published', 'published', true],
  ['non-refundable', 'refundable', false],
  ['120.00', '20.00', false],
  ['1,200', '200', false],
  ['20.50', '20', false],
  ['It costs 20.', '20', true],
  ['Balance: -$5', '$5', false],
  ['Balance: -5', '5', false],
  ['pages 3-5', '5', true],
  ['Total:5', 'Total: 5', true],
  ['Sign\n  in', ' sign in ', true],
  ['Signin', 'Sign in', false],
  ['変更を保存しました', '保存', true],
  ['a (b+c)?', '(b+c)?', true],
  ['abc', 'a.c', false],
  ['anything', ' ', false],
]) {
  test(`${JSON.stringify(words)} is ${want ? '' : 'not '}in ${JSON.stringify(text)}`, () => {
    assert.equal(findWords(text, words) !== null, want);
  });
}

test('a match comes with the folded text around it', () => {
  assert.deepEqual(findWords('Add a tea now', 'tea'), { before: 'ADD A ', after: ' NOW' });
});

test('an icon, a count or a price decorates a name, and a word or a number changes it', () => {
  for (const name of ['+ Add', 'Add (3)', 'Add €9.50', 'Add 9,50 €', 'Add…', 'Add: *']) {
    assert.ok(isDecorated(name, 'Add'), name);
  }
  for (const name of ['Add all', 'Add 2', 'Add #2', 'Re add', 'Address', 'Add (admin)']) {
    assert.ok(!isDecorated(name, 'Add'), name);
  }
});

test('a remark is in brackets, and ends the label', () => {
  assert.ok(addsRemark('Backup (takes a while).', 'backup'));
  for (const label of ['Backup', 'Full backup (slow)', 'Backup (slow) now']) {
    assert.ok(!addsRemark(label, 'backup'), label);
  }
});
