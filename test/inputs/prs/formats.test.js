/** Reading pull requests from each format of export. */
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openInputs } from '../../../src/inputs/files/inputs.js';
import { parseAccount } from '../../../src/model/prs/account.js';
import { GH_LIST_COMMAND } from '../../../src/model/prs/export-commands.js';
import { toRecountRow } from '../../../src/inputs/prs/formats/recount-row.js';
import { ROW_FIELDS } from '../../../src/inputs/prs/rows/raw-row.js';
import { readPullRequests } from '../../../src/inputs/prs/read.js';
import { RecountError } from '../../../src/base/errors.js';
import { expectFault } from '../files/support.js';
import { CREATED, MERGED, read, readFiles, row, withAbsentFields } from './support.js';

const base = fileURLToPath(new URL('../../../fixtures/prs', import.meta.url));
const fixture = (...paths) =>
  readPullRequests(
    openInputs({ base, tz: 'UTC' }),
    paths.map((path) => ({ path })),
  ).then(withAbsentFields);
const at = (clock) => Date.parse(`2026-07-14T${clock}Z`);
const person = (login) => ({ login, isBot: false });

describe('one synthetic story in every format', () => {
  const STORY = [
    {
      key: 'acme/app#1',
      author: person('u1'),
      createdAt: at('09:00'),
      mergedAt: at('09:30'),
      state: 'merged',
    },
    {
      key: 'acme/app#2',
      author: { login: 'helper[bot]', isBot: true },
      mergedAt: null,
      closedAt: at('11:00'),
      state: 'closed',
    },
    {
      key: 'acme/app#3',
      repository: 'acme/app',
      number: 3,
      author: null,
      mergedAt: null,
      closedAt: null,
      state: 'open',
    },
  ];
  const commits = {
    mergeCommit: 'a'.repeat(40),
    headCommit: 'b'.repeat(40),
    baseBranch: 'main',
    headBranch: 'topic',
  };
  const reviews = [{ author: person('u2'), at: at('09:20'), state: 'approved', commit: 'b'.repeat(40) }];
  const everything = {
    ...commits,
    mergedBy: person('u2'),
    commitCount: 1,
    reviews,
    events: [{ kind: 'ready', at: at('09:10') }],
  };

  it.each([
    ['gh-list.json', { ...everything, events: undefined }],
    ['graphql-pages.json', everything],
    ['backup', everything],
    ['rest-slurp.json', { ...commits, mergedBy: undefined, reviews: undefined }],
    ['events.jsonl', commits],
    ['gitlab.json', { ...commits, mergedBy: person('u2') }],
    ['search-items.json', { mergeCommit: undefined }],
    ['table.csv', { mergeCommit: undefined }],
  ])('reads %s', async (path, merged) => {
    const prs = await fixture(path);
    expect(prs).toMatchObject(STORY);
    expect(prs[0]).toMatchObject(merged);
    expect([prs[1].mergeCommit ?? null, prs[1].mergedBy ?? null]).toEqual([null, null]);
  });

  it('joins exports that agree', async () => {
    const prs = await fixture('table.csv', 'gh-list.json', 'graphql-pages.json', 'rest-slurp.json');
    expect(prs).toMatchObject(STORY);
    expect(prs[0]).toMatchObject({
      ...everything,
      inputs: ['gh-list.json', 'graphql-pages.json', 'rest-slurp.json', 'table.csv'],
    });
  });
});

it.each([
  ['edges', { edges: [{ node: row(1) }, { node: null }] }, ['#1']],
  [
    'a search',
    { data: { search: { nodes: [row(1, { repository: { nameWithOwner: 'o/r' } }), {}] } } },
    ['o/r#1'],
  ],
  [
    'an organisation',
    {
      data: {
        organization: {
          repositories: {
            nodes: ['a', 'b'].map((name) => ({
              nameWithOwner: `o/${name}`,
              createdAt: CREATED,
              pullRequests: { nodes: [row(1)] },
            })),
          },
        },
      },
    },
    ['o/a#1', 'o/b#1'],
  ],
  [
    'a named list',
    { created_at: CREATED, repo: 'o/r', issues: [row(2)], pull_requests: [row(1)] },
    ['o/r#1'],
  ],
  [
    'any other key',
    { meta: { by: 'u1' }, issues: [{ number: 2, createdAt: CREATED }], results: [row(1)] },
    ['#1'],
  ],
  ['lists by repository', { 'o/a': [row(1)], 'o/b': [row(1)] }, ['o/a#1', 'o/b#1']],
  [
    'GitLab subgroups',
    [row(1, { web_url: 'https://example.test/g/sub/p/-/merge_requests/5' })],
    ['g/sub/p#5'],
  ],
  ['a repository URL', [row(1, { repo_url: 'https://api.example.test/repos/o/r' })], ['o/r#1']],
  ['an empty array', [], []],
  ['an empty connection', { data: { repository: { pullRequests: { totalCount: 0, nodes: [] } } } }, []],
  ['a header alone', 'number,created_at,merged_at\n', []],
])('finds the rows in %s', async (_, content, keys) => {
  expect((await read(content)).keys).toEqual(keys);
});

