// A record ties a ref to an element and to what that element stood for when it was shown.
import { closest, idOf, inheritId, within } from '../dom/dom.js';
import { memoized } from '../dom/memo.js';
import { Refusal } from '../dom/refusal.js';
import { faceOf } from '../dom/visibility.js';
import { addedSince, mutationCount, queryAll } from '../dom/watch.js';
import { describe, shownValue, titleOf } from '../tree/describe.js';
import {
  elementOfRow, hasSameName, hasSamePlace, hasSameRecord, identify, identifyAgain, keyOfIdentity, whyOther,
} from './identity.js';
import { isSameText, phrasesOfRow } from './keys.js';
import { currentRoute, dialogTitle } from './places.js';
import { rowCaption } from './rows.js';

/** @typedef {import('./identity.js').Identity} Identity */

/**
 * @typedef {object} RefRecord
 * @property {number} id
 * @property {WeakRef<Element>} element
 * @property {number} elementId
 * @property {string} tag
 * @property {Identity} identity
 * @property {import('./keys.js').RowText} [shownRow] its row as the caller last saw it
 * @property {number} seenAt the mutation count when it last held
 * @property {number} goneAt the mutation count at which its element was found to be gone, or 0
 * @property {number} action the last action at whose start it held
 * @property {string} stale why it is stale for good
 */

const MAX_RECORDS = 300000;
/** So many records are kept after their elements have gone, for an heir or a better message. */
const MAX_GONE = 500;
const GONE = 'is gone from the page';

/** @type {Map<number, RefRecord>} */
const records = new Map();
/** @type {WeakMap<Element, RefRecord>} */
const recordByElement = new WeakMap();
/** The records whose elements were on the page when last looked for. @type {Set<RefRecord>} */
const living = new Set();
let lastRecordId = 0;
let sweptAt = 0;
/** The ids of the records whose elements have gone or changed, oldest first. @type {Set<number>} */
const gone = new Set();

/** The caller's action, whose own effects on a row or a label leave refs as they are. */
let ownAction = newAction(0);

/** @param {number} serial */
function newAction(serial) {
  return { serial, running: false, edits: false, targets: /** @type {Set<Element>} */ (new Set()) };
}

/** @param {number} serial */
export function openAction(serial) {
  ownAction = newAction(serial);
}

/** @param {Element | null} target @param {boolean} edits */
export function startActing(target, edits) {
  if (target && !ownAction.running) recordOf(target);
  ownAction.running = true;
  ownAction.edits ||= edits;
  if (target) ownAction.targets.add(target);
}

export function closeAction() {
  for (const target of ownAction.targets) if (target.isConnected) recordOf(target);
  openAction(0);
}

/**
 * Tells a target that relabelled itself, and a row that the caller edited.
 * @param {RefRecord} record
 * @param {Element} element
 * @param {Identity} now
 */
function changedByOwnAction(record, element, now) {
  const was = record.identity;
  if (!ownAction.running || record.action !== ownAction.serial || !hasSamePlace(was, now)) return false;
  const row = elementOfRow(now.row?.text);
  // A click on Delete also changes a row that is used again, so only an edit excuses a lost key.
  const mayRename = ownAction.edits || was.row?.kind === 'lone';
  const isEdited = mayRename && row && [...ownAction.targets].some((target) => within(row, target));
  if (!hasSameRecord(was, now, isEdited ? [] : undefined)) return false;
  if (hasSameName(was, now) && was.near === now.near) return true;
  if (was.role !== now.role || !ownAction.targets.has(element)) return false;
  // Taking the name of another control of the same row, or of none, is not relabelling: the list has shifted.
  return ![...records.values()].some(({ identity, action }) =>
    identity !== was && action === ownAction.serial && identity.name === now.name && identity.role === now.role &&
      now.name !== was.name &&
    elementOfRow(identity.row?.text) === elementOfRow(was.row?.text));
}

/** @param {RefRecord} record */
function retire(record) {
  living.delete(record);
  gone.add(record.id);
}

