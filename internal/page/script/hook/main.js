// Runs in the page's own world, to see what an isolated world cannot: which work an action started, closed shadow
// roots and listeners. Every wrapper passes its call through, and nothing is left on the global object.
// dom/bridge.js is the other end.
import { CustomEvent, Number, apply, channel, dispatch, includes, listen, replaceAll } from './builtins.js';
import { pending, reset } from './causes.js';
import { lead, setDate } from './clock.js';
import { heardOf } from './listeners.js';
import './requests.js';
import { skip, untilNext } from './timers.js';

const MOST_NAMED = 5;

function answer() {
  const next = untilNext();
  let [detail, count, others] = ['', 0, 0];
  pending.forEach((text, key) => {
    if (typeof key !== 'number' && text !== 'animation') others++;
    const line = `\n${apply(replaceAll, text, ['\n', ''])}`;
    if (count === MOST_NAMED || apply(includes, `${detail}\n`, [`${line}\n`])) return;
    detail += line;
    count++;
  });
  detail = `${+heardOf.layout} ${+heardOf.messages} ${next[0]} ${next[1]} ${lead()} ${others}${detail}`;
  apply(dispatch, channel, [new CustomEvent('reins:answer', { detail })]);
}

apply(listen, channel, ['reins:begin', () => reset(true)]);
apply(listen, channel, ['reins:end', () => reset(false)]);
apply(listen, channel, ['reins:ask', answer]);
apply(listen, channel, ['reins:skip', (/** @type {{detail: string}} */ { detail }) => skip(Number(detail) || 0)]);
apply(listen, channel, ['reins:clock', (/** @type {{detail: [number, boolean]}} */ { detail }) =>
  setDate(detail[0], detail[1])]);
apply(listen, channel, ['reins:advance', (/** @type {{detail: number}} */ { detail }) => skip(detail, false)]);
