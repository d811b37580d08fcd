// The Scripts tab.

import { Refusal, attempt, element, field, find, post, refusal, whenSignedIn } from './shell.js';

/**
 * @typedef {{name: string, description: string, steps: string[], source?: string, revision: number, params: {name:
 * string, default?: string}[]}} Script
 */
/** @typedef {{step: string, status: string, output: string}} Step */
/**
 * @typedef {{id: number, script: string, started: string, by?: string, trial: boolean, ok: boolean, duration_ms:
 * number, steps?: Step[], values?: Record<string, string>, page?: string}} Run
 */

const [editor, runner] = [find('#editor'), find('#runner')];
const [name, description, steps] = ['script', 'description', 'steps'].map((each) => field(`[name=${each}]`, editor));

/** The script in the editor, as it is stored. @type {Script | undefined} */
let current;

const writtenSteps = () => current?.source ?? current?.steps.join('\n') ?? '';
const isEdited = () => steps.value !== writtenSteps() || description.value !== (current?.description ?? '');
const mayLeave = () => !isEdited() || confirm('Discard your changes?');

/** It goes by whole words, so a passenger is no password. @param {string} parameter */
const isSecret = (parameter) =>
  /pass(wor)?d|pass(phrase|code)|secret|token|(^|[^a-z])(pass|pwd|pw)($|[^a-z])/.test(
    parameter.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase(),
  );

/** @param {string} [wanted] the script to show; by default the first, and '' is a new one */
async function load(wanted) {
  /** @type {{scripts: Script[]}} */
  const { scripts } = await post('v1/script_list');
  const previous = current;
  current = wanted === undefined ? scripts[0] : scripts.find((script) => script.name === wanted);
  find('#scripts').replaceChildren(
    ...scripts.map((script) =>
      element(
        'li',
        {},
        element(
          'button',
          {
            ariaCurrent: String(script === current),
            onclick: () => {
              if (mayLeave()) choose(script.name);
            },
          },
          element('strong', {}, script.name),
          ' ',
          element('span', { className: 'hint' }, script.description),
        ),
      ),
    ),
  );
  if (!scripts.length) find('#scripts').append(element('li', { className: 'hint' }, 'None yet. Write the first.'));

  find('#editor-title').textContent = current ? `Edit ${current.name}` : 'New script';
  [name.value, description.value, steps.value] = [current?.name ?? '', current?.description ?? '', writtenSteps()];
  name.readOnly = Boolean(current);
  find('#delete').hidden = runner.hidden = find('#journal').hidden = !current;
  find('#defaults').hidden = !current?.params.length;
  // What was typed stays, and what only showed an old default gives way to the new one.
  const edited =
    previous?.name === current?.name ? parameters().filter((input) => differsFromDefault(input, previous)) : [];
  const typed = Object.fromEntries(edited.map((input) => [input.name, input.value]));
  find('#params').replaceChildren(
    ...(current?.params ?? []).map((param) =>
      element(
        'label',
        {},
        param.name,
        element('input', {
          name: param.name,
          value: typed[param.name] ?? param.default ?? '',
          autocomplete: 'off',
          required: param.default === undefined,
          type: isSecret(param.name) ? 'password' : 'text',
        }),
      ),
    ),
  );
  await showJournal();
}

/** @param {string} wanted */
function choose(wanted) {
  for (const message of runner.querySelectorAll('[role=alert], [role=status]')) message.textContent = '';
  return attempt(editor, '', () => load(wanted));
}

const parameters = () => [...find('#params').querySelectorAll('input')];
/** @param {HTMLInputElement} input @param {Script} [script] */
const differsFromDefault = (input, script) =>
  input.value !== (script?.params.find((param) => param.name === input.name)?.default ?? '');
/** @param {HTMLInputElement} input */
const pairOf = (input) => `${input.name}=${input.value}`;

