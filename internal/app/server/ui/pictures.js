// The three ways to look at a difference.

import { element, request } from './shell.js';

/** @typedef {import('./review.js').Check} Check */

const MAX_KEPT = 40;

/** A picture needs the reviewer's key, which an img cannot send. @type {Map<string, Promise<string>>} */
const fetched = new Map();

/** @param {string} route */
function addressOf(route) {
  const address =
    fetched.get(route) ??
    request(route).then(async (response) => {
      if (!response.ok) throw new Error('A picture is gone from the build.');
      return URL.createObjectURL(await response.blob());
    });
  fetched.delete(route);
  fetched.set(route, address);
  address.catch(() => fetched.delete(route));
  for (const [oldest, stale] of [...fetched].slice(0, -MAX_KEPT)) {
    fetched.delete(oldest);
    stale.then(URL.revokeObjectURL, () => {});
  }
  return address;
}

/** @param {{id: number, revision: number}} build @param {string} name @param {string} alt */
export async function picture(build, name, alt) {
  const src = await addressOf(`review/pictures/${build.id}/${encodeURIComponent(name)}?revision=${build.revision}`);
  const image = Object.assign(new Image(), { src, alt });
  await image.decode();
  return image;
}

/** @param {HTMLImageElement} image */
export const enlargeable = (image) =>
  element('a', { href: image.src, target: '_blank', title: 'Open at full size' }, image);

/** @param {Node} content */
export const frame = (content) =>
  element('div', { className: 'frame', tabIndex: 0, role: 'group', ariaLabel: 'Pictures' }, content);

/** Pictures of different widths are shown at one scale. @param {HTMLImageElement[]} images */
function atOneScale(images) {
  const widest = Math.max(...images.map((image) => image.naturalWidth));
  for (const image of images) image.style.maxWidth = `${(100 * image.naturalWidth) / widest}%`;
}

/** @param {HTMLImageElement[]} images */
function sideBySide(images) {
  return [
    element(
      'div',
      { className: 'pair captions', ariaHidden: 'true' },
      ...images.map((image) => element('span', {}, image.alt)),
    ),
    frame(element('div', { className: 'pair' }, ...images.map(enlargeable))),
  ];
}

/** @param {HTMLImageElement[]} images */
function slider([before, after]) {
  const layers = element('div', { className: 'layers' }, before, element('div', {}, after));
  const range = /** @type {HTMLInputElement} */ (
    element('input', { type: 'range', value: '50', ariaLabel: 'Where the baseline ends and this build begins' })
  );
  const follow = () => layers.style.setProperty('--at', `${range.value}%`);
  range.oninput = follow;
  layers.onpointerdown = layers.onpointermove = (event) => {
    if (!event.buttons) return;
    const { left, width } = layers.getBoundingClientRect();
    range.value = String((100 * (event.clientX - left)) / width);
    follow();
  };
  follow();
  return [element('div', { className: 'slide captions' }, before.alt, range, after.alt), frame(layers)];
}

/** @param {{id: number, revision: number}} build @param {Check} check @param {string} view */
export async function viewOf(build, check, view) {
  const isChanged = check.status === 'changed';
  const sides =
    isChanged && view === 'highlight'
      ? [['diff', 'Changes in red']]
      : [
          ...(check.before && check.status !== 'unchanged' ? [['before', 'Baseline']] : []),
          ...(check.after ? [['after', 'This build']] : []),
        ];
  const images = await Promise.all(sides.map(([side, alt]) => picture(build, `${check.id}.${side}.png`, alt)));
  atOneScale(images);
  return isChanged && view === 'slider' ? slider(images) : sideBySide(images);
}

/** Brings the first change into view. @param {HTMLElement} holder @param {Check} check @param {string} view */
export function scrollToChange(holder, check, view) {
  // Of a taller page, the highlight shows only the part that has changed.
  const TALLEST_HIGHLIGHT = 4000;
  const [pane, image] = [holder.querySelector('.frame'), holder.querySelector('img')];
  if (!pane || !image) return;
  const top =
    (check.top ?? 0) < image.naturalHeight && (view !== 'highlight' || (check.top ?? 0) < TALLEST_HIGHLIGHT)
      ? (check.top ?? 0)
      : 0;
  pane.scrollTop = (top * image.width) / image.naturalWidth - pane.clientHeight / 2;
}
