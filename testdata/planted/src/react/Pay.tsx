import Button from '@mui/material/Button';
import { type FormEvent, useState } from 'react';
import { formatTotal, loadOrder } from '../cart';

export function Pay() {
  const [total, setTotal] = useState('');
  async function onSubmit(event: FormEvent) {
    event.preventDefault();
    try {
      const order = await loadOrder();
      setTotal(formatTotal(order));
    } catch (error) {
      return error;
    }
  }
  return (
    <form onSubmit={onSubmit}>
      <Button type="submit">Pay</Button>
      <Button>Cancel</Button> {/* bug: library-dead */}
      <output>{total}</output>
    </form>
  );
}
