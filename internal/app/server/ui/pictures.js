// The three ways to look at a difference.

import { element, refusal, request } from './shell.js';

/** @typedef {import('./review.js').Check} Check */

const MAX_KEPT = 40;

/** A picture needs the reviewer's key, which an img cannot send. @type {Map<string, Promise<string>>} */
const fetched = new Map();

/** @param {string} route */
function addressOf(route) {
  const address =
    fetched.get(route) ??
    request(route).then(async (response) => {
      if (!response.ok) throw refusal('A picture is gone. Its build may have been deleted.');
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

/** Each picture has a frame of its own, and the frames scroll together. @param {HTMLImageElement[]} images */
function sideBySide(images) {
  const frames = images.map((image) => frame(enlargeable(image)));
  for (const moved of frames) {
    moved.onscroll = () => {
      if (!moved.matches(':hover, :focus-within')) return;
      for (const other of frames) if (other !== moved) other.scrollTo(moved.scrollLeft, moved.scrollTop);
    };
  }
  const caption = (/** @type {number} */ i) =>
    element('p', { className: 'captions', ariaHidden: 'true' }, images[i].alt);
  return [element('div', { className: 'pair' }, ...frames.map((each, i) => element('div', {}, caption(i), each)))];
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
  return isChanged && view === 'slider' ? slider(images) : sideBySide(images);
}

/**
 * Gives the pictures one scale, and brings the changes into view. Two lie side by side if that leaves them readable.
 * @param {HTMLElement} holder @param {Check} check @param {string} view @param {boolean} zooms
 */
export function frameChange(holder, check, view, zooms) {
  const [MARGIN, READABLE, SMALLEST_ZOOM, GUTTER] = [40, 0.7, 0.6, 24];
  const images = [...holder.querySelectorAll('img')];
  const whole = Math.max(...images.map((image) => image.naturalWidth));
  const { left = 0, width = whole, height = 0, highlight_top: cut = 0 } = check.area ?? {};
  const wanted = zooms ? Math.min(width + 2 * MARGIN, whole) : whole;
  const pair = holder.querySelector('.pair');
  const isBeside = pair?.children.length === 2 && holder.clientWidth / 2 - GUTTER >= READABLE * wanted;
  pair?.classList.toggle('beside', isBeside);
  const room = holder.clientWidth / (isBeside ? 2 : 1) - GUTTER;
  const least = zooms && check.area && holder.clientWidth < 600 ? SMALLEST_ZOOM : 0;
  const scale = Math.min(Math.max(room / wanted, least), 1);
  for (const image of images) image.style.width = `${image.naturalWidth * scale}px`;
  // A change that does not fit is shown from its start.
  /** @param {number} start @param {number} size @param {number} pane */
  const offset = (start, size, pane) => start * scale - Math.max((pane - size * scale) / 2, MARGIN / 2);
  const top = (check.top ?? 0) - (view === 'highlight' ? cut : 0);
  for (const pane of holder.querySelectorAll('.frame'))
    pane.scrollTo(offset(left, width, pane.clientWidth), offset(top, height, pane.clientHeight));
}
