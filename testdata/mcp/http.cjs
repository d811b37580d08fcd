const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { overHTTP, eventually } = require('./client.cjs');

const { SERVER, KEY, SHOP } = process.env;
const reins = (...args) => execFileSync('reins', args, { encoding: 'utf8', stdio: 'pipe' }).trim();
const namesOf = async ({ client }) => (await client.listTools()).tools.map((tool) => tool.name);

async function groups() {
  await assert.rejects(overHTTP(`${SERVER}/mcp`, 'reins_wrong'));
  await assert.rejects(overHTTP(`${SERVER}/mcp?groups=brwser`, KEY), /no group of tools/);
  const all = await namesOf(await overHTTP(`${SERVER}/mcp`, KEY));
  for (const name of ['open', 'get_text', 'script_run']) assert.ok(all.includes(name), name);
  for (const name of ['upload', 'pdf', 'state_save', 'confirm']) assert.ok(!all.includes(name), name);
  const scripts = await overHTTP(`${SERVER}/mcp?groups=scripts`, KEY);
  assert.ok((await namesOf(scripts)).every((name) => name.startsWith('script_')));
  const refused = await scripts.call('open', { url: SHOP });
  assert.ok(refused.isError);
  assert.match(refused.text, /in the group "core", which was not chosen\nhint: add core to \?groups=/);
}

async function theLoop() {
  const { call } = await overHTTP(`${SERVER}/mcp?groups=browser&session=mcp`, KEY);
  assert.match((await call('open', { url: SHOP })).text, /^--- PAGE_CONTENT[^]*heading "Teas"/);
  const {
    content: [text, link],
  } = await call('screenshot', {});
  assert.deepEqual([link.type, link.uri], ['resource_link', text.text]);
  assert.equal((await fetch(link.uri)).headers.get('content-type'), 'image/png');
  await call('script_create', { name: 'title', steps: ['open ${where}', 'get title'] });
  assert.match(
    (await call('script_run', { name: 'title', values: { where: `${SHOP}/help` } })).text,
    /\$ get title\nHelp/,
  );
}

async function aRevokedKey() {
  const { call } = await overHTTP(`${SERVER}/mcp`, reins('key', 'create', 'brief'));
  await call('open', { url: `${SHOP}/cart` });
  const [session] = reins('session', 'list').match(/^\S+(?= .*cart)/m);
  const waiting = call('wait', { text: 'never', timeout: '5m' }).then((result) => result.text);
  await eventually(() => reins('status', '--session', session).includes('busy with wait'));
  reins('key', 'revoke', 'brief');
  await eventually(() => !reins('session', 'list').includes(session));
  assert.match(await waiting, /revoked/);
}

async function limits() {
  const post = async (key, body) =>
    (await fetch(`${SERVER}/v1/script_list`, { method: 'POST', headers: { Authorization: `Bearer ${key}` }, body }))
      .status;
  // The server may close the connection before so large a body has been sent.
  assert.equal(await post(KEY, `{${' '.repeat(5 << 20)}}`).catch(() => 413), 413);
  await eventually(async () => (await post('reins_wrong')) === 429);
  assert.equal(await post(KEY), 200);
}

groups()
  .then(theLoop)
  .then(aRevokedKey)
  .then(limits)
  .then(() => process.exit());
