import { Finished, Slow } from '../client.jsx';

const weeks = Array.from({ length: 52 }, (_, i) => 20 + ((i * 37) % 80));

export default function Sales() {
  return (
    <>
      <svg role="img" aria-label="Sales by week" viewBox="0 0 520 100">
        {weeks.map((sold, i) => (
          <Slow key={i}><rect x={i * 10} y={100 - sold} width="8" height={sold} fill="#36c" /></Slow>
        ))}
      </svg>
      <p>{weeks.length} weeks of sales</p>
      <Finished />
    </>
  );
}
