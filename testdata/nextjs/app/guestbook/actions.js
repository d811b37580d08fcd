'use server';
import { revalidatePath } from 'next/cache';
import { redirect } from 'next/navigation';
import { delay, store } from '../store.js';

function save(entries) {
  store.entries = entries;
  store.log.push(`guestbook ${JSON.stringify(entries)}`);
  revalidatePath('/guestbook');
}

export async function sign(_, form) {
  await delay(400);
  const message = form.get('message');
  if (message.length < 3) return 'Write at least 3 characters';
  save([...store.entries, message]);
  return '';
}

export async function remove(message) {
  await delay(200);
  save(store.entries.filter((entry) => entry !== message));
}

export async function leave() {
  store.log.push('left');
  redirect('/');
}