/** Forgets all but the latest records of what has gone, and returns their ids for the daemon to forget too. */
export function forgetGone() {
  const forgotten = [];
  for (const id of gone) {
    if (gone.size <= MAX_GONE) break;
    gone.delete(id);
    const record = records.get(id);
    // A page may put an element back that it had taken out.
    if (record?.element.deref()?.isConnected && !record.stale) {
      living.add(record);
    } else if (record) {
      record.stale ||= GONE;
      forgotten.push(id);
      records.delete(id);
    }
  }
  return forgotten;
}

/** @param {RefRecord} record @param {Element} element */
function stillHolds(record, element) {
  const [was, now] = [record.identity, identifyAgain(element, record.identity)];
  const reason = whyOther(was, now);
  if (reason && !changedByOwnAction(record, element, now)) {
    record.stale = reason;
    retire(record);
    return false;
  }
  // The key stays that of the time when the ref was shown, so a twin that appears later does not lengthen it.
  const key = reason || !was.row ? undefined : keyOfIdentity(was);
  record.identity = { ...now, key };
  record.seenAt = mutationCount();
  if (!ownAction.running) record.action = ownAction.serial;
  return true;
}

/** Equal for the titles that may be the same. @param {{role: string, name: string}} title */
function looseTitle({ role, name }) {
  return role === 'row' ? role : `${role} ${name.replace(/\d+/g, '0')}`;
}

const byTitle = memoized((/** @type {string} */ tag) =>
  Map.groupBy(queryAll(CSS.escape(tag)), (element) => looseTitle(titleOf(element))),
);

/** The elements of the page that stand for what a record does. @param {RefRecord} record */
function twinsOf(record) {
  const namesakes = byTitle(record.tag).get(looseTitle(record.identity)) ?? [];
  return namesakes.filter((each) => faceOf(each) && !whyOther(record.identity, identify(each)));
}

/**
 * An heir came when the element went, and not in a dialog that was opened again, or in another view.
 * @param {RefRecord} record
 * @param {Element} heir
 */
function cameInItsPlace(record, heir) {
  const [was, now] = [record.identity, identify(heir)];
  if (was.route !== now.route && was.heading !== now.heading) return false;
  return addedSince(heir, record.seenAt) && !(record.goneAt && addedSince(heir, record.goneAt));
}

/** @param {RefRecord} record @param {Element} heir */
function inherit(record, heir) {
  const former = record.element.deref();
  if (former && ownAction.targets.has(former)) ownAction.targets.add(heir);
  [record.element, record.goneAt] = [new WeakRef(heir), 0];
  living.add(record);
  gone.delete(record.id);
  if (recordByElement.has(heir)) return;
  recordByElement.set(heir, record);
  inheritId(heir, record.elementId);
}

/**
 * Looks through the page for the one element that a framework made in the place of a record's.
 * @param {RefRecord} record
 */
function follow(record) {
  if (record.stale || record.element.deref()?.isConnected) return;
  const [heir, rival] = twinsOf(record);
  if (heir && !rival && cameInItsPlace(record, heir)) inherit(record, heir);
}

/**
 * Lets the elements that are about to be printed keep the numbers of those that they have replaced. They are
 * looked up by their keys, so the work is linear in what is printed and what has gone.
 * @param {Element[]} elements
 */
export function adoptRecreated(elements) {
  if (sweptAt === mutationCount()) return;
  sweptAt = mutationCount();
  const orphans = [...living].filter((record) => !record.element.deref()?.isConnected);
  /** @type {Map<string, Element[]>} */
  const index = new Map();
  for (const element of orphans.length ? elements.filter((each) => !recordByElement.has(each)) : []) {
    const now = identify(element);
    for (const phrase of ['', ...(now.row ? phrasesOfRow(now.row.text) : [])]) {
      const entry = `${looseTitle(now)}\n${phrase}`;
      if (!index.get(entry)?.push(element)) index.set(entry, [element]);
    }
  }
  const claims = Map.groupBy(orphans, (record) => {
    const title = looseTitle(record.identity);
    const alike = (index.has(`${title}\n`) && index.get(`${title}\n${keyOfIdentity(record.identity).at(-1) ?? ''}`)) ||
      [];
    const heirs = alike.length > 8 ? [] : alike.filter((each) => !whyOther(record.identity, identify(each)));
    return heirs.length === 1 && cameInItsPlace(record, heirs[0]) ? heirs[0] : null;
  });
  for (const record of orphans) record.goneAt = mutationCount();
  orphans.forEach(retire);
  for (const [heir, claimants] of claims) {
    if (heir && claimants.length === 1) inherit(claimants[0], heir);
    else if (heir) for (const record of claimants) record.stale = GONE;
  }
}

