// What the review page says in words: changes, an agent's advice, and the record of decisions.

import { enlargeable, picture } from './pictures.js';
import { element } from './shell.js';

/** @typedef {import('./review.js').Build} Build */
/** @typedef {import('./review.js').Check} Check */
/** @typedef {import('./review.js').Decision} Decision */

/** @param {string} time */
export const spellTime = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {{by: string, at: string}} signature */
const signature = ({ by, at }) => element('p', { className: 'hint' }, `${by}, ${spellTime(at)}`);

/** @param {string} line */
export function withSwatches(line) {
  return line.split(/((?<= )#(?:[\da-f]{8}|[\da-f]{6}|[\da-f]{3,4})\b)/).flatMap((part, i) => {
    if (i % 2 === 0) return [part];
    const swatch = element('span', { className: 'swatch' });
    swatch.style.background = part;
    return /** @type {(Node | string)[]} */ ([swatch, part]);
  });
}

/** @param {string} title @param {(Node | string)[]} children */
const card = (title, ...children) => element('div', { className: 'card' }, element('h3', {}, title), ...children);

/** @param {Build} build @param {string} group @param {Check} [check] */
export async function adviceOn(build, group, check) {
  /** @type {[string, string][]} */
  const subjects = [[check?.id ?? '', 'this picture'], [group, 'the group']];
  const masks = check?.proposed_masks ?? [];
  // A group can be approved from any of its pictures, so an objection to another must not go unseen.
  const opposed = build.checks.filter(
    (each) => each.group === group && each !== check && build.proposals[each.id]?.decision === 'reject',
  );
  return [
    ...subjects.flatMap(([id, words]) => {
      const proposal = build.proposals[id];
      if (!proposal) return [];
      return [card(`Proposal: ${proposal.decision} ${words}`, element('p', {}, proposal.reason), signature(proposal))];
    }),
    ...(opposed.length
      ? [card(`Proposed for rejection elsewhere in this group: ${opposed.map((each) => each.id).join(', ')}`)]
      : []),
    ...(await Promise.all(
      build.evidence
        .filter((each) => (each.check ? each.check === check?.id : !each.group || each.group === group))
        .map(async (each) =>
          card(
            `Evidence on ${each.check ? 'this picture' : each.group ? 'the group' : 'the whole build'}`,
            element('p', {}, each.note),
            ...(
              await Promise.all(each.pictures.map((name, i) => picture(build, name, `Evidence, picture ${i + 1}`)))
            ).map(enlargeable),
            signature(each),
          ),
        ),
    )),
    ...(masks.length
      ? [
          card(
            'Proposed masks',
            ...masks.flatMap(({ mask, why }) => [element('code', {}, mask), element('p', { className: 'hint' }, why)]),
            element('p', { className: 'hint' }, 'Add them to the suite as mask:, then run reins visual recompare.'),
          ),
        ]
      : []),
  ];
}

/**
 * Decisions that were made together share a line.
 * @param {(Decision & {build: number, baseline: string})[]} decisions
 */
export function recordOf(decisions) {
  // Times are whole seconds, so only neighbours are joined: an undo may lie between two approvals.
  const keys = decisions.map((each) => [each.at, each.by, each.verdict, each.build].join());
  let run = 0;
  const together = Map.groupBy(decisions, (_, i) => (keys[i] === keys[i - 1] ? run : ++run));
  const lines = [...together.values()].map((all) => {
    const { by, verdict, build, at, way, note } = all[0];
    return element(
      'li',
      {},
      element('strong', {}, by),
      ' ',
      verdict === 'undone' ? 'undid' : element('span', { className: verdict === 'approved' ? 'good' : 'bad' }, verdict),
      ` ${all.length} of build ${build}${note ? `: ${note}` : ''}`,
      element(
        'p',
        { className: 'hint' },
        `${spellTime(at)} · ${way} · ${all.map((each) => each.baseline.split('/').slice(-2).join('/')).join(', ')}`,
      ),
    );
  });
  return lines.length ? lines : [element('li', { className: 'hint' }, 'Nobody has decided anything yet.')];
}
