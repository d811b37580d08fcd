// Connects the TypeScript SDK's client, for the tests beside this file.
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');
const { StreamableHTTPClientTransport } = require('@modelcontextprotocol/sdk/client/streamableHttp.js');

async function connect(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  const call = async (name, args, options) => {
    const result = await client.callTool({ name, arguments: args }, undefined, options);
    return { ...result, text: result.content[0].text };
  };
  return { client, call, transport };
}

exports.overStdio = (...args) =>
  connect(new StdioClientTransport({ command: 'reins', args: ['mcp', ...args], env: process.env }));

exports.withDefaultVariables = (...args) =>
  connect(new StdioClientTransport({ command: 'reins', args: ['mcp', ...args], env: { HOME: process.env.REINS_HOME } }));

exports.overHTTP = (url, key) =>
  connect(
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${key}` } } }),
  );

exports.eventually = async (condition) => {
  for (
    const deadline = Date.now() + 30000;
    !(await condition());
    await new Promise((resolve) => setTimeout(resolve, 20))
  ) {
    if (Date.now() > deadline) throw new Error(`never true: ${condition}`);
  }
};
