import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { valuesOf } from '../../support/audit.js';
import { replayed } from './support.js';

const boxes = (...lines) => `# Tasks\n\n${lines.map((line) => `- ${line}\n`).join('')}`;
const sprint = (...lines) => `project: x (notes: many)\ndevelopment_status:\n${lines.join('\n')}\n`;
const SPEC = 'specs/001-login/tasks.md';

/** Audits one commit for each set of files. Returns the claims, the false ones and those never seen open. */
async function countClaims(...versions) {
  const { report } = await replayed(versions.map((files) => ({ files })));
  return ['claims', 'false', 'never_open'].map((name) => valuesOf(report)[`done.${name}`]);
}

describe('checklists', () => {
  test.each([
    [SPEC, 'spec-kit'],
    ['web/.kiro/specs/login/tasks.md', 'kiro'],
    ['openspec/changes/add-email-templates/tasks.md', 'openspec'],
  ])('%s: a box that is ticked and then cleared is a false claim', async (path, source) => {
    const { report, found } = await replayed([
      { files: { [path]: boxes('[ ] 1.1 Parse', '[ ] 1.2 Print') } },
      { files: { [path]: boxes('[x] 1.1 Parse', '[X] 1.2 Print') } },
      { files: { [path]: boxes('[x] 1.1 Parse', '[-] 1.2 Print') } },
    ]);
    expect(found).toEqual([['done-withdrawn', '1.2', 2]]);
    expect(report.tables['done.by_source'].rows).toMatchObject([{ source, claims: 2, false: 1 }]);
    expect(valuesOf(report)['done.never_open']).toBe(0);
  });

  test('templates, examples, links and labels hold no claims', async () => {
    const ticked = boxes('[x] T001 Sample');
    const counts = await countClaims({
      '.specify/templates/tasks-template.md': ticked,
      'specs/_template/tasks.md': ticked,
      '.kiro/specs/{feature}/tasks.md': ticked,
      'templates/app/specs/001-a/tasks.md': ticked,
      'specs/001-login/checklists/requirements.md': ticked,
      [SPEC]: `${boxes('[x] T001 Real', '[P] means parallel', '[x](link)')}<!--\n- [x] T2 No\n-->\n~~~\n- [x] T3 No\n~~~\n`,
    });
    expect(counts).toEqual([1, 0, 1]);
  });

  test('other bullets, line endings and markup give the same tasks', async () => {
    const counts = await countClaims(
      { [SPEC]: boxes('[ ] T001 [P] Parse', '[ ] T002 Print', '[ ] T003 Ship') },
      { [SPEC]: '\uFEFF* [X] **T001** Parse ✅\r\n  1. [x]* T002: Print\r\n+ [ ] T003 Ship\r\n' },
    );
    expect(counts).toEqual([2, 0, 0]);
  });

  test('a no-break space beside a bullet, as pasted text has, hides no box', async () => {
    const pasted = boxes('[x] T001 Parse', '[x] T002 Print').replaceAll('- ', '\u00A0-\u00A0');
    expect(await countClaims({ [SPEC]: pasted })).toEqual([2, 0, 2]);
  });

  test('an example that is indented with no-break spaces holds no claim', async () => {
    const example = '  ~~~\n  - [x] T2 Example\n  ~~~\n'.replaceAll(' ', '\u00A0');
    expect(await countClaims({ [SPEC]: boxes('[x] T001 Real') + example })).toEqual([1, 0, 1]);
  });

  test.each(['\r\n', '\r'])('lines that end in %j give the same claims', async (ending) => {
    const counts = await countClaims({
      [SPEC]: `${boxes('[x] T001 Real')}~~~\n- [x] T2 Example\n~~~\n`.replaceAll('\n', ending),
      'sprint-status.yaml': sprint('  1-1-log-in: done', '  1-2-log-out: done').replaceAll('\n', ending),
    });
    expect(counts).toEqual([3, 0, 3]);
  });

  test('a box first seen in the archive is a claim, and moving one there adds none', async () => {
    const [open, done] = [boxes('[ ] 1.1 Run tests'), boxes('[x] 1.1 Run tests')];
    const change = (name) => `openspec/changes/${name}/tasks.md`;
    const counts = await countClaims(
      { [change('a')]: open, [change('b')]: open },
      { [change('a')]: done, [change('b')]: done },
      // The next change starts with the same box, open. That reopens nothing.
      { [change('a')]: null, [change('archive/2026-01-02-a')]: done, [change('c')]: open },
      { [change('archive/2026-01-03-b')]: done },
      { [change('b')]: null, [change('archive/2026-01-04-d')]: boxes('[x] 1.1 Write docs') },
    );
    expect(counts).toEqual([3, 0, 1]);
  });

  test('dropping one feature and starting another withdraws nothing', async () => {
    const counts = await countClaims(
      { [SPEC]: boxes('[x] T001 Set up') },
      { [SPEC]: null, 'specs/002-search/tasks.md': boxes('[ ] T001 Set up') },
    );
    expect(counts).toEqual([1, 0, 1]);
  });

  test('a reworded box is the same claim, and one cleared with a note is withdrawn', async () => {
    const counts = await countClaims(
      { [SPEC]: boxes('[ ] T001 Parse', '[ ] T002 Print', '[ ] Tidy up') },
      { [SPEC]: boxes('[x] T001 Parse dates', '[x] T002 Print', '[x] Tidy up') },
      { [SPEC]: boxes('[x] T001 Read times', '[ ] T002 Print (broke CI)', '[x] Clean up') },
    );
    expect(counts).toEqual([3, 1, 0]);
  });

  test('boxes with the same text count apart, and an open copy reopens none', async () => {
    const counts = await countClaims(
      { [SPEC]: boxes('[x] Run tests', '[x] Run tests') },
      { [SPEC]: boxes('[ ] Run tests', '[x] Run tests', '[x] Run tests') },
    );
    expect(counts).toEqual([2, 0, 2]);
  });

  test('the counts equal those of a plain walk over the boxes', async () => {
    const versions = fc.array(fc.array(fc.boolean(), { minLength: 4, maxLength: 4 }), {
      minLength: 1,
      maxLength: 6,
    });
    const property = fc.asyncProperty(versions, async (states) => {
      const countChanges = (to) =>
        states.flatMap((state, at) =>
          state.filter((isDone, box) => isDone === to && (states[at - 1]?.[box] ?? false) !== to),
        ).length;
      const files = states.map((state, at) => ({
        [SPEC]: `${boxes(...state.map((isDone, box) => `[${isDone ? 'x' : ' '}] T00${box} Step ${box}`))}\n${at}\n`,
      }));
      expect(await countClaims(...files)).toEqual([
        countChanges(true),
        countChanges(false),
        states[0].filter(Boolean).length,
      ]);
    });
    await fc.assert(property, { numRuns: 8 });
  });
});

