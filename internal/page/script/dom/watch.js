// What has happened to the document over time: shadow roots, former passwords, added elements.

import { LIVE_REGIONS, PASSWORD_NAME } from './guesses.js';
import { rememberRoot, shadowOf } from './bridge.js';
import { closest, collapse, shorten } from './dom.js';
import { styleOf } from './memo.js';

const MAX_MESSAGES = 4;
const MAX_TOUCHED = 2000;
const MAX_PICTURES = 20;
const DRAWING_ATTRIBUTE = /^(src|srcset|poster|href|d|points)$/;
const MAX_PASSWORD_KEYS = 100;
const MAX_POSSIBLE_HOSTS = 200;

/** @type {Set<WeakRef<ShadowRoot>>} */
const shadowRoots = new Set();
/** @type {WeakSet<ShadowRoot>} */
const knownRoots = new WeakSet();
/** @type {WeakSet<Node>} */
const formerPasswords = new WeakSet();
/**
 * The names of password fields, since a page may reveal one by putting a text field in its place.
 * @type {Set<string>}
 */
const passwordKeys = new Set();
/** @type {WeakMap<Node, number>} */
const addedAt = new WeakMap();
/** @type {Map<Element, 'added' | 'changed'> | null} */
let touched = null;
/** Each message, and the region that showed it. @type {Map<string, HTMLElement>} */
const messages = new Map();
/** @type {Set<Element>} */
const pictures = new Set();
/** The markup of the picture that an element has lost. @type {WeakMap<Node, string>} */
let replaced = new WeakMap();
let mutations = 0;
let watchingChanges = false;

const TYPE_CHANGES = { subtree: true, attributeFilter: ['type'], attributeOldValue: true };
const ALL_CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };

/** @param {MutationRecord[]} records */
function noteTypeChanges(records) {
  for (const record of records) if (record.oldValue?.toLowerCase() === 'password') formerPasswords.add(record.target);
}

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  if (records.length) mutations++;
  for (const record of records) {
    for (const node of record.addedNodes) {
      addedAt.set(node, mutations);
      touch(node, node instanceof Element ? 'added' : 'changed');
    }
    if (touched) notePictures(record);
    if (record.type === 'characterData') touch(record.target, 'changed');
    if (record.type === 'attributes') touch(record.target, record.attributeName === 'hidden' ? 'added' : 'changed');
  }
}

/** @param {Node} node @param {'added' | 'changed'} how */
function touch(node, how) {
  const element = node instanceof Element ? node : node.parentElement;
  if (element && touched && how === (node === element ? 'added' : 'changed')) noteMessage(element);
  if (element && touched && touched.size < MAX_TOUCHED && touched.get(element) !== 'added') touched.set(element, how);
}

/** @param {MutationRecord} record */
function notePictures({ target, attributeName, addedNodes, removedNodes }) {
  /** @param {NodeList} nodes */
  const pictureAmong = (nodes) => (/^(img|svg)$/i.test(nodes[0]?.nodeName) ? /** @type {Element} */ (nodes[0]) : null);
  if (pictures.size >= MAX_PICTURES) return;
  const [added, removed] = [pictureAmong(addedNodes), pictureAmong(removedNodes)];
  if (removed && !replaced.has(target) && removed.childElementCount < 20) replaced.set(target, removed.outerHTML);
  if (added) pictures.add(added);
  if (target instanceof Element && DRAWING_ATTRIBUTE.test(attributeName ?? '') && !target.matches('a, iframe, link'))
    pictures.add(target.closest('svg') ?? target);
}

/** The pictures that have changed since startTouches, but for those that were only drawn anew. */
export function picturesChanged() {
  return [...pictures].filter((each) =>
    each.isConnected && (each.childElementCount >= 20 || replaced.get(each.parentNode ?? each) !== each.outerHTML));
}

/** @param {Element} element */
function noteMessage(element) {
  if (messages.size >= MAX_MESSAGES) return;
  const region =
    element.closest(LIVE_REGIONS) ?? (element.childElementCount < 4 ? element.querySelector(LIVE_REGIONS) : null);
  if (region instanceof HTMLElement && region.checkVisibility())
    messages.set(messageOf(region), region);
}

/** @param {HTMLElement} region */
function messageOf(region) {
  return shorten(collapse(region.innerText), 200);
}

/** The messages that were shown since startTouches, and can be seen no longer. */
export function messagesShown() {
  const isSeen = (/** @type {HTMLElement} */ region) => region.checkVisibility() && region.offsetWidth > 2;
  return [...messages].flatMap(([text, region]) =>
    (text && !(isSeen(region) && messageOf(region) === text) ? text : []));
}

