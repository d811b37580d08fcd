// Reads and writes all that one origin stores. It runs in a blank page of that origin, so no site's code is near.
// IndexedDB is spelled as Playwright's storageState spells it.

/** @typedef {{name: string, value: string}} Item */
/** @typedef {{keyPath?: string, keyPathArray?: string[]}} Keyed */
/** @typedef {Keyed & {name: string, unique: boolean, multiEntry: boolean}} Index */
/** @typedef {Keyed & {name: string, autoIncrement: boolean, indexes: Index[], records: Record<string, any>[]}} Store */
/** @typedef {{name: string, version: number, stores: Store[]}} Database */

const LARGEST_DATABASE = 16 << 20;
/** @type {Record<string, any>} */
const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};
const ODD_VALUES = new Map([
  ['undefined', undefined],
  ['null', null],
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
  ['-0', -0],
]);

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;

/**
 * Throws for what has no spelling, such as a Blob or a CryptoKey.
 * @param {any} value
 * @param {{seen: Map<object, number>, plain: boolean}} state
 * @returns {any}
 */
function encode(value, state) {
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  const odd = [...ODD_VALUES].find(([, each]) => Object.is(each, value));
  if (!odd && /^(string|number|boolean)$/.test(typeof value)) return value;
  state.plain &&= /^(Object|Array|Null)$/.test(kind) && !state.seen.has(value);
  if (odd) return { v: odd[0] };
  if (state.seen.has(value)) return { ref: state.seen.get(value) };
  const id = state.seen.size + 1;
  if (/^(Object|Array|Map|Set)$/.test(kind)) state.seen.set(value, id);
  /** @param {any[]} members */
  const list = (members) => members.map((member) => encode(member, state));
  // Playwright 1.64 and earlier read only this form, and later ones read it too.
  switch (kind) {
    case 'Object':
      return { o: Object.entries(value).map(([k, v]) => ({ k, v: encode(v, state) })), id };
    case 'Array':
      return { a: list([...value]), id };
    case 'Map':
      return { m: [...value].map(list).map(([k, v]) => ({ k, v })), id };
    case 'Set':
      return { s: list([...value]), id };
    case 'Date':
      return { d: value.toJSON() };
    case 'BigInt':
      return { bi: String(value) };
    case 'RegExp':
      return { r: { p: value.source, f: value.flags } };
    case 'Error':
      return { e: { n: value.name, m: value.message, s: value.stack } };
    case 'ArrayBuffer':
      return { ab: { b: toBase64(new Uint8Array(value)) } };
  }
  const k = Object.keys(TYPED_ARRAYS).find((name) => value instanceof TYPED_ARRAYS[name]);
  if (!k) throw new TypeError(kind);
  return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k } };
}

/** @param {any} value @param {any[]} seen @returns {any} */
function decode(value, seen) {
  if (typeof value !== 'object' || value === null) return value;
  const tag = ['a', 's', 'o', 'm'].find((each) => value[each]);
  /** @param {any} member */
  const halves = (member) => (tag === 'o' || tag === 'm' ? [member.k, member.v] : [member]);
  if (tag) return decodeMembers([tag, ...value[tag].flatMap(halves)], seen, value.id);
  // Playwright 1.66 writes a collection as a list that begins with its tag.
  if (Array.isArray(value)) return decodeMembers(value, seen);
  if ('ref' in value) return seen[value.ref - 1];
  if ('v' in value) return ODD_VALUES.get(value.v);
  if ('d' in value) return new Date(value.d ?? NaN);
  if (value.bi) return BigInt(value.bi);
  if (value.r) return new RegExp(value.r.p, value.r.f);
  if (value.e) return Object.assign(new Error(value.e.m), { name: value.e.n, stack: value.e.s });
  if (value.ab) return fromBase64(value.ab.b);
  if (value.ta) return new TYPED_ARRAYS[value.ta.k](fromBase64(value.ta.b));
  throw new TypeError('a record has a value of an unknown kind');
}

/** @param {any[]} tagged @param {any[]} seen @param {number} [id] */
function decodeMembers([tag, ...encoded], seen, id = seen.length + 1) {
  /** @type {any} */
  const made = tag === 'a' ? [] : tag === 's' ? new Set() : tag === 'm' ? new Map() : {};
  seen[id - 1] = made;
  const members = encoded.map((member) => decode(member, seen));
  members.forEach((member, i) => {
    if (tag === 'a') made.push(member);
    else if (tag === 's') made.add(member);
    else if (i % 2 && tag === 'm') made.set(members[i - 1], member);
    else if (i % 2)
      Object.defineProperty(made, members[i - 1], { value: member, enumerable: true, configurable: true });
  });
  return made;
}

