import js from '@eslint/js';
import globals from 'globals';

const replaceable = Object.keys({ ...globals.browser, ...globals.builtin })
  .filter((name) => name !== 'window' && name !== 'undefined');

const unbreakable = { ignoreStrings: true, ignoreTemplateLiterals: true, ignoreRegExpLiterals: true };

export default [
  { ignores: ['**/node_modules/', '.cache/', 'tmp/', 'internal/page/script/bundle/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'max-len': ['error', { code: 120, ...unbreakable }],
    },
  },
  { files: ['internal/app/live/extension/*.js'], languageOptions: { globals: { chrome: 'readonly' } } },
  {
    // These run in the page's own world, where any global may have been replaced.
    files: ['internal/page/script/hook/*.js', 'internal/browser/engine/json.js'],
    rules: { 'no-restricted-globals': ['error', ...replaceable] },
  },
  {
    // The linter does not see a use in JSX, and components begin with a capital.
    files: ['**/*.jsx'],
    languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } },
    rules: { 'no-unused-vars': ['error', { varsIgnorePattern: '^[A-Z]', argsIgnorePattern: '^[A-Z]' }] },
  },
  { files: ['**/*.cjs'], languageOptions: { globals: globals.node } },
];
