import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{js,ts}'],
    exclude: ['test/browser/**'],
    setupFiles: ['test/support/seed.js'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