it('reads a table by --columns, and a Merged column as times or as yes and no', async () => {
  const columns = { created_at: 'Data Criação', merged_at: 'Data Merge' };
  const merged = [{ key: 'o/r#9', mergedAt: at('09:30') }];
  const cells = `${CREATED},${MERGED},https://example.test/o/r/pull/9\n`;
  expect((await read(`Data Criação,Data Merge,URL\n${cells}`, { columns })).prs).toMatchObject(merged);
  expect((await read(`Opened,Merged,Link\n${cells}`)).prs).toMatchObject(merged);
  const [flagged] = (await read(`number,created,merged\n1,${CREATED},yes\n`)).prs;
  expect(flagged).toMatchObject({ state: 'merged', mergedAt: null, isEndUndated: true });
});

it.each([
  ['app/x', 'x[bot]'],
  ['x[bot]', 'x[bot]'],
  ['@U1', 'U1'],
  ['Copilot', 'copilot-swe-agent[bot]'],
  ['copilot-swe-agent', 'copilot-swe-agent[bot]'],
  ['app/copilot-swe-agent', 'copilot-swe-agent[bot]'],
  ['', null],
  ['app/', null],
  ['ghost', null],
])('names the account %j', (written, login) => {
  expect(parseAccount(written)).toEqual(login && { login, isBot: login.endsWith('[bot]') });
});

describe('lists inside a pull request', () => {
  const review = (clock, author = null) => ({
    author,
    state: 'COMMENTED',
    submittedAt: `2026-07-14T${clock}Z`,
  });
  const first = async (more) => (await read([row(1, more)])).prs[0];

  it('keeps a merged pull request whose every account is deleted, with reviews in time order', async () => {
    const reviews = [review('09:20'), review('09:05', { login: '' }), null];
    expect(await first({ mergedAt: MERGED, author: null, mergedBy: null, reviews })).toMatchObject({
      mergedAt: at('09:30'),
      author: null,
      mergedBy: null,
      reviews: [
        { author: null, at: at('09:05') },
        { author: null, at: at('09:20') },
      ],
    });
  });

  it('does not take a list that stopped at a page for the whole', async () => {
    const hundred = Array(100).fill(review('09:05'));
    expect(await first({ reviews: hundred, commits: hundred })).toMatchObject({
      reviewsComplete: false,
      commitCount: undefined,
    });
    const connection = { totalCount: 130, nodes: hundred };
    expect(await first({ reviews: connection, commits: connection })).toMatchObject({
      reviewsComplete: false,
      commitCount: 130,
    });
    expect((await first({ reviews: { totalCount: 100, nodes: hundred } })).reviewsComplete).toBe(true);
    expect(
      (await first({ timelineItems: { nodes: [], pageInfo: { hasNextPage: true } } })).events,
    ).toBeUndefined();
  });

  it.each([3, { totalCount: 3 }, [{ state: 'APPROVED' }]])(
    'leaves reviews unknown when given %j',
    async (reviews) => {
      expect((await first({ reviews })).reviews).toBeUndefined();
    },
  );
});

describe('fields that an export lacks', () => {
  const bare = (number, more) => ({ number, createdAt: CREATED, ...more });

  it.each([
    [[bare(1, { state: 'OPEN' })]],
    [`number,createdAt\n1,${CREATED}\n`],
    [[bare(1, { pull_request: {} })]],
  ])('refuses %j, naming the field and the command', async (content) => {
    await expectFault(read(content), 'missing-field', {
      exitCode: 2,
      message: expect.stringContaining('mergedAt'),
      remedy: expect.stringContaining(GH_LIST_COMMAND),
    });
  });

  it('lets a writer leave out nulls, but not a whole list go without merge times', async () => {
    const files = {
      'd/1': row(1, { mergedAt: MERGED, closedAt: MERGED }),
      'd/2': bare(2),
      'd/README.md': '# Notes',
      e: [row(3)],
    };
    expect((await readFiles(files, ['d', 'e'])).prs.map((pr) => pr.closedAt)).toEqual([
      at('09:30'),
      null,
      undefined,
    ]);
    await expectFault(readFiles({ ...files, 'd/2': [bare(4), bare(5)] }, ['d']), 'missing-field', {
      place: { path: 'd/2' },
    });
  });

  it.each([
    ['', 'empty-input'],
    [{ data: { nodes: [row(1)] }, errors: [{ message: 'timeout' }] }, 'export-failed'],
    [{ message: 'API rate limit exceeded', documentation_url: '' }, 'export-failed'],
    [{ error: 'insufficient_scope', error_description: 'The token lacks a scope.' }, 'export-failed'],
    [{ type: 'error', error: { message: 'Repository not found' } }, 'export-failed'],
    [{ name: 'package', files: [], scripts: {} }, 'missing-field'],
    [[row(1), { number: 2, mergedAt: MERGED, labels: [] }], 'missing-field'],
    [[row(1), { number: 2, mergedAt: MERGED, reviews: [{ createdAt: CREATED }] }], 'missing-field'],
    [[row(1), { number: 2, labels: [] }], 'missing-field'],
    [[row(1, { createdAt: null })], 'missing-field'],
    [[row(1, { mergedAt: 'soon' })], 'invalid-time'],
    [[row(1), 'text'], 'not-pull-requests'],
    [{ schema: 'recount.pull-request/2' }, 'unknown-schema'],
  ])('refuses %j', async (content, code) => {
    await expectFault(read(content), code, { place: { path: 'prs', line: 1 } });
  });
});

