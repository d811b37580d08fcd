// The sample shop's search, cart and cookie notice.

const SEARCH_DELAY_MS = 150;

/** @typedef {{count: number, total: string, items: Record<string, Record<string, string>>}} Cart */

/** @param {string} id @param {string | number} text */
function setText(id, text) {
  document.getElementById(id)?.replaceChildren(String(text));
}

/** @param {Cart} cart */
function showCart(cart) {
  setText('count', cart.count);
  setText('total', cart.total);
  for (const row of document.querySelectorAll('tr[data-item]')) {
    const item = cart.items[row.getAttribute('data-item') ?? ''];
    if (!item) row.remove();
    for (const cell of item ? row.querySelectorAll('[data-field]') : [])
      cell.textContent = item[cell.getAttribute('data-field') ?? ''];
  }
  document.getElementById('empty')?.toggleAttribute('hidden', cart.count > 0);
  document.getElementById('filled')?.toggleAttribute('hidden', cart.count === 0);
}

document.addEventListener('click', async ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const { product, by = '', name } = target.dataset;
  if (product) {
    const response = await fetch('/api/cart', { method: 'POST', body: new URLSearchParams({ product, by }) });
    showCart(await response.json());
    setText('added-name', `Added ${name}.`);
    document.getElementById('added')?.removeAttribute('hidden');
  } else if (target.parentElement?.id === 'consent') {
    document.cookie = `consent=${target.value}; path=/; samesite=lax`;
    target.parentElement.remove();
  }
});

let searchTimer = 0;
document.addEventListener('input', ({ target }) => {
  const list = document.getElementById('products');
  if (!list || !(target instanceof HTMLInputElement)) return;
  clearTimeout(searchTimer);
  searchTimer = setTimeout(async () => {
    const query = target.value;
    const html = await (await fetch(`/search?${new URLSearchParams({ q: query })}`)).text();
    // The server has escaped it, and a later search may have overtaken this one.
    if (query === target.value) list.innerHTML = html;
  }, SEARCH_DELAY_MS);
});
