// A form's fields hide its DOM members: with <input name="matches">, form.matches is that input, in an isolated world
// too. So the bundler renames every use of such a member to an alias, and the aliases are defined here.

/* global DOM_ALIASES */
// @ts-expect-error The bundler defines it.
const aliases = /** @type {Record<string, string>} */ (DOM_ALIASES);

for (const [name, alias] of Object.entries(aliases)) {
  // Objects other than nodes have members of the same names, and nothing hides those.
  Reflect.defineProperty(Object.prototype, alias, {
    configurable: true,
    get() {
      return this[name];
    },
    set(value) {
      this[name] = value;
    },
  });
  for (const { prototype } of [EventTarget, Node, Element, HTMLElement]) {
    const member = Reflect.getOwnPropertyDescriptor(prototype, name);
    if (member) Reflect.defineProperty(prototype, alias, { ...member, enumerable: false });
  }
}