const typeObserver = new MutationObserver(noteTypeChanges);
const changeObserver = new MutationObserver(noteChanges);

/** Starts with the document, since a password may be revealed before reins first looks. */
export function watchPasswords() {
  typeObserver.observe(document, TYPE_CHANGES);
}

/** Brings the records up to date. The first call starts them, which spares the parser that work. */
export function catchUp() {
  noteTypeChanges(typeObserver.takeRecords());
  noteChanges(changeObserver.takeRecords());
  if (!watchingChanges) for (const root of allRoots()) changeObserver.observe(root, ALL_CHANGES);
  watchingChanges = true;
}

/** @param {ShadowRoot} root */
export function watchRoot(root) {
  if (knownRoots.has(root)) return;
  knownRoots.add(root);
  rememberRoot(root);
  shadowRoots.add(new WeakRef(root));
  typeObserver.observe(root, TYPE_CHANGES);
  if (watchingChanges) changeObserver.observe(root, ALL_CHANGES);
  staticResults.clear();
}

/** @returns {(Document | ShadowRoot)[]} */
export function allRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const reference of shadowRoots) {
    const root = reference.deref();
    if (!root) shadowRoots.delete(reference);
    else if (root.isConnected) roots.push(root);
  }
  return roots;
}

let scannedAt = -1;

/** Finds the roots that the parser made, which the hook does not see. */
export function scanForRoots(again = false) {
  if (scannedAt === mutations || (scannedAt >= 0 && !again)) return;
  scannedAt = mutations;
  const roots = allRoots();
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const inner = /** @type {Element} */ (walker.currentNode).shadowRoot;
      if (inner && !knownRoots.has(inner)) {
        watchRoot(inner);
        roots.push(inner);
      }
    }
  }
}

/**
 * Elements that may have a closed root from their markup, which only the browser can tell.
 * Null means that the parser has not finished, and false that there is none, which leaves the engine no object to
 * release.
 */
export function possibleHosts() {
  if (document.readyState === 'loading') return null;
  // Only HTML has such markup. Chrome's JSON viewer has a root of the browser's own, and asking about it crashes the
  // tab.
  if (document.contentType !== 'text/html') return false;
  const candidates = queryAll(':not(:defined), div:empty, section:empty, article:empty').slice(
    0,
    10 * MAX_POSSIBLE_HOSTS,
  );
  const hosts = candidates.filter((element) => !shadowOf(element)).slice(0, MAX_POSSIBLE_HOSTS);
  return hosts.length > 0 && hosts;
}

/** @param {string} selector */
export function queryAll(selector) {
  return allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** @type {Map<string, {count: number, found: WeakRef<Element>[]}>} */
const staticResults = new Map();

/**
 * queryAll for a selector of tags and attributes alone, whose result lasts until the DOM changes.
 * @param {string} selector
 */
export function queryStatic(selector) {
  let known = staticResults.get(selector);
  if (known?.count !== mutations)
    staticResults.set(
      selector,
      (known = { count: mutations, found: queryAll(selector).map((element) => new WeakRef(element)) }),
    );
  return known.found.flatMap((reference) => reference.deref() ?? []);
}

/** Tells whether a field is or was a password, or has taken the place of one. @param {Element} element */
export function isPassword(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  const key = element.name || element.id;
  if (
    element.type === 'password' ||
    (element.type === 'text' && (passwordKeys.has(key) || looksLikePassword(element)))
  ) {
    formerPasswords.add(element);
    if (key && passwordKeys.size < MAX_PASSWORD_KEYS) passwordKeys.add(key);
  }
  return formerPasswords.has(element);
}

/** Has a field treated as a password from now on. @param {HTMLInputElement} field */
export function markPassword(field) {
  formerPasswords.add(field);
}

/**
 * Pages also put autocomplete=new-password on ordinary fields, to turn autofill off.
 * @param {HTMLInputElement} field
 */
function looksLikePassword(field) {
  if (/disc|circle|square/.test(styleOf(field).getPropertyValue('-webkit-text-security'))) return true;
  return (
    field.autocomplete.includes('current-password') ||
    (field.autocomplete.includes('new-password') && PASSWORD_NAME.test(field.name + field.id))
  );
}

/** A count that grows whenever the DOM changes. */
export function mutationCount() {
  return mutations;
}

/** @param {Element} element @param {number} count */
export function addedSince(element, count) {
  return closest(element, (ancestor) => (addedAt.get(ancestor) ?? 0) > count) !== null;
}

export function startTouches() {
  touched = new Map();
  messages.clear();
  pictures.clear();
  replaced = new WeakMap();
}

/** The elements that have changed since startTouches. @returns {Map<Element, 'added' | 'changed'>} */
export function touches() {
  return touched ?? new Map();
}
