// Each widget posts its real state, so that no test has to believe what reins prints.
import { useState } from 'react';

export function post(name, value) {
  fetch('/log', { method: 'POST', body: `${name} ${typeof value === 'string' ? value : JSON.stringify(value)}` });
}

export function usePosted(name, initial, spell = (value) => value) {
  const [value, setValue] = useState(initial);
  return [value, (next) => (setValue(next), post(name, spell(next)))];
}

export const fruits = ['Apple', 'Banana', 'Cherry', 'Damson', 'Elderberry', 'Fig', 'Grape'];
export const optionsOf = (labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));
export const people = ['Ann', 'Bob', 'Cem', 'Dara', 'Eli', 'Fay'].map((name, i) => ({
  id: i + 1, key: i + 1, name, role: i % 2 ? 'Editor' : 'Admin', age: 20 + ((i * 17) % 31),
}));
