const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const { overStdio, withDefaultVariables, eventually } = require('./client.cjs');

const { BASE, SHOP } = process.env;
const reins = (...args) => execFileSync('reins', args, { encoding: 'utf8' });
const sizeOf = (image) => [16, 20].map((at) => Buffer.from(image.data, 'base64').readUInt32BE(at));

async function theCore() {
  const { client, call } = await overStdio();
  const { tools } = await client.listTools();
  assert.ok(JSON.stringify({ tools }).length <= 12000);
  const hints = Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations]));
  assert.deepEqual(
    [
      hints.snapshot.readOnlyHint,
      hints.click,
      hints.wait.destructiveHint,
      hints.screenshot.destructiveHint,
      hints.open.destructiveHint,
      hints.wait.readOnlyHint,
    ],
    [true, undefined, false, false, false, false],
  );
  assert.doesNotMatch(JSON.stringify(tools), /\bprint| --\w/i);

  const { text } = await call('open', { url: `${SHOP}/login` });
  assert.match(text, /^--- PAGE_CONTENT nonce=(\w+) origin=http:[^]*\n--- END_PAGE_CONTENT nonce=\1 ---$/);
  const ref = (name) => text.match(`(@e\\d+) textbox "${name}"`)[1];
  assert.match(
    (
      await call('fill', {
        target: ref('Email'),
        value: 'admin@test.com',
        more: [ref('Password'), 'secret'],
        submit: true,
      })
    ).text,
    /Welcome back/,
  );
  await call('open', { url: `${BASE}/broken.html` });
  const filled = await call('fill', { target: '#a', value: '1', more: [{ target: '#b', value: '2' }] });
  assert.match(filled.text, /value="1"[^]*value="2"/);
  assert.match((await call('click', { target: 'button' })).text, /! 500 GET/);
  const [id] = (await call('network_requests', { failed: true })).text.match(/\br\d+/);
  assert.match((await call('network_request', { id })).text, /out of tea/);
  assert.match((await call('errors', {})).text, /no tea/);
  assert.match((await call('console', {})).text, /asking/);
  assert.match((await call('upload', { target: '#c', files: ['local.html'] })).text, /local.html/);
  assert.match((await call('tab', { action: 'new', url: `${BASE}/long.html` })).text, /Long/);
  assert.match((await call('tab', { action: 'list' })).text, /t1 .*\n.*t2 /);

  for (const [name, args, message] of [
    ['click', { target: 'button' }, /error: ambiguous: [^]*\nhint: use a ref/],
    ['click', { taget: 'button' }, /no argument "taget"\nhint: did you mean "target"/],
    ['click', {}, /TARGET is missing/],
    ['open', { url: BASE, cookie: 'a=1' }, /no argument "cookie"/],
    ['get_title', {}, /in the group "values", which was not chosen/],
    ['network_request', { id, reveal: true }, /denied: reveal needs the group "debug"/],
    ['fill', { target: '#a', value: '', more: [{ target: '#b' }, { target: '#c', value: '' }] }, /item 1 of more needs/],
    ['confirm', { id: 'c_1' }, /there is no tool "confirm"/],
    ['screenshot', { path: '../outside.png' }, /denied: .* write only in/],
    ['open', { url: '../long.html' }, /denied: .* read only in/],
  ]) {
    const result = await call(name, args);
    assert.ok(result.isError, name);
    assert.match(result.text, message);
  }
  assert.match((await call('click', { target: 'button', nth: 2 })).text, /clicked @e\d+ button "Two"/);

  assert.deepEqual(sizeOf((await call('screenshot', { path: 'page.png' })).content[1]), [1280, 900]);
  assert.ok(existsSync('page.png'));
  const long = await call('screenshot', { full: true });
  assert.deepEqual(sizeOf(long.content[1]), [640, 1568]);
  assert.match(long.text, /it is the top of 9\d{3} px/);

  // A local page may not lead out of the folder either.
  await call('open', { url: 'local.html' });
  assert.doesNotMatch((await call('click', { target: 'a' })).text, /Long/);
  assert.ok((await call('snapshot', {})).isError);
  await call('open', { url: `${BASE}/long.html` });

  const [session] = reins('session', 'list').match(/^mcp-\d+/);
  const cancel = new AbortController();
  const waiting = call('wait', { text: 'never', timeout: '5m' }, { signal: cancel.signal }).catch(() => {});
  await eventually(() => reins('status', '--session', session).includes('busy with wait'));
  cancel.abort();
  await waiting;
  await eventually(() => !reins('status', '--session', session).includes('busy'));
  await client.close();
  await eventually(() => reins('session', 'list').includes('no session'));
}

async function aKilledServer() {
  const { call, transport } = await overStdio('--read-only');
  await call('open', { url: `${BASE}/long.html` });
  assert.match((await call('click', { target: 'text=One' })).text, /denied: .*--read-only/);
  process.kill(transport.pid, 'SIGKILL');
  await eventually(() => reins('session', 'list').includes('no session'));
}

async function aSharedSession() {
  reins('open', `${BASE}/long.html`, '--policy', 'policy.yaml');
  const { client, call } = await overStdio('--session', 'default', '--groups', 'values');
  assert.match((await call('get_title', {})).text, /\nLong\n/);
  assert.ok(!(await client.listTools()).tools.some((tool) => tool.name === 'focus'));
  assert.ok(!(await call('screenshot', { path: '../allowed/page.png' })).isError);
  await client.close();
  assert.equal(reins('get', 'title'), 'Long\n');

  // Closing a session is no way out of its guards.
  const again = await overStdio('--session', 'default');
  await again.call('close', {});
  assert.match((await again.call('open', { url: BASE })).text, /denied: .*would lack its --policy/);
  await again.client.close();

  const whole = await overStdio('--groups', 'all');
  for (const { name } of (await whole.client.listTools()).tools) assert.match(name, /^[a-z0-9_]{1,64}$/);
  await whole.client.close();
}

// By default the client passes on neither XDG_RUNTIME_DIR nor TMPDIR.
async function aSessionInAnotherFolder() {
  const { REINS_HOME, ...rest } = process.env;
  const name = `shared-${process.pid}`;
  const env = { ...rest, HOME: REINS_HOME, XDG_RUNTIME_DIR: REINS_HOME, REINS_SESSION: name };
  const { client, call } = await withDefaultVariables('--session', name);
  execFileSync('reins', ['open', `${BASE}/long.html`], { env });
  try {
    assert.match((await call('snapshot', {})).text, /page "Long"/);
  } finally {
    execFileSync('reins', ['close'], { env });
    await client.close();
  }
}

theCore().then(aKilledServer).then(aSharedSession).then(aSessionInAnotherFolder);