/** @param {Run} [latest] a run to show in full */
async function showJournal(latest) {
  const shown = current?.name;
  /** @type {Run[]} */
  const runs = shown ? (await post('v1/script_runs', { name: shown })).runs : [];
  // Another script may have been chosen meanwhile.
  if (current?.name !== shown) return;
  find('#runs').replaceChildren(
    ...runs.map((run) => entryOf(run.id === latest?.id && run.script === latest.script ? latest : run)),
  );
  if (!runs.length) find('#runs').append(element('p', { className: 'hint' }, 'It has not been run.'));
}

/** @param {Run} run */
function entryOf(run) {
  const facts = [new Date(run.started).toLocaleString(), `${run.duration_ms} ms`, run.by && `by ${run.by}`]
    .filter(Boolean)
    .join(' · ');
  const entry = element(
    'details',
    { open: Boolean(run.steps) },
    element(
      'summary',
      {},
      `${run.trial ? 'Trial' : 'Run'} ${run.id} `,
      element('strong', { className: run.ok ? 'good' : 'bad' }, run.ok ? 'passed' : 'failed'),
      ' ',
      element('span', { className: 'hint' }, facts),
    ),
  );
  /** @param {Run} whole */
  const show = ({ steps: list = [], values = {}, page }) =>
    entry.append(
      element('pre', { className: 'hint' }, Object.entries(values).map((pair) => pair.join(' = ')).join('\n')),
      element(
        'ol',
        {},
        ...list.map((step) =>
          element(
            'li',
            {},
            element('code', {}, step.step),
            element(
              'pre',
              { className: step.status === 'failed' ? 'bad' : '' },
              step.status === 'skipped' ? 'skipped' : step.output,
            ),
          ),
        ),
      ),
      ...(page ? [element('p', { className: 'hint' }, 'The page at the failure'), element('pre', {}, page)] : []),
    );
  if (run.steps) show(run);
  else
    entry.addEventListener(
      'toggle',
      async () => show((await post('v1/script_runs', { name: run.script, id: run.id })).runs[0]),
      { once: true },
    );
  return entry;
}

async function save() {
  const saved = await post(current ? 'v1/script_edit' : 'v1/script_create', {
    name: name.value.trim(),
    description: description.value,
    steps: [steps.value],
    revision: current?.revision,
  });
  await load(saved.name);
  return 'Saved.';
}

editor.onsubmit = (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  attempt(editor, 'Saving…', save);
};

runner.onsubmit = (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const verb = /** @type {HTMLButtonElement} */ (event.submitter).value;
  attempt(runner, 'Running…', async () => {
    if (isEdited()) throw refusal('Save your changes first.');
    const ran = current?.name;
    try {
      await showJournal(
        await post(`v1/script_${verb}`, { name: ran, values: parameters().map(pairOf), revision: current?.revision }),
      );
      return current?.name === ran ? 'It passed.' : '';
    } catch (error) {
      if (error instanceof Refusal && error.data) await showJournal(error.data);
      if (current?.name === ran) throw error;
    }
  });
};
find('#defaults').onclick = () =>
  attempt(runner, 'Saving…', async () => {
    const kept = parameters().filter((input) => input.type !== 'password');
    const changed = kept.filter((input) => differsFromDefault(input, current));
    const saved = await post('v1/script_edit', {
      name: current?.name,
      revision: current?.revision,
      default: changed.map((input) => (input.value ? pairOf(input) : input.name)),
    });
    if (current?.name !== saved.name) return '';
    current = saved;
    return kept.length < parameters().length
      ? 'These are the defaults now, but for passwords.'
      : 'These are the defaults now.';
  });
find('#new').onclick = () => mayLeave() && choose('').then(() => name.focus());

find('#delete').onclick = () =>
  confirm(`Delete ${current?.name} and its journal?`) &&
  attempt(editor, 'Deleting…', async () => {
    const { deleted } = await post('v1/script_delete', { name: current?.name });
    await load();
    return `Deleted ${deleted}.`;
  });

addEventListener('beforeunload', (event) => {
  if (isEdited()) event.preventDefault();
});

whenSignedIn(() => (isEdited() ? post('v1/script_list') : load()));
