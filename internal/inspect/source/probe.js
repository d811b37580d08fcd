// Runs on an element in the page's own world, where frameworks keep their records of it. It only reads.
// See engine.Debugger for what it returns, and element.go for the facts.

/** @this {any} an element, with whatever its framework has put on it */
// eslint-disable-next-line no-unused-vars -- Go calls it.
function probe() {
  const MOST_LEVELS = 200;
  const MOST_VALUES = 150;
  /** @type {unknown[]} */
  const values = [];
  /** @type {{framework: string, frames: object[], handlers: object[]}} */
  const facts = { framework: '', frames: [], handlers: [] };
  /** Numbers a function or an event target, from 1. @param {unknown} value */
  const keep = (value) => values.indexOf(value) + 1 || (values.length < MOST_VALUES ? values.push(value) : 0);
  /** @param {unknown} value */
  const keepFunction = (value) => (typeof value === 'function' ? keep(value) : 0);
  /** @param {object} holder @param {string} prefix @returns {any} */
  const expando = (holder, prefix) =>
    Reflect.get(holder, Object.keys(holder).find((key) => key.startsWith(prefix)) ?? prefix);
  /** A form's fields hide its members. @param {any} node @param {string} name @returns {any} */
  const member = (node, name) => Reflect.get(Object.getPrototypeOf(node), name, node);

  /** @param {string} event @param {any} handler @param {string} on what holds it, if not the element */
  function handle(event, handler, on) {
    for (const each of [handler].flat()) if (keepFunction(each)) facts.handlers.push({ event, on, value: keep(each) });
  }

  /** @param {any} props @param {string} on */
  function handleProps(props, on) {
    for (const name of Object.keys(props ?? {}))
      if (/^(on[A-Z]|(formA|a)ction$)/.test(name)) handle(name, props[name], on);
  }

  /** @param {any} type @returns {any} the function inside memo and forwardRef */
  const unwrap = (type) => (type && typeof type === 'object' && unwrap(type.render ?? type.type)) || type;

  /** @param {any} fiber */
  function react(fiber) {
    facts.framework = 'React';
    // The owner is the component whose code wrote the tag, and so is the next frame.
    for (let step = fiber, n = 0; step && n < MOST_LEVELS; step = step._debugOwner ?? step.owner, n++) {
      const type = unwrap(step.type);
      const { fileName: file, lineNumber: line } = step._debugSource ?? {};
      const stack = (step._debugStack ?? step.debugStack)?.stack?.split(/\n.*react.stack.bottom.frame/)[0];
      const name = n ? (step.type?.displayName ?? type?.displayName ?? type?.name ?? step.name) : '';
      facts.frames.push({ name, file, line, stack: stack?.slice(0, 4000), value: keepFunction(type) });
    }
    if (!('_debugOwner' in fiber)) {
      for (let step = fiber.return, n = 0; step && n < MOST_LEVELS; step = step.return, n++)
        if (keepFunction(unwrap(step.type))) facts.frames.push({ value: keep(unwrap(step.type)) });
    }
    for (let step = fiber, n = 0; step && n < MOST_LEVELS; step = step.return, n++) {
      const isHost = typeof step.type === 'string';
      const name = isHost ? step.type : (step.type?.displayName ?? unwrap(step.type)?.name ?? 'component');
      const props = isHost ? expando(step.stateNode, '__reactProps$') : step.memoizedProps;
      handleProps(props, step.stateNode === element ? '' : name);
    }
  }

  /** @param {any} node */
  function vue(node) {
    facts.framework = 'Vue';
    facts.frames.push({});
    for (let step = node.__vnode?.ctx ?? node.__vueParentComponent, n = 0; step && n < MOST_LEVELS; n++) {
      const { name, __name, __file, render, setup } = step.type;
      const file = __file?.split('/').pop().replace(/\.\w+$/, '');
      facts.frames.push({ name: name ?? __name ?? file, home: __file, value: keepFunction(render ?? setup) });
      handleProps(step.vnode.props, name ?? __name ?? 'component');
      step = step.vnode.ctx ?? step.parent;
    }
  }

  /** @param {any} meta */
  function svelte({ loc, parent }) {
    facts.framework = 'Svelte';
    // Before version 5, lines counted from 0.
    facts.frames.push({ file: loc.file, line: loc.line + Number('char' in loc) });
    let home = loc.file;
    for (let step = parent, n = 0; step && n < MOST_LEVELS; step = step.parent, n++) {
      if (step.type !== 'component') continue;
      facts.frames.push({ name: step.componentTag, home, file: step.file, line: step.line });
      home = step.file;
    }
    facts.frames.push({ name: home.split('/').pop().replace(/\.\w+$/, ''), home });
  }

  /**
   * Frameworks that share one listener keep the app's functions on the element.
   * @param {any} node @param {string} on
   */
  function storedHandlers(node, on) {
    for (const key of Reflect.ownKeys(node)) {
      const name = typeof key === 'symbol' ? (key.description ?? '') : key;
      const held = Object.getOwnPropertyDescriptor(node, key)?.value;
      if (/^__[a-z]+$/.test(name)) handle(name.slice(2), held, on);
      const table = /^(_vei|events)$/.test(name) ? held : held instanceof Node ? null : held?.events;
      for (const [event, entry] of Object.entries(table ?? {}))
        handle(event, [entry].flat().map((each) => each?.value ?? each?.handler ?? each), on);
    }
  }

  const element = this;
  const tag = member(element, 'localName');
  let node = element;
  for (let n = 0; node && n < MOST_LEVELS; node = member(node, 'parentNode') ?? node.host, n++) {
    const on = n ? (member(node, 'localName') ?? 'document') : '';
    const fiber = expando(node, '__reactFiber$');
    if (!facts.framework && (fiber || node.__vueParentComponent || node.__svelte_meta)) {
      if (fiber) react(fiber);
      else if (node.__svelte_meta) svelte(node.__svelte_meta);
      else vue(node);
      if (n) Object.assign(facts, { inside: on });
    }
    storedHandlers(node, on);
    facts.handlers.push({ on, value: keep(node) });
  }
  facts.handlers.push({ on: 'window', value: keep(window) });

  const twins = [...Document.prototype.getElementsByTagName.call(document, tag)];
  const attributes = Object.fromEntries(
    [...member(element, 'attributes')].slice(0, 50).map(({ name, value }) => [name, value.slice(0, 500)]),
  );
  const text = member(element, 'textContent').trim().slice(0, 200);
  const url = location.href.split('#')[0];
  const about = { tag, attributes, text, url, index: twins.indexOf(element), twins: twins.length };
  return [JSON.stringify({ ...facts, ...about }), ...values];
}
