// Next.js bundles each route apart, so what routes share hangs on the global object.
export const store = (globalThis.store ??= { log: [], entries: ['First!'] });

export const products = ['Kettle', 'Teapot', 'Toaster'];

// Stands for a slow database.
export const delay = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
