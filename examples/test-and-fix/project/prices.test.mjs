import assert from 'node:assert/strict';
import { test } from 'node:test';
import { discounted, withTax } from './prices.mjs';

await test('adds tax', () => {
  assert.equal(withTax(100, 8), 108);
});

await test('takes a discount off', () => {
  assert.equal(discounted(100, 30), 70);
});