/** @param {string} name @param {unknown} value */
function spell(name, value) {
  const state = { seen: new Map(), plain: true };
  const encoded = encode(value, state);
  return state.plain ? { [name]: value } : { [`${name}Encoded`]: encoded };
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    request.addEventListener('blocked', () =>
      reject(new Error('a tab has another version of the database open; load the state before opening the site')),
    );
  });
}

/** @param {{keyPath: string | string[] | null}} keyed @returns {Keyed} */
const pathOf = ({ keyPath }) =>
  Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };

/** @param {IDBObjectStore} store @param {{bytes: number, unspelled: Set<string>}} tally @returns {Promise<Store>} */
async function readStore(store, tally) {
  const indexes = [...store.indexNames]
    .map((name) => store.index(name))
    .map((index) => ({ name: index.name, ...pathOf(index), multiEntry: index.multiEntry, unique: index.unique }));
  const [records, request] = [/** @type {Store['records']} */ ([]), store.openCursor()];
  for (let cursor; tally.bytes <= LARGEST_DATABASE && (cursor = await outcome(request)); cursor.continue()) {
    try {
      records.push({ ...(store.keyPath === null && spell('key', cursor.key)), ...spell('value', cursor.value) });
      tally.bytes += JSON.stringify(records.at(-1)).length;
    } catch (error) {
      tally.unspelled.add(/** @type {Error} */ (error).message);
    }
  }
  return { name: store.name, autoIncrement: store.autoIncrement, ...pathOf(store), indexes, records };
}

/** @param {string} name @param {string[]} omitted @returns {Promise<Database[]>} */
async function readDatabase(name, omitted) {
  const database = await outcome(indexedDB.open(name));
  const [tally, stores] = [{ bytes: 0, unspelled: new Set() }, /** @type {Store[]} */ ([])];
  for (const store of database.objectStoreNames)
    stores.push(await readStore(database.transaction(store).objectStore(store), tally));
  database.close();
  if (tally.bytes > LARGEST_DATABASE) {
    omitted.push(`the database ${name}, which has more than 16 MiB`);
    return [];
  }
  if (tally.unspelled.size)
    omitted.push(`the records of the database ${name} that hold a ${[...tally.unspelled].join(' or ')}`);
  return [{ name, version: database.version, stores }];
}

/** @param {Database} saved */
function openDatabase(saved) {
  const request = indexedDB.open(saved.name, saved.version);
  request.onupgradeneeded = () => {
    for (const name of [...request.result.objectStoreNames]) request.result.deleteObjectStore(name);
    for (const { name, autoIncrement, keyPath, keyPathArray, indexes } of saved.stores) {
      const store = request.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
    }
  };
  return outcome(request);
}

/**
 * One of the same version is refilled, since a tab that has it open would block its deletion.
 * @param {Database} saved
 */
async function writeDatabase(saved) {
  const present = (await indexedDB.databases()).find(({ name }) => name === saved.name);
  if (present && present.version !== saved.version) await outcome(indexedDB.deleteDatabase(saved.name));
  const database = await openDatabase(saved);
  for (const { name, records } of saved.stores) {
    const transaction = database.transaction(name, 'readwrite');
    const store = transaction.objectStore(name);
    store.clear();
    for (const record of records)
      store.put(
        'value' in record ? record.value : decode(record.valueEncoded, []),
        record.key ?? decode(record.keyEncoded, []),
      );
    await new Promise((resolve, reject) =>
      Object.assign(transaction, { oncomplete: resolve, onabort: () => reject(transaction.error) }),
    );
  }
  database.close();
}

/** A key such as getItem or length hides the area's own members from Object.keys. @param {Storage} area */
function readItems(area) {
  return Array.from({ length: area.length }, (_, i) => area.key(i) ?? '')
    .sort()
    .map((name) => ({ name, value: area.getItem(name) }));
}

export async function readOrigin() {
  const [omitted, databases] = [/** @type {string[]} */ ([]), /** @type {Database[]} */ ([])];
  for (const { name = '' } of await indexedDB.databases()) databases.push(...(await readDatabase(name, omitted)));
  return {
    localStorage: readItems(localStorage),
    sessionStorage: readItems(sessionStorage),
    indexedDB: databases,
    omitted,
  };
}

/** @param {{localStorage: Item[] | null, indexedDB?: Database[]}} saved */
export async function writeOrigin(saved) {
  for (const { name, value } of saved.localStorage ?? []) localStorage.setItem(name, value);
  for (const database of saved.indexedDB ?? []) await writeDatabase(database);
}
