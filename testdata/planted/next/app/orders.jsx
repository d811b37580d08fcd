'use client';
import { useState } from 'react';

export function Orders() {
  const [orders, setOrders] = useState([]);
  function sort() {
    try {
      setOrders(orders.sorted()); // bug: next-swallowed
    } catch (error) {
      return error;
    }
  }
  function open() {
    location.hash = orders[0].id; // bug: next-field
  }
  return (
    <p>
      <button onClick={sort}>Sort</button>
      <button onClick={open}>Latest</button>
    </p>
  );
}
