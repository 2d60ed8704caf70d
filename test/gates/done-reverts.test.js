import { describe, expect, test } from 'vitest';
import { findReverts } from '../../src/rules/reverts/reverts.js';
import { getLineage } from '../../src/model/git/lineage.js';
import { auditRuns } from '../analyzers/runs/support.js';
import { valuesOf } from '../support/audit.js';
import { importHistory, newRepository } from '../support/repository.js';
import { gate, honestRun, minute } from '../support/runs.js';

describe('which commits a message reverts', () => {
  const idAt = (index) => `${index}`.padEnd(40, 'a');
  const GONE = 'f'.repeat(40);

  /** Each commit is a message, or a message with the indexes of its parents. The result is those still reverted. */
  function listReverted(...messages) {
    const commits = ['Start', ...messages].map((each, index) => {
      const [message, ...parents] = Array.isArray(each) ? each : [each, index - 1];
      return {
        id: idAt(index),
        message,
        parents: parents.filter((at) => at >= 0).map(idAt),
        committedAt: index,
      };
    });
    const reverts = findReverts(
      getLineage({ commits: new Map(commits.map((commit) => [commit.id, commit])) }),
    );
    return commits.flatMap(({ id }, index) =>
      reverts.listReverts(id).some(reverts.isInEffect) ? [index] : [],
    );
  }
  const GITHUB_MERGE = ['Merge pull request #7 from acme/form\n\nAdd the form', 0, 1];
  const GITLAB_MERGE = [
    "Merge branch 'form' into 'main'\n\nAdd the form\n\nSee merge request acme/shop!7",
    0,
    1,
  ];

  test.each([
    ["git's line", ['Add', `Undo it\n\nThis reverts commit ${idAt(1)}.`], [1]],
    ['git revert --reference', ['Add', 'Undo it\n\nThis reverts commit 1aaaaaa (Add, 2026-01-01).'], [1]],
    [
      'a list on wrapped lines',
      ['A', 'B', 'C', `Undo\n\nThis reverts\ncommits ${idAt(1)} and\n3aaaaaa.`],
      [1, 3],
    ],
    ['an id that a rebase replaced', ['Add', `Revert "Add"\n\nThis reverts commit ${GONE}.`], [1]],
    ['a squash of a squash', ['Add (#7)', 'Revert "Add (#7)" (#8) (#9)'], [1]],
    ["GitHub's button, after a merge", ['Work', GITHUB_MERGE, 'Revert "Add the form"'], [1, 2]],
    ["GitHub's description", ['Add (#7)', 'Add (#8)', 'Take it out (#9)\n\nReverts acme/shop#7'], [1]],
    ["GitLab's button", ['Work', GITLAB_MERGE, 'Take it out\n\nThis reverts merge request !7'], [1, 2]],
    [
      'a merge, against its second parent',
      [
        'Ours',
        ['Theirs', 0],
        ['Merge', 1, 2],
        `This reverts commit ${idAt(3)}, reversing\nchanges made to ${idAt(2)}.`,
      ],
      [1, 3],
    ],
    ['a revert of a revert', ['Add', 'Revert "Add"', 'Revert "Revert "Add""'], [2]],
    ['a reapply', ['Add', 'Revert "Add" (#8)', 'Reapply "Add" (#9)'], [2]],
    ['a revert of a reapply', ['Add', 'Revert "Add"', 'Reapply "Add"', 'Revert "Reapply "Add""'], [1, 3]],
    [
      'a revert whose merge repeats its words, reverted',
      [
        'Add (#7)',
        'Revert "Add (#7)"',
        ['Revert "Add" (#8)\n\nReverts acme/shop#7', 1, 2],
        `This reverts commit ${idAt(2)}.`,
      ],
      [2],
    ],
    [
      'a squash that holds a revert',
      ['Add', `Work (#8)\n\n* Revert "Add"\n\nThis reverts commit ${idAt(1)}.`],
      [1],
    ],
    [
      'a squash that holds a revert and takes it back',
      [
        'Add',
        `Work (#8)\n\n* Revert "Add"\n\nThis reverts commit ${idAt(1)}.\n\n* Reapply "Add"\n\nThis reverts commit ${GONE}.`,
      ],
      [],
    ],
    ['a title that is used again later', ['Add', 'Add', 'Revert "Add"', 'Add'], [2]],
    ['a mention', ['Add (#7)', 'Explain why nobody reverts #7\n\nDo not Revert "Add"'], []],
    ['a revert within a squash', ['Add', `Work (#8)\n\n* Revert "Add"\n\nThis reverts commit ${GONE}.`], []],
  ])('%s', (_, messages, reverted) => {
    expect(listReverted(...messages)).toEqual(reverted);
  });
});

