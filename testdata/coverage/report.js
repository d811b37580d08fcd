// Runs before each page, and reports each of Istanbul's counters when it is first counted. The test sets COLLECTOR.
/* global COLLECTOR */
{
  const send = (...words) => navigator.sendBeacon(COLLECTOR, words.join(' '));
  const watched = (counts, ...name) => new Proxy(counts, {
    set: (_, key, count) => (count === 1 && send(...name, key), Reflect.set(counts, key, count)),
  });
  globalThis.__coverage__ = new Proxy({}, {
    set(files, path, data) {
      send(path, 'loaded');
      for (const id in data.b) data.b[id] = watched(data.b[id], path, 'b', id);
      return Reflect.set(files, path, { ...data, s: watched(data.s, path, 's'), f: watched(data.f, path, 'f') });
    },
  });
}
