// What the commands that lead to the source ask of an element. The engine reads its rules and its listeners.

import { elementOf } from '../refs/records.js';
import { selectorOf } from '../dom/selector.js';

/** Loads this part, and refuses an element that is stale. @param {{record?: number}} args */
export function loadSource({ record }) {
  if (record) elementOf(record);
}

/** The engine takes the element itself. @param {{record: number}} args 0 for the one that has the focus */
export function nodeOf({ record }) {
  if (record) return elementOf(record);
  let focused = document.activeElement ?? document.documentElement;
  while (focused.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

/** @param {string} name @param {CSSStyleDeclaration} style */
function physical(name, { direction, writingMode }) {
  if (writingMode !== 'horizontal-tb' || name.startsWith('--')) return name;
  const [start, end] = direction === 'rtl' ? ['right', 'left'] : ['left', 'right'];
  const sides = {
    'inline-start': start,
    'inline-end': end,
    'block-start': 'top',
    'block-end': 'bottom',
    'inline-size': 'width',
    'block-size': 'height',
  };
  return Object.entries(sides).reduce((text, [from, to]) => text.replace(from, to), name.replace(/^inset-/, ''));
}

/**
 * The physical longhands that each property sets, on the element that another method gives.
 * @param {{names: string[], method: string, args: unknown}} args
 */
export function longhandsOf({ names, method, args }) {
  const computed = getComputedStyle(Reflect.get(globalThis, 'reins').methods[method](args));
  const { style } = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
  return Object.fromEntries(
    names.map((name) => {
      style.cssText = '';
      style.setProperty(name, 'initial');
      return [name, [...style].map((longhand) => physical(longhand, computed))];
    }),
  );
}

/** @param {{record: number, property: string, level: number}} args level counts ancestors from 1 */
export function styleFacts({ record, property, level }) {
  const element = elementOf(record);
  let holder = element;
  for (let n = 0; n < level; n++) {
    const root = holder.getRootNode();
    holder = holder.assignedSlot ?? holder.parentElement ?? (root instanceof ShadowRoot ? root.host : holder);
  }
  const key = property.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
  return {
    property,
    value: getComputedStyle(element).getPropertyValue(property).slice(0, 300),
    inherited_from: level ? selectorOf(holder).slice(0, 200) : '',
    animated: holder
      .getAnimations()
      .some(({ effect }) => effect instanceof KeyframeEffect && effect.getKeyframes().some((frame) => key in frame)),
  };
}
