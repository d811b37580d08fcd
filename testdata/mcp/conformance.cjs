const { execFile } = require('node:child_process');
const http = require('node:http');
const path = require('node:path');
const { promisify } = require('node:util');

const suite = path.join(__dirname, '../../.cache/conformance/node_modules/.bin/conformance');
const scenarios = ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection', 'http-header-validation'];

// The suite cannot send a key, so this adds one and changes nothing else.
const keyed = http
  .createServer((request, response) => {
    const headers = { ...request.headers, authorization: `Bearer ${process.env.KEY}` };
    request.pipe(
      http.request(process.env.SERVER + request.url, { method: request.method, headers }, (answer) => {
        answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      }),
    );
  })
  .listen(0, '127.0.0.1', async () => {
    for (const scenario of scenarios) {
      const url = `http://localhost:${keyed.address().port}/mcp`;
      const { stdout, code } = await promisify(execFile)(process.execPath, [
        suite,
        'server',
        '--url',
        url,
        '--scenario',
        scenario,
      ]).catch((failure) => failure);
      console.log(scenario, code ? stdout : stdout.match(/Passed: .*/)[0]);
      process.exitCode ||= code;
    }
    process.exit();
  });
