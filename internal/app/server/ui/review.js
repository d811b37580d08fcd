// The Review tab.

import { adviceOn, recordOf, spellTime, withSwatches } from './advice.js';
import { enlargeable, frame, frameChange, picture, viewOf } from './pictures.js';
import { Refusal, attempt, element, field, find, keepKeyInMemory, post, whenSignedIn } from './shell.js';

/** @typedef {{by: string, at: string, verdict: string, way: string, note?: string, from_build?: number}} Decision */
/**
 * @typedef {{id: string, case: string, name: string, viewport: string, status: string, before?: string, after?: string,
 * unreached?: boolean, group?: string,
 *   changed_pixels?: number, top?: number, area?: {left: number, width: number, height: number, highlight_top: number},
 * words?: string[], notes?: string[], proposed_masks?: {mask: string, why:
 * string}[], decision?: Decision}} Check
 */
/** @typedef {{id: string, case: string, detail: string, has_picture: boolean}} FailedCase */
/**
 * @typedef {{id: number, revision: number, started: string, by: string, platform: string, suites: string[], checks:
 * Check[], failures: FailedCase[],
 *   proposals: Record<string, {by: string, at: string, decision: string, reason: string}>,
 *   evidence: {by: string, at: string, group?: string, check?: string, note: string, pictures: string[]}[]}} Build
 */
/** @typedef {{id: string, checks: Check[], failure?: FailedCase}} Group */

const asked = new URLSearchParams(location.hash.slice(1));
history.replaceState(null, '', location.pathname);

/** @type {Build} */
let build;
/** @type {Group[]} */
let groups = [];
/** By check, the later build that has another picture of it. @type {Record<string, number>} */
let superseded = {};
let [groupAt, checkAt, view] = [0, 0, 'sides'];
/** Nothing can be decided until the pictures that are chosen are the ones on the screen. */
let [drawing, isReady] = [0, false];
const POLL_MS = 3000;
/** The latest build that the reviewer knows of, and the picture that the note and messages belong to. */
let [latest, subject] = [0, ''];

/** @param {Check} check @param {string} [verdict] a rejection can be taken back */
const isOpen = (check, verdict) =>
  check.status !== 'unchanged' &&
  !check.unreached &&
  (!check.decision || (verdict === 'approved' && check.decision.verdict === 'rejected'));
/** @param {Group} group */
const awaiting = (group) => group.checks.filter((check) => isOpen(check));

/** @param {Group} group */
function titleOf({ id, checks, failure }) {
  if (failure) return `${failure.case} failed`;
  return `${checks.length} ${id === 'unreached' ? 'not reached' : checks[0].status}`;
}

/** What tells a group from the larger ones above it. @param {Group} group */
function gistOf(group) {
  const said = new Set(groups.slice(0, groups.indexOf(group)).flatMap((other) => other.checks[0]?.words ?? []));
  const words = group.failure?.detail.split('\n') ?? group.checks[0].words ?? [];
  return words.find((line) => !said.has(line)) ?? words[0] ?? '';
}

/** @param {Group} group */
function tagOf(group) {
  const verdicts = new Set(group.checks.flatMap((check) => check.decision?.verdict ?? []));
  const open = awaiting(group).length;
  if (open) return element('span', { className: 'tag open' }, `${open} to decide`);
  if (!verdicts.size) return '';
  return element(
    'span',
    { className: `tag ${verdicts.has('rejected') ? 'bad' : 'good'}` },
    verdicts.size > 1 ? 'partly rejected' : [...verdicts][0],
  );
}

/** @param {any} overview */
function listBuilds(overview) {
  const newest = overview.builds[0]?.id ?? 0;
  find('#news').replaceChildren(
    ...(newest > latest ? [element('a', { href: `#build=${newest}` }, `Build ${newest}`), ' is newer.'] : []),
  );
  find('#picker').hidden = !overview.builds.length;
  find('#builds').replaceChildren(
    ...(build ? [] : [element('option', { disabled: true, selected: true }, 'Choose')]),
    ...overview.builds.map((/** @type {any} */ { id, counts }) =>
      element(
        'option',
        { value: id, selected: id === build?.id },
        `${id}: ${counts.undecided ? `${counts.undecided} to decide` : counts.failed ? `${counts.failed} failed` : counts.rejected ? `${counts.rejected} rejected` : 'all is well'}`,
      ),
    ),
  );
}

