// Drives an axe-core that the daemon has loaded into this world. Each frame is examined by
// itself, and the top one puts the results together, so no message passes through the page.

import { frameIds } from '../dom/dom.js';
import { located } from './located.js';
import { elementOf } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';

/** The first document's own result, which is too large to carry out and back. @type {unknown} */
let ownPartial;

/** @returns {any} */
function loadedAxe() {
  const { axe } = /** @type {any} */ (globalThis);
  if (typeof axe?.runPartial === 'function') return axe;
  throw new Refusal('invalid', 'is not axe-core 4.3 or later', {
    final: true,
    hint: 'name axe.min.js of the npm package axe-core, or use --builtin',
  });
}

/** Without preloading, axe sends no request. It names a frame by its ancestry. @param {string[] | null} tags */
function axeOptions(tags) {
  return {
    preload: false,
    ancestry: true,
    resultTypes: ['violations', 'incomplete'],
    ...(tags?.length ? { runOnly: { type: 'tag', values: tags } } : {}),
  };
}

/** @param {{record?: number, context?: unknown, tags: string[] | null}} args a frame's context comes from its parent */
export async function axePartial({ record, context, tags }) {
  const axe = loadedAxe();
  const unknown = tags?.find((tag) => !axe.getRules([tag]).length);
  if (unknown)
    throw new Refusal('usage', 'has no rule with the tag', {
      quote: unknown,
      final: true,
      hint: 'tags are such as wcag2a, wcag21aa and best-practice',
    });
  const scope = context ?? (record ? elementOf(record) : document);
  const frames = axe.utils
    .getFrameContexts(scope, axeOptions(tags))
    .map((/** @type {any} */ { frameSelector, frameContext }) => ({
      frame: frameIds.get(axe.utils.shadowSelect(frameSelector)),
      selector: JSON.stringify(frameSelector),
      context: frameContext,
    }));
  const partial = await axe.runPartial(scope, axeOptions(tags));
  if (!context) ownPartial = partial;
  return { frames, partial: context ? partial : null };
}

/** @param {{partials: unknown[], tags: string[] | null, most: number}} args those of the frames, depth first */
export async function axeFinish({ partials, tags, most }) {
  const axe = loadedAxe();
  const { violations, incomplete } = await axe.finishRun([ownPartial, ...partials], axeOptions(tags));
  ownPartial = undefined;
  return {
    version: axe.version,
    unjudged: incomplete.reduce((/** @type {number} */ sum, /** @type {any} */ rule) => sum + rule.nodes.length, 0),
    rules: violations.map((/** @type {any} */ { id, impact, help, helpUrl, tags: own, nodes }) => ({
      rule: id,
      impact,
      mend: help,
      help: helpUrl.split('?')[0],
      tags: own,
      total: nodes.length,
      nodes: nodes
        .slice(0, most)
        .map((/** @type {any} */ { ancestry, target, any, all, none }) => ({
          path: [...ancestry.slice(0, -1), target.at(-1)].map((step) => JSON.stringify(step)),
          detail: [...all, ...none, ...any][0]?.message ?? '',
        })),
    })),
  };
}

/** @param {{selector: string}} args as JSON, since one inside a shadow root is a list */
export function axeLocate({ selector }) {
  return {
    element: located(loadedAxe().utils.shadowSelect(JSON.parse(selector))),
    frame: window === top ? '' : location.href,
  };
}