it('reads back its own rows unchanged', async () => {
  const time = fc.integer({ min: 1e9, max: 4e12 });
  const maybe = (arbitrary) => fc.oneof(fc.constantFrom(null, undefined), arbitrary);
  const absent = (arbitrary) => fc.option(arbitrary, { nil: undefined });
  const account = fc.constantFrom(null, person('U1'), { login: 'x[bot]', isBot: true });
  const [sha, text] = [
    fc.stringMatching(/^[0-9a-f]{40}$/),
    fc.option(fc.string({ unit: 'grapheme', minLength: 1 })),
  ];
  const dated = (shape) =>
    absent(
      fc
        .uniqueArray(fc.record({ at: time, ...shape }), { selector: (item) => item.at })
        .map((list) => list.sort((a, b) => a.at - b.at)),
    );
  const identity = fc.constantFrom(
    { key: 'o/r#7', repository: 'O/r', number: 7 },
    { key: '#7', repository: null, number: 7 },
    {
      key: 'https://example.test/c/abc',
      unnumberedKey: 'https://example.test/c/abc',
      repository: null,
      number: null,
    },
  );
  const outcome = fc.oneof(
    fc.record({
      mergedAt: time,
      state: absent(fc.constant('merged')),
      mergedBy: absent(account),
      mergeCommit: maybe(sha),
    }),
    fc.record({
      mergedAt: fc.constant(null),
      state: fc.constantFrom('open', 'closed', 'merged', undefined),
      mergedBy: absent(fc.constant(null)),
    }),
  );
  const rest = fc.record({
    author: account,
    createdAt: time,
    closedAt: maybe(time),
    updatedAt: fc.option(time),
    isDraft: absent(fc.boolean()),
    headCommit: maybe(sha),
    commitCount: absent(fc.nat()),
    baseBranch: text,
    headBranch: text,
    body: text,
    marks: absent(fc.array(fc.string())),
    reviewsComplete: fc.boolean(),
    reviews: dated({
      author: account,
      state: fc.constantFrom('approved', 'changes-requested', 'commented', 'dismissed'),
      commit: fc.option(sha),
    }),
    events: dated({ kind: fc.constantFrom('ready', 'draft', 'closed', 'reopened') }),
  });
  await fc.assert(
    fc.asyncProperty(identity, outcome, rest, async (...parts) => {
      const pr = Object.assign({ inputs: ['prs'] }, ...parts);
      expect((await read(toRecountRow(pr))).prs).toEqual([pr]);
    }),
  );
});

it('answers any JSON with pull requests or an error of its own', async () => {
  const key = fc.constantFrom(
    ...Object.keys(ROW_FIELDS),
    ...'nodes edges node data prs pull pull_request type payload iid head totalCount pageInfo login oid at event'.split(
      ' ',
    ),
  );
  const leaf = fc.constantFrom(
    null,
    CREATED,
    MERGED,
    1,
    -1,
    true,
    '',
    'merged',
    'PullRequestEvent',
    'o/r',
    '[',
  );
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, leaf, leaf, tie('object'), fc.array(tie('value'), { maxLength: 2 })),
    object: fc.dictionary(key, tie('value'), { maxKeys: 4 }),
  }));
  await fc.assert(
    fc.asyncProperty(
      fc.array(
        fc.oneof(
          object,
          object.map((more) => row(1, more)),
        ),
        { maxLength: 3 },
      ),
      async (content) => {
        const outcome = await read(content).catch((error) => error);
        expect(
          outcome instanceof RecountError || outcome.prs?.every((pr) => Number.isFinite(pr.createdAt)),
          outcome.stack,
        ).toBe(true);
      },
    ),
    { numRuns: 400 },
  );
});
