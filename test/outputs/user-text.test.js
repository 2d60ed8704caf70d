import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { render, reportFiles } from '../../src/index.js';
import { auditOf, ghRow } from '../support/audit.js';
import { verdictWith } from '../support/samples.js';

const ACTIVE = [
  '<script>alert(1)</script>',
  '"><img src=x onerror=alert(1)>',
  '</summary></details><!--',
  '[a](javascript:alert(1)) ![b](https://example.test/b.png)',
  'https://example.test www.example.test u1@example.test',
  '**bold** _it_ `code` ~~gone~~ a|b \\',
  '# heading',
  '- item',
  '1. item',
  'a\n\n---\n\n    code',
  '@u1 #12',
  '\u001b[2J\u001b]0;title\u0007\u009b31m\u202eevil',
  '::error::stop',
  'a\r\n  ::add-mask::b ##[error]c',
  '=HYPERLINK("https://example.test")',
  ' +1',
  '＝1+1',
  '\t@SUM(A1)',
];
const hostile = fc
  .array(fc.oneof(fc.constantFrom(...ACTIVE), fc.string()), { minLength: 1, maxLength: 3 })
  .map((parts) => `${parts.join(' ')}x`);

const reportWith = (text) => auditOf({ prs: [ghRow(1, { merged: 5, author: text })] }, { title: text });

// oxlint-disable-next-line no-control-regex
const OBEYED = /[\u0000-\u0009\u000b-\u001f\u007f-\u009f\u202a-\u202e]|^\s*::|##\[/m;
const htmlShape = (html) => html.match(/<\/?\w+|<!/g).join('');
const markdownShape = (markdown) =>
  new MarkdownIt({ html: true, linkify: false })
    .parse(markdown, {})
    .flatMap((token) => [token, ...(token.children ?? [])])
    .flatMap(({ type }) => (type === 'text' ? [] : [type]));

describe.each([
  ['a verdict', verdictWith],
  ['a report', reportWith],
])("users' text in %s", (_, resultWith) => {
  const each = (check) =>
    fc.assert(
      fc.asyncProperty(hostile, async (text) => check(await resultWith(text))),
      { numRuns: 50, examples: ACTIVE.map((text) => [text]) },
    );

  test('is obeyed by no terminal or CI log, in any format', () =>
    each(async (result) => {
      for (const format of ['text', 'json', 'csv', 'md', 'html', 'sarif'])
        expect(await render(result, format)).not.toMatch(OBEYED);
    }));

  test('adds no element to HTML or Markdown, and mentions and links nothing', async () => {
    const plain = await resultWith('plain');
    const expected = [htmlShape(await render(plain, 'html')), markdownShape(await render(plain, 'md'))];
    await each(async (result) => {
      const markdown = await render(result, 'md');
      expect([htmlShape(await render(result, 'html')), markdownShape(markdown)]).toEqual(expected);
      expect(markdown).not.toMatch(/@\w|[^&]#\d|https:\/\/|www\./);
    });
  });

  test('starts no formula in CSV, and is exact in JSON', () =>
    each(async (result) => {
      const sheets = result.subject
        ? [...(await reportFiles(result))].filter(([name]) => name.endsWith('.csv')).map(([, csv]) => csv)
        : [await render(result, 'csv')];
      expect(sheets.flatMap((csv) => parse(csv).flat()).filter((cell) => /^\s*[=+\-@＝]/.test(cell))).toEqual(
        [],
      );
      expect(JSON.parse(await render(result, 'json'))).toEqual(result);
    }));
});
