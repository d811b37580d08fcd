'use client';
import { useEffect, useState } from 'react';

export const post = (what, state) => fetch('/api/log', { method: 'POST', body: `${what} ${JSON.stringify(state)}` });

// Appears once the part of the page that holds it has hydrated.
export function Finished() {
  const [hydrated, setHydrated] = useState(false);
  useEffect(() => setHydrated(true), []);
  return hydrated && <div className="finished" />;
}

// Takes 4 ms to render in the browser. Many of them make React hydrate in slices, as it does on a large page.
export function Slow({ children }) {
  const until = performance.now() + (typeof window === 'undefined' ? 0 : 4);
  while (performance.now() < until);
  return children;
}
