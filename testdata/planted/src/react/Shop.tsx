import { useState } from 'react';
import { Pay } from './Pay';

interface Row {
  id: number;
  buyer?: { name: string };
}

function labelOf(row: Row) {
  return row.buyer!.name; // bug: react-field
}

const order = JSON.parse('{"customer":{"name":"Ada"}}');

export function Shop() {
  const [note, setNote] = useState('');
  function printLabel() {
    setNote(labelOf({ id: 1 }));
  }
  function restore() {
    try {
      setNote(JSON.parse('{draft').note); // bug: react-parse
    } catch {
      // Nothing was saved.
    }
  }
  return (
    <main>
      <h1>Shop</h1>
      <Pay />
      <button onClick={printLabel}>Print</button>
      <button onClick={restore}>Restore</button>
      <button>Save</button> {/* bug: react-dead */}
      <button onDoubleClick={() => setNote('shared')}>Share</button> {/* bug: react-event */}
      <p className="price sale">{note || '4.50'}</p>
      <p className="buyer">Buyer: {order.buyer?.name}</p> {/* bug: react-silent */}
      <div className="card">
        <div className="banner">Free delivery</div>
      </div>
    </main>
  );
}
