'use client';
import { useActionState } from 'react';
import { sign } from './actions.js';

export default function SignForm() {
  const [error, action, pending] = useActionState(sign, '');
  return (
    <form action={action}>
      <label>Message <input name="message" /></label>
      <button disabled={pending}>{pending ? 'Signing…' : 'Sign'}</button>
      {error && <p role="alert">{error}</p>}
    </form>
  );
}
