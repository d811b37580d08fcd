// What the server's pages share: signing in, calling routes, and making elements from text alone.

/** @typedef {{code: string, message: string, hint: string}} Failure */

/** @param {string} selector @param {ParentNode} [root] @returns {HTMLElement} */
export const find = (selector, root = document) => /** @type {HTMLElement} */ (root.querySelector(selector));

/** @param {string} selector @param {ParentNode} [root] @returns {HTMLInputElement} */
export const field = (selector, root) => /** @type {HTMLInputElement} */ (find(selector, root));

/**
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export class Refusal extends Error {
  /** @param {Failure} failure @param {any} data what a command that failed has still to say */
  constructor(failure, data) {
    super(failure.hint ? `${failure.message}\n${failure.hint}` : failure.message);
    this.data = data;
  }
}

/** @param {string} message */
export const refusal = (message) => new Refusal({ code: '', message, hint: '' }, undefined);

// Not a cookie: no other tab, and no request that a page forges, can use this tab's key.
const keyName = `key ${location.pathname}`;

/** @type {Pick<Storage, 'getItem' | 'setItem' | 'removeItem'>} */
let keeper = sessionStorage;

/** For a key that no later page in this tab may find, since an agent might be given the tab. */
export function keepKeyInMemory() {
  /** @type {string | null} */
  let key = null;
  keeper = {
    getItem: () => key,
    setItem: (_, value) => {
      key = value;
    },
    removeItem: () => {
      key = null;
    },
  };
  // The Back button could bring this very page back.
  addEventListener('pagehide', () => showSignIn(''));
}

/** @param {string} route from the server's root @param {RequestInit} [options] */
export async function request(route, options) {
  const response = await fetch(new URL(`../${route}`, import.meta.url), {
    ...options,
    headers: { Authorization: `Bearer ${keeper.getItem(keyName)}` },
  }).catch(() => {
    throw refusal('The server does not answer. It may have been stopped.');
  });
  if (response.status !== 401) return response;
  const { message } = (await response.json()).error;
  showSignIn(message);
  throw refusal(message);
}

/** @param {string} route @param {object} [args] @returns {Promise<any>} */
export async function post(route, args = {}) {
  const response = await request(route, { method: 'POST', body: JSON.stringify(args) });
  const outcome = await response.json();
  if (!outcome.ok) throw new Refusal(outcome.error, outcome.data);
  return outcome.data;
}

/**
 * Does a form's work, with its buttons off meanwhile, and says in the form how it went.
 * @param {HTMLElement} form @param {string} meanwhile @param {() => Promise<string | void>} work
 */
export async function attempt(form, meanwhile, work) {
  const [alert, status] = [find('[role=alert]', form), form.querySelector('[role=status]') ?? element('p', {})];
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const buttons = [...form.querySelectorAll('button')].filter((button) => !button.disabled);
  [alert.textContent, status.textContent] = ['', meanwhile];
  for (const button of buttons) button.disabled = true;
  try {
    status.textContent = (await work()) ?? '';
  } catch (error) {
    [alert.textContent, status.textContent] = [
      error instanceof Refusal ? error.message : 'The server does not answer.',
      '',
    ];
  }
  for (const button of buttons) button.disabled = false;
  if (document.activeElement === document.body) focused?.focus();
}

/** @param {string} why */
function showSignIn(why) {
  keeper.removeItem(keyName);
  find('#signed-in').hidden = find('#sign-out').hidden = true;
  find('#sign-in').hidden = false;
  find('#sign-in [role=alert]').textContent = why;
  field('#sign-in input').focus();
}

/**
 * Runs load once the page has a key that its routes accept.
 * @param {() => Promise<void>} load
 * @param {string} [given] a key to try first
 */
export function whenSignedIn(load, given) {
  const form = find('#sign-in');
  const enter = async () => {
    try {
      await load();
      form.hidden = true;
      find('#signed-in').hidden = find('#sign-out').hidden = false;
    } catch (error) {
      showSignIn(error instanceof Refusal ? error.message : 'The server does not answer.');
    }
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    keeper.setItem(keyName, field('input', form).value.trim().replace(/^.*#key=/, ''));
    field('input', form).value = '';
    enter();
  };
  find('#sign-out').onclick = () => {
    keeper.removeItem(keyName);
    location.reload();
  };
  if (given) keeper.setItem(keyName, given);
  if (keeper.getItem(keyName)) enter();
  else showSignIn('');
}
