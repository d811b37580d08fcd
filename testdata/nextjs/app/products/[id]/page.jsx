import Link from 'next/link';
import { Finished } from '../../client.jsx';
import { delay, products } from '../../store.js';
import Buy from './buy.jsx';

export const generateMetadata = async ({ params }) => ({ title: products[(await params).id] });

export default async function Product({ params }) {
  const id = Number((await params).id);
  await delay(400);
  return (
    <>
      <h1>{products[id]}</h1>
      <Buy name={products[id]} />
      <p><Link href={`/products/${(id + 1) % products.length}`}>Next product</Link></p>
      <Finished />
    </>
  );
}
