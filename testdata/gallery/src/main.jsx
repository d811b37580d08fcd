import { Suspense, lazy, startTransition, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

const pages = Object.fromEntries(
  Object.entries(import.meta.glob('./pages/*.jsx')).map(([path, load]) => [path.slice(8, -4), lazy(load)]),
);

function App() {
  const [route, setRoute] = useState(location.hash.slice(2));
  useEffect(() => addEventListener('hashchange', () => startTransition(() => setRoute(location.hash.slice(2)))), []);
  const Page = pages[route];
  return (
    <>
      <nav>{Object.keys(pages).map((name) => <a key={name} href={`#/${name}`}>{name}</a>)}</nav>
      <main>
        <Suspense fallback={<p>Loading…</p>}>
          <h1>{Page ? `The ${route} page` : 'Gallery'}</h1>
          {Page && <Page />}
        </Suspense>
      </main>
    </>
  );
}

createRoot(document.getElementById('root')).render(<App />);