/** A new build is announced, and never takes the place of one that is being looked at. */
async function lookForBuilds() {
  if (document.hidden || find('#signed-in').hidden || document.activeElement === find('#builds')) return;
  try {
    const overview = await post('review/show');
    if (latest) listBuilds(overview);
    else await take(overview);
  } catch (error) {
    find('#news').replaceChildren(element('span', { className: 'bad' }, /** @type {Error} */ (error).message));
  }
}

/**
 * @param {any} overview @param {string} [wanted] a group; by default the first that awaits a decision
 * @param {number} [check] its picture to show
 */
function take(overview, wanted, check) {
  [build, superseded, groups] = [overview.build, overview.superseded, []];
  find('#decisions').replaceChildren(...recordOf(overview.decisions));
  for (const part of ['#group', '#beside', '#keys']) find(part).hidden = !build;
  latest = Math.max(latest, build?.id ?? 0) || (overview.builds[0]?.id ?? 0);
  listBuilds(overview);
  find('#groups').replaceChildren();
  find('#about').textContent = build
    ? `${build.suites.slice(0, 3).join(', ')}${build.suites.length > 3 ? ' and more' : ''} on ${build.platform}, ${spellTime(build.started)}. You are ${overview.reviewer}.`
    : overview.builds.length
      ? 'That build is not here. Only the latest are kept; choose one of those.'
      : 'There is no build yet. Run reins visual build in the folder of this server.';
  find('#about').className = build || !overview.builds.length ? 'hint' : 'bad';
  if (!build) return Promise.resolve();
  const byCause = [...Map.groupBy(build.checks, (check) => check.group ?? 'unchanged')].map(([id, checks]) => ({
    id,
    checks,
  }));
  byCause.sort(
    (a, b) => Number(a.id === 'unchanged') - Number(b.id === 'unchanged') || b.checks.length - a.checks.length,
  );
  groups = [...build.failures.map((failure) => ({ id: failure.id, checks: [], failure })), ...byCause];
  const at =
    [groups.findIndex((group) => group.id === wanted), groups.findIndex((group) => awaiting(group).length), 0].find(
      (index) => index >= 0,
    ) ?? 0;
  return choose(at, check);
}

/** @param {number} group @param {number} [check] by default its first that awaits a decision */
function choose(group, check) {
  groupAt = Math.min(Math.max(group, 0), groups.length - 1);
  const checks = groups[groupAt]?.checks ?? [];
  checkAt = Math.max(Math.min(check ?? checks.findIndex((each) => isOpen(each)), checks.length - 1), 0);
  const hadFocus = find('#groups').contains(document.activeElement);
  find('#groups').replaceChildren(
    ...groups.map((each, i) =>
      element(
        'li',
        {},
        element(
          'button',
          { ariaCurrent: String(i === groupAt), onclick: () => choose(i) },
          element(
            'span',
            { className: 'heading' },
            element('strong', { className: each.failure ? 'bad' : '' }, titleOf(each)),
            ' ',
            tagOf(each),
          ),
          ' ',
          element('span', { className: 'hint' }, gistOf(each).slice(0, 140)),
        ),
      ),
    ),
  );
  const chosen = find('#groups [aria-current=true]');
  if (hadFocus) chosen.focus();
  else if (chosen) find('#groups').scrollTop = chosen.offsetTop + chosen.offsetHeight - find('#groups').clientHeight;
  if (groups.length) return draw();
  find('#group').hidden = find('#beside').hidden = true;
  return Promise.resolve();
}

