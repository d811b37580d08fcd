import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import { fruits, optionsOf, post } from '../state.js';

const options = optionsOf(fruits);

async function search(text) {
  await fetch('/index.html?delay=200');
  return options.filter(({ value }) => value.includes(text.toLowerCase()));
}

export default function Page() {
  const field = (label, Kind, props) => (
    <div>
      <label htmlFor={label}>{label}</label>
      <Kind inputId={label} options={options} {...props}
        onChange={(chosen) => post(label.toLowerCase(), chosen.value ?? chosen.map(({ value }) => value))} />
    </div>
  );
  return (
    <>
      {field('Fruit', Select)}
      {field('Basket', Select, { isMulti: true, defaultValue: [options[5]] })}
      {field('Remote', AsyncSelect, { loadOptions: search })}
      {field('Fixed', Select, { isSearchable: false })}
    </>
  );
}
