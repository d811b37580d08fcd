import process from 'node:process';
import react from '@vitejs/plugin-react';
import vue from '@vitejs/plugin-vue';
import { svelte } from '@sveltejs/vite-plugin-svelte';

// $01 is the first group, so that `react` becomes `react18`.
const older = [{ find: /^(react|react-dom)(\/.*)?$/, replacement: '$0118$2' }];

export default {
  plugins: [react(), vue(), svelte({ configFile: false, onwarn() {} })],
  resolve: { alias: process.env.PLANTED === 'react18' ? older : [] },
  cacheDir: '.vite',
  build: { sourcemap: true, rolldownOptions: { input: ['react.html', 'vue.html', 'svelte.html'] } },
  logLevel: 'error',
};
