// A record ties a ref to an element and to what that element stood for when it was shown.

import { describe, shownValue, titleOf } from '../tree/describe.js';
import { closest, idOf, inheritId, within } from '../dom/dom.js';
import {
  currentRoute,
  identify,
  identifyAnew,
  identityKey,
  isSame,
  sameName,
  samePlace,
  sameRow,
  sameRowAfterAction,
} from './identity.js';
import { memoized } from '../dom/memo.js';
import { faceOf } from '../dom/visibility.js';
import { Refusal } from '../dom/refusal.js';
import { newCards, rowAround, rowCaption } from './rows.js';
import { addedSince, mutationCount, queryAll } from '../dom/watch.js';

/**
 * @typedef {object} RefRecord
 * @property {number} id
 * @property {WeakRef<Element>} element
 * @property {number} elementId
 * @property {string} tag
 * @property {import('./identity.js').Identity} identity
 * @property {number} seenAt the mutation count when it last held
 * @property {number} action the last action at whose start it held
 * @property {string} stale why it is stale for good
 */

const MAX_RECORDS = 300000;
const GONE = 'is gone from the page';

/** @type {Map<number, RefRecord>} */
const records = new Map();
/** @type {WeakMap<Element, RefRecord>} */
const recordByElement = new WeakMap();
/** The records that are not stale. @type {Set<RefRecord>} */
const living = new Set();
let lastRecordId = 0;
let sweptAt = 0;

/** The caller's action, whose own effects on a row or a label leave refs as they are. */
let ownAction = newAction(0);

