export default {
  build: { outDir: '../../.cache/gallery', emptyOutDir: true, sourcemap: true, chunkSizeWarningLimit: 2000 },
  define: { __VUE_OPTIONS_API__: true, __VUE_PROD_DEVTOOLS__: false, __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: false },
  logLevel: 'error',
  server: { host: '127.0.0.1' },
};