/** @param {Group} group @param {Check | undefined} check */
function drawWords(group, check) {
  history.replaceState(null, '', `#build=${build.id}&group=${group.id}`);
  const shown = `${build.id} ${group.id} ${check?.id}`;
  if (shown !== subject) {
    if (!subject.startsWith(`${build.id} ${group.id} `)) field('#note').value = '';
    for (const part of ['#group [role=status]', '#group [role=alert]', '#advice']) find(part).replaceChildren();
    subject = shown;
  }
  const undoable = group.checks.filter((each) => each.decision).length;
  find('#undo').hidden = !undoable;
  find('#undo').textContent = undoable > 1 ? `Undo all ${undoable}` : 'Undo';
  find('#group-title').textContent =
    titleOf(group) + (check?.status === 'changed' && group.checks.length > 1 ? ' in the same way' : '');
  const lines = group.failure ? [group.failure.detail] : [...(check?.words ?? []), ...(check?.notes ?? [])];
  find('#words').replaceChildren(...lines.map((line) => element('li', {}, ...withSwatches(line))));
  const open = awaiting(group).length;
  find('#reject-group').hidden = !open;
  find('#approve-group').textContent = open > 1 ? `Approve all ${open}` : 'Approve';
  find('#reject-group').textContent = open > 1 ? `Reject all ${open}` : 'Reject';
  const isSoleChoice = open === 1 && check && isOpen(check);
  const later = group.checks.map((each) => isOpen(each, 'approved') && superseded[each.id]).find(Boolean);
  find('#superseded').replaceChildren(
    ...(later
      ? [
          element('a', { href: `#build=${later}` }, `Build ${later}`),
          ' has newer pictures, so these cannot be approved.',
        ]
      : []),
  );
  find('#approve-group').hidden = !open || Boolean(later);
  find('#approve').hidden = !check || !isOpen(check, 'approved') || Boolean(isSoleChoice || superseded[check.id]);
  find('#reject').hidden = !check || !isOpen(check) || Boolean(isSoleChoice);
  find('#remark').hidden = !open && find('#approve').hidden;
  find('#check').hidden = !check && !group.failure?.has_picture;
  find('#check-title').textContent = check ? `${check.case} › ${check.name}` : 'The page as the case left it';
  const decided =
    check?.decision &&
    `${check.decision.verdict} by ${check.decision.by}, ${spellTime(check.decision.at)}` +
      (check.decision.from_build ? `, in build ${check.decision.from_build}` : '');
  find('#check-about').textContent = [
    check?.id,
    check?.viewport,
    check?.changed_pixels && `${check.changed_pixels.toLocaleString()} pixels`,
    decided,
  ]
    .filter(Boolean)
    .join(' · ');
  find('#paging').hidden = group.checks.length < 2;
  find('#place').textContent = `${checkAt + 1} of ${group.checks.length}`;
  find('#views').hidden = find('#zooming').hidden = check?.status !== 'changed';
  for (const button of document.querySelectorAll('#views button'))
    button.ariaPressed = String(button.getAttribute('value') === view);
}

async function draw() {
  const [group, turn] = [groups[groupAt], ++drawing];
  const check = group.checks.at(checkAt);
  isReady = false;
  drawWords(group, check);
  try {
    const failed = async () =>
      group.failure?.has_picture
        ? [frame(enlargeable(await picture(build, `${group.id}.png`, 'The page at the failure')))]
        : [];
    const [pictures, advice] = await Promise.all([
      check ? viewOf(build, check, view) : failed(),
      adviceOn(build, group.id, check),
    ]);
    if (turn !== drawing) return;
    find('#pictures').replaceChildren(...pictures);
    find('#advice').replaceChildren(...advice);
    if (check) frameChange(find('#pictures'), check, view, field('#zoom').checked);
    isReady = true;
  } catch (error) {
    const why = error instanceof Refusal ? error.message : 'A picture cannot be read.';
    if (turn === drawing) find('#pictures').replaceChildren(element('p', { className: 'bad' }, why));
  }
}

