// Makes a seeded edit to a file, and prints it as it is then, plain and instrumented by Istanbul, with Istanbul's maps.
// Usage: node edit.js FILE SEED. The seed 0 changes nothing.
import { readFileSync } from 'node:fs';
import process from 'node:process';
import { parseSync, traverse } from '@babel/core';
import { createInstrumenter } from 'istanbul-lib-instrument';

const [file, seed] = [process.argv[2], Number(process.argv[3])];
let state = seed * 7919;
const random = (below) => (state = (state * 48271 + 11) % 2147483647) % below;

// Each kind takes a node and gives the text that replaces it. Some leave the app working, and some break it.
function candidates(text) {
  const [found, name] = [{}, `v${seed}n${random(1e6)}`];
  const offer = (kind, node, make) => (found[kind] ??= []).push({ node, make });
  const source = (node) => text.slice(node.start, node.end);
  const before = (kind, node, lines) => offer(kind, node, () =>
    [...lines, source(node)].join(`\n${' '.repeat(node.loc.start.column)}`));
  const note = (value) => `globalThis.${name} = ${value};`;
  traverse(parseSync(text, { configFile: false, parserOpts: { plugins: ['jsx'] } }), {
    Statement({ node, parent }) {
      if (parent.type !== 'BlockStatement' || node.loc.start.line === parent.loc.start.line) return;
      before('branch', node, [`if (Date.now() ${'<>'[random(2)]} 5) {`, `  ${note(1)}`, '} else {', `  ${note(2)}`, '}']);
      before('caught', node, ['try {', `  JSON.parse('${['{', '1'][random(2)]}');`, `  ${note(1)}`, '} catch {', `  ${note(2)}`, '}']);
      before('function', node, [`function ${name}(given) {`, '  // It may never be called.', `  ${note('given')}`,
        '  return given + 1;', '}', note(random(2) ? name : `${name}(Date.now())`)]);
      if (node.type === 'ExpressionStatement') offer('broken', node, () => note('Date.now()'));
    },
    ArrowFunctionExpression({ node, parent }) {
      if (node.body.type === 'BlockStatement' || node.body.extra?.parenthesized) return;
      const indent = text.split('\n')[node.loc.start.line - 1].match(/^ */)[0];
      offer('handler', node.body, () => `{\n${indent}  ${note(3)}\n${indent}  return ${source(node.body)};\n${indent}}`);
      if (parent.type === 'JSXExpressionContainer') offer('broken', node.body, () => 'undefined');
    },
    StringLiteral({ node, parent }) {
      if (parent.callee?.type === 'Identifier') offer('string', node, () => `'x${node.value}x'.replace('x', '_')`);
    },
    JSXText({ node }) {
      if (node.value.trim().length > 2) offer('text', node, () => node.value.replace(/\w+/, 'Other'));
    },
  });
  return Object.values(found);
}

let text = readFileSync(file, 'utf8');
for (let count = seed && 1 + random(3); count > 0; count--) {
  const kinds = candidates(text);
  const kind = kinds[random(kinds.length)];
  const { node, make } = kind[random(kind.length)];
  text = text.slice(0, node.start) + make() + text.slice(node.end);
}
const instrumenter = createInstrumenter({
  esModules: true, parserPlugins: ['jsx'], coverageGlobalScope: 'globalThis', coverageGlobalScopeFunc: false,
});
const instrumented = instrumenter.instrumentSync(text, file);
process.stdout.write(JSON.stringify({ text, instrumented, ...instrumenter.lastFileCoverage() }));
