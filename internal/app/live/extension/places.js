// Which pages may be shared. The server's own may not, since people approve things there.

/** @type {URL[]} */
let servers = [];

/** @param {string[]} addresses every address by which the server is known */
export function setServers(addresses) {
  servers = addresses.map((address) => new URL(address));
}

/** @param {URL} url */
function isLoopback({ hostname }) {
  return /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/.test(hostname);
}

/** @param {string} address */
export function isServer(address) {
  let url;
  try {
    url = new URL(address.replace(/^(blob|filesystem|view-source):/i, ''));
  } catch {
    return false;
  }
  return servers.some(
    (server) =>
      url.port === server.port && (url.hostname === server.hostname || (isLoopback(url) && isLoopback(server))),
  );
}

/** Fetch patterns that match at least all that isServer does. */
export function serverPatterns() {
  return servers.map((server) => ({
    urlPattern: server.port ? `*:${server.port}/*` : isLoopback(server) ? '*' : `*${server.hostname}/*`,
  }));
}

/**
 * Says why an agent may not be on a page, or nothing.
 * @param {string} address
 */
export function whyNot(address) {
  if (isServer(address)) return "the server's own pages cannot be shared";
  return /^(https?:|data:|blob:(https?:|null)|about:blank($|[#?]))/i.test(address)
    ? ''
    : 'only web pages can be shared';
}

/**
 * Reads the server's address as a person types it.
 * @param {string} typed
 */
export function parseServer(typed) {
  const text = typed.trim();
  const hasScheme = text.includes('://');
  let url;
  try {
    url = new URL(hasScheme ? text : `http://${text}`);
  } catch {
    throw new Error('That is not an address. Write it as 127.0.0.1:7346.');
  }
  if (!hasScheme && !isLoopback(url)) url = new URL(`https://${text}`);
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url))) {
    throw new Error('Use https for another machine, or the key would travel in the clear.');
  }
  return url.origin + url.pathname.replace(/\/(ui\/?)?$/, '');
}
