'use client';
import { useState } from 'react';
import { Finished, Slow, post } from '../client.jsx';

const terms = Array.from({ length: 150 }, (_, i) => <Slow key={i}>{i % 50 ? '' : 'We keep your data safe. '}</Slow>);

// What is typed before hydration stays in the field but never reaches React's state, which is what is posted.
export default function SignUp() {
  const [state, setState] = useState({ name: '', email: '', plan: 'Free', news: false });
  const [done, setDone] = useState(false);
  const bind = (key, property = 'value') => ({
    [property]: state[key],
    onChange: (event) => setState({ ...state, [key]: event.target[property] }),
  });
  async function submit(event) {
    event.preventDefault();
    await post('signup', state);
    setDone(true);
  }
  return (
    <form onSubmit={submit}>
      <h1>Sign up</h1>
      <label>Name <input required {...bind('name')} /></label>
      <label>Email <input type="email" {...bind('email')} /></label>
      <label>Plan <select {...bind('plan')}><option>Free</option><option>Team</option></select></label>
      <label><input type="checkbox" {...bind('news', 'checked')} /> Send me news</label>
      <p>{terms}</p>
      <button>Create account</button>
      <p role="status">{done && `Welcome, ${state.name}`}</p>
      <Finished />
    </form>
  );
}
