import { Suspense } from 'react';
import { Finished } from './client.jsx';
import { delay } from './store.js';

async function Offer() {
  await delay(600);
  return <><p>Today: teapots at half price.</p><Finished /></>;
}

export default function Home() {
  return (
    <>
      <h1>Corner shop</h1>
      <Suspense fallback={<p>Loading…</p>}><Offer /></Suspense>
    </>
  );
}