/**
 * Spares a capture the reading of rows when the DOM has not changed. An action always reads its target's.
 * @param {RefRecord | undefined} record
 */
function isUntouched(record) {
  if (!record || record.stale || record.seenAt !== mutationCount() ||
    record.identity.row?.text.values.length) return false;
  if (!ownAction.running) record.action = ownAction.serial;
  return true;
}

/** Notes that a record holds at an action's start, if the DOM is as when it was last read. @param {number} id */
export function holdsUnread(id) {
  return !ownAction.running && isUntouched(records.get(id));
}

/** @param {Element} element @param {boolean} [isShown] the caller will see its row as it is now */
export function recordOf(element, isShown = false) {
  let record = recordByElement.get(element);
  const isAsItWas = record?.identity.route === currentRoute(null) && record.identity.name === titleOf(element).name;
  if (!record || record.stale || !((isAsItWas && isUntouched(record)) || stillHolds(record, element))) {
    const identity = identify(element);
    record = {
      id: ++lastRecordId, element: new WeakRef(element), elementId: idOf(element), tag: element.localName, identity,
      shownRow: identity.row?.text, seenAt: mutationCount(), goneAt: 0, action: ownAction.serial, stale: '',
    };
    records.set(record.id, record);
    recordByElement.set(element, record);
    living.add(record);
    living.delete(/** @type {RefRecord} */ (records.get(record.id - MAX_RECORDS)));
    records.delete(record.id - MAX_RECORDS);
  }
  if (isShown) record.shownRow = record.identity.row?.text;
  return record.id;
}

/** The element that a record stands for. It refuses if that is no longer so. @param {number} id */
export function elementOf(id) {
  const record = records.get(id);
  if (record) follow(record);
  const element = record?.element.deref();
  if (record && element?.isConnected && !record.stale && stillHolds(record, element)) return element;
  if (record) record.stale ||= GONE;
  const offers = record ? twinsOf(record).slice(0, 5) : [];
  throw new Refusal('stale', record?.stale ?? GONE, {
    final: true,
    removed: !element?.isConnected,
    offers,
    hint: offers.length ? 'check that this is what you mean, and use its ref' : 'take a new snapshot',
  });
}

/** The element of a record after an action, whatever has become of it. @param {number} id */
export function lastElementOf(id) {
  const record = records.get(id);
  if (record) follow(record);
  return record?.element.deref() ?? null;
}

/**
 * Like lastElementOf, but a field that was replaced by look-alikes is judged by them, since
 * its own value went with it.
 * @param {number} id
 */
export function standInOf(id) {
  const [record, last] = [records.get(id), lastElementOf(id)];
  if (!record || last?.isConnected) return last;
  const fresh = twinsOf(record).filter((twin) => addedSince(twin, record.seenAt));
  return fresh.find((twin) => last && shownValue(twin) === shownValue(last)) ?? fresh[0] ?? last;
}

/** Tells whether an element is still in the row that it was shown in. @param {Element} element */
export function keepsRow(element) {
  const was = recordByElement.get(element)?.identity;
  return !was || hasSameRecord(was, identifyAgain(element, was));
}

/** The record of the innermost element that holds two others. @param {{first: number, last: number}} args */
export function enclose({ first, last }) {
  const inner = elementOf(last);
  const holder = closest(elementOf(first), (ancestor) => within(ancestor, inner));
  return holder ? recordOf(holder) : 0;
}

/**
 * Describes an element with a ref. It has its row if that has changed since the caller saw it.
 * @param {Element} element
 * @param {boolean} [withRow] others look like it
 */
export function offer(element, withRow = false) {
  const record = recordOf(element);
  const { shownRow, identity } = /** @type {RefRecord} */ (records.get(record));
  const hasChanged = shownRow && identity.row &&
    !isSameText({ ...shownRow, values: [] }, { ...identity.row.text, values: [] });
  const row = withRow ? rowCaption(element) || dialogTitle(element) : hasChanged && rowCaption(element);
  return { ...describe(element), operable: true, record, row: row || undefined };
}
