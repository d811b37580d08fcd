'use client';
import { useState } from 'react';
import { post } from '../../client.jsx';

export default function Buy({ name }) {
  const [count, setCount] = useState(0);
  function add() {
    setCount(count + 1);
    post('cart', { name, count: count + 1 });
  }
  return <p><button onClick={add}>Add to cart</button> {count} in the cart</p>;
}
