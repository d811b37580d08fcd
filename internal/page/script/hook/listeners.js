// What the page listens for, and the shadow roots that it makes.
import {
  BroadcastChannel, Element, ElementInternals, EventSource, EventTarget, FocusEvent, HTMLElement, IntersectionObserver,
  MessagePort, ResizeObserver, SVGElement, Set, WebSocket, Worker, after, apply, channel, defineProperty, dispatch,
  getOwnPropertyDescriptor, withOwnMethods,
} from './builtins.js';

/** Whether the page reacts to layout, and to messages from outside it. */
export const heardOf = { layout: false, messages: false };

/** @param {string} type @param {EventTarget} node */
const show = (type, node) => apply(dispatch, channel, [new FocusEvent(type, { relatedTarget: node })]);

after(Element.prototype, 'attachShadow', (_, __, root) => show('reins:root', root));
const internalsRoot = getOwnPropertyDescriptor(ElementInternals.prototype, 'shadowRoot');
after(internalsRoot, 'get', (_, __, root) => root && show('reins:root', root));
if (internalsRoot) defineProperty(ElementInternals.prototype, 'shadowRoot', internalsRoot);
for (const observer of [IntersectionObserver, ResizeObserver])
  after(observer.prototype, 'observe', () => (heardOf.layout = true));

const OPERATING = withOwnMethods(
  new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'contextmenu', 'drop']),
);
const HOVERING = withOwnMethods(new Set(['mouseenter', 'mouseover', 'pointerenter', 'pointerover']));

/** @param {unknown} target @param {string} type */
function heard(target, type) {
  if (type === 'scroll') heardOf.layout = true;
  // What comes through a port or to the window was sent by this page or by a frame, and those are watched.
  if (type === 'message' && target && target !== window && !(target instanceof MessagePort)) heardOf.messages = true;
  if (!(target instanceof Element)) return;
  if (OPERATING.has(type)) show('reins:press', target);
  else if (HOVERING.has(type)) show('reins:hover', target);
  else if (type === 'wheel') show('reins:wheel', target);
}

after(EventTarget.prototype, 'addEventListener', (self, [type]) => heard(self, type));
/** @param {{prototype: object}[]} kinds @param {string[]} types */
function hearHandlers(kinds, types) {
  for (const { prototype } of kinds) {
    for (const type of types) {
      const property = getOwnPropertyDescriptor(prototype, `on${type}`);
      after(property, 'set', (self, [handler]) => handler && heard(self, type));
      if (property) defineProperty(prototype, `on${type}`, property);
    }
  }
}
hearHandlers([HTMLElement, SVGElement], [...OPERATING, ...HOVERING, 'wheel']);
hearHandlers([WebSocket, EventSource, Worker, BroadcastChannel].filter((kind) => kind), ['message']);
