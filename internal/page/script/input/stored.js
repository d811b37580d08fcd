// The document's local and session storage.

import { Refusal } from '../dom/refusal.js';

/** @param {string} area */
function storageArea(area) {
  try {
    return area === 'local' ? localStorage : sessionStorage;
  } catch {
    throw new Refusal('rejected', `this page has no ${area} storage`, {
      final: true,
      hint: '`open` a page of the site first',
    });
  }
}

/** @param {{area: string}} args */
export function storedItems({ area }) {
  const items = storageArea(area);
  return Array.from({ length: items.length }, (_, i) => items.key(i) ?? '')
    .sort()
    .map((name) => ({ name, value: items.getItem(name) }));
}

/** @param {{area: string, name: string, value: string}} args */
export function storeItem({ area, name, value }) {
  const items = storageArea(area);
  try {
    items.setItem(name, value);
  } catch {
    throw new Refusal('rejected', `the page's ${area} storage has no room for that`, {
      final: true,
      hint: 'an origin may store about 5 MB',
    });
  }
}

/** @param {{area: string, name: string | null}} args */
export function removeItems({ area, name }) {
  const items = storageArea(area);
  const before = items.length;
  if (name === null) items.clear();
  else items.removeItem(name);
  return before - items.length;
}