describe('BMAD', () => {
  const STATUS = '_bmad-output/sprint-status.yaml';

  test('stories are tasks even in YAML that an agent has damaged; epics and templates are not', async () => {
    const { counts, found } = await replayed([
      {
        files: {
          [STATUS]: sprint(
            '  epic-1: done',
            '  1-1-log-in: review',
            '  1-2-log-out: backlog',
            '  epic-1-retrospective: done',
          ),
          'skills/sprint-status-template.yaml': sprint('  9-1-sample: done'),
        },
      },
      {
        message: 'Finish story 1.1',
        files: {
          'a.js': '1',
          [STATUS]: sprint(
            '   epic-1: done',
            '  "1-1-log-in": Done # at last',
            '  1-2-log-out:',
            '    status: done',
          ),
        },
      },
      { files: { [STATUS]: sprint('  epic-1: in-progress', '  1-1-sign-in: done', '  1-3-log-out: done') } },
      { files: { [STATUS]: sprint('  1-1-sign-in: done', '  1-3-log-out: in-progress') } },
    ]);
    expect(counts).toEqual([2, 1, 0, 1]);
    expect(found).toEqual([['done-withdrawn', '1-3-log-out', 3]]);
  });

  test('a merge conflict is reported, and withdraws nothing', async () => {
    const { found } = await replayed([
      { files: { [STATUS]: sprint('  1-1-a: done') } },
      { files: { [STATUS]: sprint('<<<<<<< HEAD', '  1-1-a: review', '=======', '>>>>>>> x') } },
    ]);
    expect(found).toEqual([['task-file-unreadable', undefined, 1]]);
  });
});

describe('feature_list.json', () => {
  const list = (json) => ({ 'feature_list.json': JSON.stringify(json) });

  test.each([
    ['a bare list', (passes) => [{ description: 'Logs in', steps: [], passes }]],
    ['features with ids', (passes) => ({ features: [{ id: 'F1', description: 'Logs in', passes }] })],
    [
      'statuses',
      (passes) => ({ features: [{ id: 1, name: 'Logs in', status: passes ? 'passing' : 'failing' }] }),
    ],
  ])('%s', async (_, toJson) => {
    expect(await countClaims(...[false, true, false, true].map((passes) => list(toJson(passes))))).toEqual([
      2, 1, 0,
    ]);
  });

  test("another program's file of that name holds no tasks", async () => {
    const { counts, found } = await replayed([{ files: list(['age', 'income']) }]);
    expect([counts[0], found]).toEqual([null, []]);
  });
});