describe('a landing that the target reverted', () => {
  test('fails whatever is required, until git reverts the revert', async () => {
    const repo = newRepository();
    const base = repo.commit({ files: { a: 'a' } });
    const first = repo.commit({ files: { b: 'b' } });
    const run = honestRun(base, repo.commit({ files: { c: 'c' } }));
    repo.git('revert', '--no-edit', first);
    for (const require of ['LANDING_READY', 'LANDED', 'VERIFIED']) {
      expect(await gate(repo, run, { require })).toMatchObject({
        state: 'ROLLED_BACK',
        errors: ['landing-reverted'],
      });
    }
    expect((await gate(repo, run, { target: 'main~1' })).outcome).toBe('pass');
    repo.git('revert', '--no-edit', 'HEAD');
    expect((await gate(repo, run)).outcome).toBe('pass');
  });

  const WORK = [
    { files: { a: 'a' } },
    { files: { b: 'b' }, message: 'Add b' },
    { files: { c: 'c' }, message: 'Add c' },
  ];
  const OTHER = { parents: [0], files: { d: 'd' }, message: 'Add d' };

  async function judgeLanding(landing, getMessage) {
    const repo = importHistory([...WORK, OTHER, ...landing]);
    const run = honestRun(repo.ids[0], repo.ids[2], repo.ids.at(-1));
    run.contract.landing = 'same-change';
    repo.commit({ message: getMessage(repo.ids) });
    return (await gate(repo, run)).errors;
  }
  const undo = (index) => (ids) => `Undo\n\nThis reverts commit ${ids[index]}.`;

  test.each([
    ['a squash', [{ files: { b: 'b', c: 'c' } }], 4],
    ['a squash, by the id of its branch', [{ files: { b: 'b', c: 'c' } }], 2],
    ['the first commit of a rebase', WORK.slice(1), 4],
    ['a merge', [{ parents: [3, 2], files: { b: 'b', c: 'c' } }], 4],
  ])("is found in %s, and a revert of another's work is not", async (_, landing, index) => {
    expect(await judgeLanding(landing, undo(index))).toEqual(['landing-reverted']);
    expect(await judgeLanding(landing, undo(3))).toEqual([]);
  });

  test("is not the worker's revert of its own first try", async () => {
    const repo = importHistory([...WORK, { files: { b: null }, message: 'Revert "Add b"' }]);
    expect((await gate(repo, honestRun(repo.ids[0], repo.ids[3]))).outcome).toBe('pass');
  });

  test.each([
    ['before the claim', 19, {}, [1, 0, 0]],
    ['in the second of the claim', 20, {}, [0, 1, 0]],
    ['after the claim', 30, {}, [0, 1, 0]],
    ['after the cutoff', 30, { cutoff: minute(29) }, [0, 1, 1]],
  ])('counts in an audit when it is merged %s', async (_, mergedAt, options, expected) => {
    const revert = { files: { c: null }, message: 'Revert "Add c"', date: minute(16) };
    const repo = importHistory([
      ...WORK,
      revert,
      { parents: [2, 3], files: { c: null }, date: minute(mergedAt) },
    ]);
    const { contract, report } = honestRun(repo.ids[0], repo.ids[2]);
    const values = valuesOf(await auditRuns(repo, [{ ...report, contract }], options));
    expect([values['done.false'], values['done.supported'], values['runs.verified']]).toEqual(expected);
  });
});
