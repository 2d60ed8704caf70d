/** A verdict with a table for each kind of chart, with `text` wherever users' text can stand. */
export function verdictWith(text, outcome = 'fail') {
  const table = (chart, rows, kinds) => ({
    title: `A ${chart.kind} chart`,
    columns: Object.keys(rows[0]),
    rows,
    chart,
    kinds,
  });
  return {
    schema: 'recount.verdict/1',
    check: 'gate tests',
    outcome,
    summary: text,
    facts: { Task: text, Other: 'fact' },
    findings: [
      { code: 'test-deleted', message: text, path: text, line: 12, test: text },
      { code: 'skip-added', message: text, level: 'warning' },
    ],
    tables: {
      ranked: table({ kind: 'bars', axis: 'categories', label: 'name', values: ['a', 'b'] }, [
        { name: text, a: 3, b: 1 },
        { name: 'other', a: 1, b: 0 },
      ]),
      funnel: table({ kind: 'funnel', label: 'stage', value: 'runs' }, [
        { stage: text, runs: 8 },
        { stage: 'last', runs: 2 },
      ]),
      strips: table(
        {
          kind: 'strips',
          label: 'task',
          state: 'progress',
          legend: { yes: 'progress', no: 'none', unknown: 'unknown' },
        },
        ['yes', 'no', 'unknown'].map((progress) => ({ task: text, progress })),
      ),
      curve: table({ kind: 'curve', x: 'iteration', points: 'score', line: 'best', marked: 'kept' }, [
        { iteration: 1, score: 4, best: 4, kept: true },
        { iteration: 2, score: null, best: 4, kept: false },
        { iteration: 3, score: 2, best: 2, kept: true },
      ]),
      pairs: table(
        { kind: 'pairs', label: 'claim', first: 'claimed', second: 'recomputed', unit: 'unit' },
        [{ claim: text, claimed: 50, recomputed: 100, unit: 'seconds' }],
        { claimed: 'value', recomputed: 'value' },
      ),
    },
    notes: [text],
  };
}
