import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/node_modules/', '.cache/', 'tmp/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  { files: ['internal/live/extension/*.js'], languageOptions: { globals: { chrome: 'readonly' } } },
  { files: ['**/*.cjs'], languageOptions: { globals: globals.node } },
];
