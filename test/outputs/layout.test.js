import { expect, test } from 'vitest';
import { render } from '../../src/index.js';
import { auditOf, ghRow } from '../support/audit.js';
import { verdictWith } from '../support/samples.js';

const manyAuthors = () =>
  auditOf({
    prs: Array.from({ length: 130 }, (_, index) => ghRow(index + 1, { author: `u${index}`, merged: 82 })),
  });

test('text aligns wide characters, and has colour only when asked', async () => {
  const report = await auditOf({ prs: [ghRow(1, { author: '作者作者' }), ghRow(2, { author: 'abcdefgh' })] });
  const text = await render(report);
  const [wide, narrow] = ['作者作者', 'abcdefgh'].map((name) =>
    text
      .split('\n')
      .find((line) => line.startsWith(`  ${name}`))
      .replace(name, ''),
  );
  expect(wide).toBe(narrow);
  expect(text).not.toContain('\u001b');
  expect(await render(report, 'text', { color: true })).toContain('\u001b[1m');
});

test('HTML is the same for the same report, loads nothing, and points from a capped table to its CSV', async () => {
  const report = await manyAuthors();
  const html = await render(report, 'html');
  expect(await render(JSON.parse(JSON.stringify(report)), 'html')).toBe(html);
  expect(html).not.toMatch(/<script|<link|<img|src=|url\(|@import|href="[^#]/);
  expect(html).toContain('The first 100 of 130 rows. All are in <code>prs.by_author.csv</code>');
  expect(html).toContain('recount explain latency.median');
});

test('bars are as long as their share of the largest', async () => {
  const { tables, ...verdict } = verdictWith('a');
  const widths = async (id) =>
    [
      ...(await render({ ...verdict, tables: { [id]: tables[id] } }, 'html')).matchAll(
        /<i class="s\d" style="width:([\d.]+)%/g,
      ),
    ].map(([, width]) => Number(width));
  expect(await widths('ranked')).toEqual([75, 25, 25]);
  expect(await widths('funnel')).toEqual([100, 25]);
  expect(await widths('pairs')).toEqual([50, 100]);
});

test('the fast-merge line stands at its logarithm', async () => {
  const [, left] = /class="marker" style="left:([\d.]+)%/.exec(await render(await manyAuthors(), 'html'));
  // The axis runs from a quarter of 10 s to four times 30 days.
  expect(Number(left)).toBeCloseTo((100 * Math.log(120 / 2.5)) / Math.log((120 * 86_400) / 2.5), 1);
});

test('Markdown fits a pull-request comment, and says what it left out', async () => {
  const findings = Array.from({ length: 700 }, (_, index) => ({
    code: `code-${index % 7}`,
    message: 'word '.repeat(200),
  }));
  const markdown = await render({ ...verdictWith('a'), findings }, 'md');
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown.match(/more in the JSON/g)).toHaveLength(7);
});
