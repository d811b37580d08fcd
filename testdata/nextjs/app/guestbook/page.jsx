import { Finished } from '../client.jsx';
import { store } from '../store.js';
import { leave, remove } from './actions.js';
import SignForm from './form.jsx';

export const metadata = { title: 'Guestbook' };

export default function Guestbook() {
  return (
    <>
      <h1>Guestbook</h1>
      <SignForm />
      <ul>
        {store.entries.map((entry) => (
          <li key={entry}><form action={remove.bind(null, entry)}>{entry} <button>Delete</button></form></li>
        ))}
      </ul>
      <form action={leave}><button>Leave</button></form>
      <Finished />
    </>
  );
}
