'use client';
import dynamic from 'next/dynamic';
import { useState } from 'react';

const loading = () => <p>Loading…</p>;
const Sales = dynamic(() => import('./sales.jsx'), { ssr: false, loading });
const Export = dynamic(() => import('./export.jsx'), { ssr: false, loading });

export default function Report() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <h1>Report</h1>
      <Sales />
      <button aria-expanded={open} onClick={() => setOpen(!open)}>Export options</button>
      {open && <Export />}
    </>
  );
}
