import Form from 'next/form';
import Link from 'next/link';
import { Finished } from '../client.jsx';
import { delay, products } from '../store.js';

export const metadata = { title: 'Products' };

export default async function Products({ searchParams }) {
  const { q = '' } = await searchParams;
  await delay(300);
  return (
    <>
      <h1>Products</h1>
      <Form action="/products"><label>Search <input name="q" defaultValue={q} /></label></Form>
      <ul>
        {products.map((name, id) => name.includes(q) && <li key={id}><Link href={`/products/${id}`}>{name}</Link></li>)}
      </ul>
      <Finished />
    </>
  );
}