/** @param {number} serial */
function newAction(serial) {
  return {
    serial,
    running: false,
    edits: false,
    targets: /** @type {Set<Element>} */ (new Set()),
    retired: /** @type {RefRecord[]} */ ([]),
  };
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

/** @param {RefRecord} record @param {Element} element @param {import('./identity.js').Identity} now */
function changedByOwnAction(record, element, now) {
  const was = record.identity;
  if (!ownAction.running || record.action !== ownAction.serial || !samePlace(was, now)) return false;
  const row = rowAround(element)?.element;
  const edited = ownAction.edits && [...ownAction.targets].some((target) => row && within(row, target));
  if (!sameRowAfterAction(was, now, edited)) return false;
  if (sameName(was, now)) return was.near === now.near || ownAction.targets.has(element);
  if (was.role !== now.role || !ownAction.targets.has(element)) return false;
  // Taking the name of another control is not relabelling: the list has shifted.
  return ![...living, ...ownAction.retired].some(
    (other) => other !== record && other.identity.name === now.name && sameRow(other.identity, now),
  );
}

/** @param {RefRecord} record @param {Element} element */
function stillHolds(record, element) {
  const [was, now] = [record.identity, identify(element)];
  if (!isSame(was, now)) {
    if (!changedByOwnAction(record, element, now)) {
      const reason = !sameName(was, now)
        ? 'now has another name'
        : !sameRow(was, now)
          ? 'is now in a row with other text'
          : 'is now part of another view';
      retire(record, reason);
      return false;
    }
    record.identity = now;
  }
  record.seenAt = mutationCount();
  if (!ownAction.running) record.action = ownAction.serial;
  return true;
}

/** @param {RefRecord} record @param {string} reason */
function retire(record, reason) {
  record.stale = reason;
  living.delete(record);
  if (ownAction.running) ownAction.retired.push(record);
}

const byRoleAndName = memoized((/** @type {string} */ tag) =>
  Map.groupBy(queryAll(CSS.escape(tag)), (element) => looseTitle(titleOf(element))),
);

/** @param {{role: string, name: string}} title */
function looseTitle({ role, name }) {
  return `${role} ${name.replace(/\d+/g, '0')}`;
}

/** @param {RefRecord} record */
function namesakesOf(record) {
  return byRoleAndName(record.tag).get(looseTitle(record.identity)) ?? [];
}

const byIdentity = memoized((/** @type {Element[]} */ namesakes) =>
  Map.groupBy(
    namesakes.filter((element) => faceOf(element)),
    (element) => identityKey(identify(element)),
  ),
);

/** @param {RefRecord} record */
function twinsOf(record) {
  return (byIdentity(namesakesOf(record)).get(identityKey(record.identity)) ?? []).filter((twin) =>
    isSame(record.identity, identify(twin)),
  );
}

/** The row that the caller's own action changed may have been drawn anew as well. @param {RefRecord} record */
function heirsOf(record) {
  const twins = twinsOf(record);
  if (twins.length || !ownAction.running || record.action !== ownAction.serial) return twins;
  const lead = record.identity.row?.[0]?.slice(0, 3);
  return namesakesOf(record).filter(
    (other) =>
      lead &&
      identify(other).row?.[0]?.startsWith(lead) &&
      faceOf(other) &&
      changedByOwnAction(record, other, identify(other)),
  );
}

/** Moves each record whose element was re-created to the new one, and retires those whose element is gone. */
export function followRecreated() {
  if (sweptAt === mutationCount()) return;
  sweptAt = mutationCount();
  const orphans = [...living].filter((record) => !record.element.deref()?.isConnected);
  for (const claimants of Map.groupBy(orphans, (record) => identityKey(record.identity)).values()) {
    for (const record of claimants) {
      const [heir, rival] = claimants.length === 1 ? heirsOf(record) : [];
      if (!heir || rival || recordByElement.has(heir) || !addedSince(heir, record.seenAt)) {
        retire(record, GONE);
        continue;
      }
      const former = record.element.deref();
      if (former && ownAction.targets.has(former)) ownAction.targets.add(heir);
      record.element = new WeakRef(heir);
      recordByElement.set(heir, record);
      inheritId(heir, record.elementId);
    }
  }
}

/**
 * Spares a snapshot the reading of rows when the DOM has not changed. An action always reads them.
 * @param {RefRecord} record
 * @param {Element} element
 */
function isUntouched(record, element) {
  const { name, values, route } = record.identity;
  if (record.seenAt !== mutationCount() || values || route !== currentRoute(null) || name !== titleOf(element).name)
    return false;
  if (!ownAction.running) record.action = ownAction.serial;
  return true;
}

/** Notes that a record holds at an action's start, if the DOM is as when it was last read. @param {number} id */
export function holdsUnread(id) {
  const record = records.get(id);
  if (!record || record.stale || record.seenAt !== mutationCount() || record.identity.values || ownAction.running)
    return false;
  record.action = ownAction.serial;
  return true;
}

const newRecords = memoized(() => /** @type {RefRecord[]} */ ([]));

/**
 * A card may show only by its last control. Those before it, which were recorded a moment
 * ago, are in that card too, and would otherwise seem to have moved into it.
 * @param {RefRecord} latest
 */
function joinNewCards(latest) {
  const earlier = newRecords(null);
  for (const card of newCards(null).splice(0)) {
    for (let i = earlier.length - 1, element; (element = earlier[i]?.element.deref()) && within(card, element); i--) {
      Object.assign(earlier[i].identity, identifyAnew(element));
    }
  }
  earlier.push(latest);
}

/** @param {Element} element */
export function recordOf(element) {
  const known = recordByElement.get(element);
  if (known && !known.stale && (isUntouched(known, element) || stillHolds(known, element))) return known.id;
  /** @type {RefRecord} */
  const record = {
    id: ++lastRecordId,
    element: new WeakRef(element),
    elementId: idOf(element),
    tag: element.localName,
    identity: identify(element),
    seenAt: mutationCount(),
    action: ownAction.serial,
    stale: '',
  };
  records.set(record.id, record);
  recordByElement.set(element, record);
  living.add(record);
  joinNewCards(record);
  const oldest = records.get(record.id - MAX_RECORDS);
  if (oldest) {
    retire(oldest, GONE);
    records.delete(oldest.id);
  }
  return record.id;
}

/** The element that a record stands for. It refuses if that is no longer so. @param {number} id */
export function elementOf(id) {
  const record = records.get(id);
  if (record && !record.element.deref()?.isConnected) followRecreated();
  const element = record?.element.deref();
  if (record && element?.isConnected && !record.stale && stillHolds(record, element)) return element;
  const twins = record ? twinsOf(record) : [];
  const heirs = element?.isConnected ? [element] : record ? namesakesOf(record).filter((other) => faceOf(other)) : [];
  const offers = (twins.length ? twins : heirs).slice(0, 5);
  throw new Refusal('stale', record?.stale || GONE, {
    final: true,
    removed: !element?.isConnected,
    offers,
    hint: offers.length ? 'check that this is what you mean, and use its ref' : 'take a new snapshot',
  });
}

/** The element of a record after an action, whatever has become of it. @param {number} id */
export function lastElementOf(id) {
  followRecreated();
  return records.get(id)?.element.deref() ?? null;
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
  const record = recordByElement.get(element);
  return (
    !record ||
    sameRow(record.identity, identify(element)) ||
    changedByOwnAction(record, element, identify(element)) ||
    sameRowAfterAction(record.identity, identify(element), true)
  );
}

/** The record of the innermost element that holds two others. @param {{first: number, last: number}} args */
export function enclose({ first, last }) {
  const inner = elementOf(last);
  const holder = closest(elementOf(first), (ancestor) => within(ancestor, inner));
  return holder ? recordOf(holder) : 0;
}

/** Describes an element with a ref, and with its row where others look like it. @param {Element} element */
export function offer(element, withRow = false) {
  return {
    ...describe(element),
    operable: true,
    record: recordOf(element),
    row: withRow ? rowCaption(element) || undefined : undefined,
  };
}
