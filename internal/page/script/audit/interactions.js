// Keeps the slowest interactions. By itself the browser keeps only those of over 100 ms.

/** The browser reports no shorter interaction, but for the first. */
const SHORTEST_INTERACTION_MS = 16;
const SLOWEST_KEPT = 10;

/**
 * @typedef {object} Interaction
 * @property {number} id
 * @property {number} value the duration of its longest event
 * @property {string} event the one whose listeners ran longest
 * @property {number} handlers for how long
 * @property {WeakRef<Node>} [target]
 */

/** @type {Interaction[]} */
let slowest = [];
/** @type {PerformanceObserver | undefined} */
let interactionObserver;

/** @param {any[]} entries */
function noteInteractions(entries) {
  const byId = new Map(slowest.map((each) => [each.id, each]));
  for (const { interactionId: id, duration, name, processingStart, processingEnd, target } of entries.filter(
    (each) => each.interactionId,
  )) {
    /** @type {Interaction} */
    const known = byId.get(id) ?? { id, value: 0, event: name, handlers: 0 };
    known.value = Math.max(known.value, duration);
    if (processingEnd - processingStart > known.handlers)
      [known.event, known.handlers] = [name, processingEnd - processingStart];
    if (target) known.target ??= new WeakRef(target);
    byId.set(id, known);
  }
  slowest = [...byId.values()].sort((a, b) => b.value - a.value).slice(0, SLOWEST_KEPT);
}

export function watchInteractions() {
  interactionObserver = new PerformanceObserver((list) => noteInteractions(list.getEntries()));
  interactionObserver.observe(
    /** @type {any} */ ({ type: 'event', buffered: true, durationThreshold: SHORTEST_INTERACTION_MS }),
  );
}

/** @param {any[]} further entries that were got in another way */
export function slowestInteractions(further) {
  noteInteractions([...(interactionObserver?.takeRecords() ?? []), ...further]);
  return slowest;
}
