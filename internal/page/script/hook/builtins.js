// A page may declare its own Request or Set, so every built-in is taken here, before the page runs. The linter
// allows this folder no global but `window`.
export const {
  Animation, AnimationTimeline, Blob, BroadcastChannel, CustomEvent, Date, Element, ElementInternals, Event,
    EventSource,
  EventTarget, FileReader, FocusEvent, Function, HTMLElement, IDBDatabase, IDBFactory, IntersectionObserver, Map, Math,
  MessagePort, Number, Performance, Promise, Proxy, Reflect, Request, ResizeObserver, Response, SVGElement, Set, URL,
  WeakMap, WebSocket, Worker, XMLHttpRequest,
} = window;
export const { apply, construct, getOwnPropertyDescriptor, getPrototypeOf, defineProperty, ownKeys } = Reflect;
export const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
export const { then } = Promise.prototype;
export const { toString: sourceOf } = Function.prototype;
export const { includes, replaceAll } = ''.constructor.prototype;
export const { sort } = [].constructor.prototype;
export const { ceil, max, min } = Math;
export const later = window.setTimeout.bind(window);
export const repeat = window.setInterval.bind(window);
export const cancelLater = window.clearTimeout.bind(window);
export const microtask = window.queueMicrotask.bind(window);
export const realNow = window.performance.now.bind(window.performance);
export const currentEvent = getOwnPropertyDescriptor(window, 'event')?.get?.bind(window);
export const schedulerPrototype = /** @type {any} */ (window).Scheduler?.prototype;
/** Both worlds share this object, and events on it carry nodes without retargeting them. */
export const channel = window.performance;

/**
 * Gives a collection its own copy of its methods, since old libraries replace those on the prototype.
 * @template {object} T
 * @param {T} collection
 */
export function withOwnMethods(collection) {
  const prototype = /** @type {object} */ (getPrototypeOf(collection));
  for (const key of ownKeys(prototype))
    defineProperty(collection, key, getOwnPropertyDescriptor(prototype, key) ?? {});
  return collection;
}

/**
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} call
 */
export function wrap(owner, name, call) {
  if (typeof owner?.[name] === 'function') owner[name] = new Proxy(owner[name], { apply: call });
}

/**
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, args: any[], result: any) => void} observe
 */
export function after(owner, name, observe) {
  wrap(owner, name, (original, self, args) => {
    const result = apply(original, self, args);
    observe(self, args, result);
    return result;
  });
}

/**
 * Wraps the getter or the setter of a property.
 * @param {any} owner @param {string} name @param {'get' | 'set'} part
 * @param {(original: Function, self: any, args: any[]) => unknown} call
 */
export function wrapAccessor(owner, name, part, call) {
  const property = owner && getOwnPropertyDescriptor(owner, name);
  wrap(property, part, call);
  if (property) defineProperty(owner, name, property);
}
