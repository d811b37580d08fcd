import { store } from '../../store.js';

export const GET = () => new Response(store.log.join('\n') + '\n');

export async function POST(request) {
  store.log.push(await request.text());
  return new Response(null, { status: 204 });
}
