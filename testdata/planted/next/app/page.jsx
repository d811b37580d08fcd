import { Orders } from './orders';

export default function Home() {
  return (
    <main>
      <h1>Shop</h1>
      <Orders />
      <button>Export</button> {/* bug: next-dead */}
      <p className="late">Late</p>
      <div className="table">Every order of the year</div>
    </main>
  );
}