/** @param {string} verdict @param {boolean} wholeGroup */
async function decide(verdict, wholeGroup) {
  const group = groups[groupAt];
  const checks = (wholeGroup ? group.checks : group.checks.slice(checkAt, checkAt + 1)).filter((check) =>
    verdict === 'undone' ? check.decision : isOpen(check, wholeGroup ? undefined : verdict),
  );
  if (!isReady || !checks.length) return;
  isReady = false;
  await attempt(find('#group'), 'Saving…', async () => {
    const ruling = {
      build: build.id,
      revision: build.revision,
      checks: checks.map((check) => check.id),
      verdict,
      note: field('#note').value,
    };
    const overview = await post('review/decide', ruling).catch(async (refusal) => {
      await take(await post('review/show', { build: build.id }), group.id);
      // The pictures may be others now, and a second press was not meant for those.
      isReady = false;
      if (refusal instanceof Refusal) refusal.message += '\nChoose a group or a view to go on.';
      throw refusal;
    });
    field('#note').value = '';
    // It stays where it is, so that a key that is pressed twice or held cannot decide on what nobody has seen.
    await take(overview, group.id, groups[groupAt] === group ? checkAt : undefined);
    const what = checks.length === 1 ? `${checks[0].case} › ${checks[0].name}` : `${checks.length} pictures`;
    return `${{ approved: 'Approved', rejected: 'Rejected' }[verdict] ?? 'Undid the decision on'} ${what}.`;
  });
}

/** @param {string} chosen */
function show(chosen) {
  view = chosen;
  draw();
}

/** @type {Record<string, () => unknown>} */
const byKey = {
  j: () => choose(groupAt + 1),
  k: () => choose(groupAt - 1),
  arrowright: () => choose(groupAt, checkAt + 1),
  arrowleft: () => choose(groupAt, checkAt - 1),
  1: () => show('sides'),
  2: () => show('slider'),
  3: () => show('highlight'),
  z: () => field('#zoom').click(),
  u: () => decide('undone', false),
  'shift+u': () => decide('undone', true),
  a: () => decide('approved', false),
  r: () => decide('rejected', false),
  'shift+a': () => decide('approved', true),
  'shift+r': () => decide('rejected', true),
};
const buttonKeys = {
  previous: 'arrowleft',
  next: 'arrowright',
  approve: 'a',
  reject: 'r',
  undo: 'shift+u',
  'approve-group': 'shift+a',
  'reject-group': 'shift+r',
};
// The second press of a double click may fall on a button that has taken the first one's place.
for (const [id, key] of Object.entries(buttonKeys))
  find(`#${id}`).onclick = (event) => {
    if (event.detail < 2 || key.startsWith('arrow')) byKey[key]();
  };
for (const button of document.querySelectorAll('#views button'))
  button.addEventListener('click', () => show(button.getAttribute('value') ?? view));
find('#zoom').onchange = draw;
find('#builds').onchange = () =>
  attempt(find('#group'), '', async () => take(await post('review/show', { build: Number(field('#builds').value) })));

addEventListener('keydown', (event) => {
  const key = event.key.toLowerCase();
  if (event.repeat && key === 'enter') event.preventDefault();
  const isTaken = /** @type {Element} */ (event.target).matches(
    key.startsWith('arrow') ? 'input, select' : 'input:not([type=range], [type=checkbox]), select',
  );
  const act = byKey[event.shiftKey && /^[a-z]$/.test(key) ? `shift+${key}` : key];
  const isHeldDecision = event.repeat && /^[aru]$/.test(key);
  if (
    !act ||
    isTaken ||
    isHeldDecision ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    find('#signed-in').hidden ||
    !groups.length ||
    !field('#use-keys').checked
  )
    return;
  event.preventDefault();
  act();
});

/** @param {URLSearchParams} link */
async function load(link) {
  const overview = await post('review/show', { build: Number(link.get('build')) || 0 });
  // The pictures are scrolled to their first change, which takes a page that is laid out.
  find('#sign-in').hidden = true;
  find('#signed-in').hidden = false;
  await take(overview, link.get('group') ?? undefined);
}

// A link that is opened in this very tab changes only the fragment.
addEventListener('hashchange', () => {
  const link = new URLSearchParams(location.hash.slice(1));
  if (link.has('key') || find('#signed-in').hidden) location.reload();
  else attempt(find('#group'), '', () => load(link));
});

setInterval(lookForBuilds, POLL_MS);
keepKeyInMemory();
whenSignedIn(() => load(asked), asked.get('key') ?? undefined);
