import { claimsOf, claimsOfCall, claimsOfCondition, type Claim } from '../read/claim.js';
import { matcherOf } from '../read/matchers.js';
import { tolerance } from '../read/tolerances.js';
import {
  argumentsOf,
  call,
  dottedName,
  entry,
  lastName,
  named,
  node,
  not,
  NOTHING,
  part,
  withParts,
  type Node,
} from '../syntax/node.js';
import {
  access,
  all,
  arm,
  byWord,
  field,
  fieldsNamed,
  first,
  formatted,
  functionOf,
  invocation,
  joined,
  keyed,
  last,
  nested,
  number,
  oneOrList,
  only,
  operation,
  operator,
  setOf,
  shaped,
  string,
  unescaped,
  verbatim,
  word,
  type Raw,
  type Rule,
} from '../syntax/rules.js';
import {
  skip,
  type Declaration,
  type Language,
  type Marker,
  type Surroundings,
  type Table,
} from './language.js';

/** `a < b < c` is two comparisons. */
function comparison(raw: Raw): Node {
  const operators = raw.tokens.join(' ').match(/is not|not in|\S+/g) ?? [];
  const terms = operators.map((each, index) => operation(each, raw.parts.slice(index, index + 2)));
  return terms.length === 1 ? (terms[0] ?? NOTHING) : node('op', '&&', terms);
}

function withStatement(raw: Raw): Node {
  const [items, body] = [first(raw).parts, field(raw, 'body')];
  const suppressed = items.find((item) => lastName(item) === 'suppress');
  if (!suppressed) return node('block', '', [...items, body]);
  return node('try', '', [body, node('catch', '', [node('list', '', argumentsOf(suppressed)), NOTHING])]);
}

/** `dict(a=1)`, `set([1])` and `"{}".format(a)` have literal spellings. */
function plainest(made: Node): Node {
  const [callee, args] = [part(made, 0), argumentsOf(made)];
  if (callee.kind === 'member')
    return (callee.text === 'format' ? formatted(part(callee, 0), args) : undefined) ?? made;
  if (callee.text === 'dict' && args.every(({ kind }) => kind === 'pair')) return node('map', '', args);
  return callee.text === 'set' && part(made, 1).kind === 'list' ? part(made, 1) : made;
}

const rules = byWord<Rule>({
  'parenthesized_expression await with_item as_pattern_target typed_parameter decorator interpolation else_clause finally_clause':
    first,
  'expression_statement expression_list': oneOrList,
  assignment: shaped('bind', 'left', 'right'),
  'default_parameter typed_default_parameter named_expression': shaped('bind', 'name', 'value'),
  as_pattern: (raw) => node('bind', '', [last(raw), first(raw)]),
  aliased_import: shaped('bind', 'alias', 'name'),
  dotted_name: (raw) => raw.parts.reduce((object, each) => node('member', each.text, [object])),
  string: (raw) => {
    const isRaw = /^[a-z]*r/i.test(raw.source);
    return joined(
      raw.parts.map((each) => (each.kind === 'text' && !isRaw ? node('text', unescaped(each.text)) : each)),
    );
  },
  concatenated_string: string,
  string_content: verbatim,
  'integer float': number,
  true: word('true'),
  false: word('false'),
  none: word('null'),
  'list tuple set pattern_list tuple_pattern list_pattern argument_list with_clause': all('list'),
  'parameters lambda_parameters': (raw) =>
    node(
      'list',
      '',
      raw.parts.filter((each) => each.text !== 'self' && each.text !== 'cls'),
    ),
  dictionary: all('map'),
  pair: (raw) => node('pair', '', raw.parts),
  keyword_argument: keyed('name', 'value'),
  attribute: access('object', 'attribute'),
  subscript: (raw) => node('op', 'index', raw.parts),
  call: (raw) => plainest(invocation('function')(raw)),
  binary_operator: (raw) => {
    const values = last(raw).kind === 'list' ? last(raw).parts : [last(raw)];
    return (raw.tokens[0] === '%' ? formatted(first(raw), values) : undefined) ?? operator(raw);
  },
  'boolean_operator unary_operator not_operator': operator,
  comparison_operator: comparison,
  'function_definition lambda': (raw) =>
    functionOf(field(raw, 'name').text, field(raw, 'parameters'), field(raw, 'body')),
  class_definition: (raw) =>
    node('class', field(raw, 'name').text, [field(raw, 'superclasses'), field(raw, 'body')]),
  decorated_definition: (raw) => withParts(last(raw), [...last(raw).parts, ...raw.parts.slice(0, -1)]),
  if_statement: (raw) =>
    node('if', '', [
      field(raw, 'condition'),
      field(raw, 'consequence'),
      nested(fieldsNamed(raw, 'alternative')),
    ]),
  conditional_expression: ({ parts: [then = NOTHING, condition = NOTHING, otherwise = NOTHING] }) =>
    node('if', '', [condition, then, otherwise]),
  elif_clause: shaped('if', 'condition', 'consequence'),
  case_clause: (raw) => arm(raw.parts.slice(0, -1), [last(raw)]),
  for_statement: shaped('loop', 'left', 'right', 'body'),
  while_statement: (raw) => node('loop', 'while', [NOTHING, field(raw, 'condition'), field(raw, 'body')]),
  with_statement: withStatement,
  try_statement: all('try'),
  except_clause: (raw) => {
    const caught = field(raw, 'value');
    const types = caught.kind === 'bind' ? part(caught, 1) : caught;
    return node('catch', '', [
      types.kind === 'list' || types.kind === 'nothing' ? types : node('list', '', [types]),
      last(raw),
    ]);
  },
  'return_statement continue_statement': all('return'),
  raise_statement: all('throw'),
  assert_statement: (raw) => call(named('assert'), [first(raw)]),
  type: only('nothing'),
});

function markersIn(decorator: Node, around?: Surroundings): Marker[] {
  const alias = decorator.kind === 'name' ? around?.valueOf(decorator.text) : undefined;
  const of = alias && alias.kind !== 'function' ? alias : decorator;
  const name = lastName(of);
  const given =
    entry(of.parts, 'condition') ?? argumentsOf(of).find((each) => each.kind !== 'pair') ?? NOTHING;
  const source = `@${decorator.source.replace(/^@/, '')}`;
  if (/^(skip|expectedFailure)$/.test(name)) return [skip(source)];
  if (name === 'skipUnless') return [skip(source, not(given))];
  if (/^(skipif|skipIf|xfail)$/.test(name))
    return [skip(source, given.kind === 'text' ? named(given.text) : given)];
  return /^(skip|xfail|requires?_|needs_)/i.test(name) ? [skip(source, of)] : [];
}

function tablesIn(decorator: Node, parameters: Node): Table[] {
  const [one = NOTHING, two] = argumentsOf(decorator);
  if (lastName(decorator) === 'expand') return [{ target: parameters, rows: one }];
  if (lastName(decorator) !== 'parametrize') return [];
  const names = (one.kind === 'text' ? one.text.split(',') : one.parts.map((each) => each.text)).map((each) =>
    named(each.trim()),
  );
  const target = names.length === 1 && one.kind === 'text' ? named(one.text.trim()) : node('list', '', names);
  return [{ target, rows: entry(decorator.parts, 'argvalues') ?? two ?? NOTHING }];
}

/** Marks on single rows: `pytest.param(1, marks=pytest.mark.skip)`. */
function rowMarkers({ rows }: Table, around: Surroundings): Marker[] {
  return ((rows.kind === 'name' ? around.valueOf(rows.text) : rows)?.parts ?? []).flatMap((row) => {
    const marks = row.kind === 'call' ? entry(row.parts, 'marks') : undefined;
    const isSkipped = (marks?.kind === 'list' ? marks.parts : marks ? [marks] : []).some(
      (each) => markersIn(each, around).length > 0,
    );
    return isSkipped ? [skip(row.source, row)] : [];
  });
}

const HOOKS =
  /^(setUp|tearDown|asyncSetUp|setUpClass|setUpModule|setup|(setup|teardown)_(method|class|module|function))$/;

function declaration(of: Node, around: Surroundings): Declaration | undefined {
  if (of.kind === 'call' || of.text === '') return undefined;
  const decorators = of.parts.slice(2);
  const title = of.text;
  const isFixture = decorators.some((each) => lastName(each) === 'fixture');
  if (HOOKS.test(title) || (isFixture && decorators.some((each) => entry(each.parts, 'autouse'))))
    return { role: 'hook', title, body: of };
  // pytest collects a class by its name, and unittest by its base. A mixin's tests run through its heirs.
  const isCollected =
    of.kind === 'class'
      ? /Test|Mixin|Base/.test(title) || part(of, 0).parts.length > 0
      : title.startsWith('test') && !isFixture && around.isInSuite;
  if (!isCollected) return undefined;
  const tables = decorators.flatMap((each) => tablesIn(each, part(of, 0)));
  const markers = [
    ...decorators.flatMap((each) => markersIn(each, around)),
    ...tables.flatMap((table) => rowMarkers(table, around)),
  ];
  return of.kind === 'class'
    ? { role: 'suite', title, body: part(of, 1), markers, tables }
    : { role: 'test', title, body: of, markers, tables };
}

function skips(of: Node): Node | undefined {
  if (of.kind !== 'call') return undefined;
  if (lastName(of) === 'importorskip') return of;
  if (lastName(of) === 'add_marker' && /^(skip|xfail)/.test(lastName(part(of, 1)))) return of;
  return /^((pytest\.)?(skip|xfail)|skipTest|(\w+\.)?SkipTest)$/.test(dottedName(of)) ? NOTHING : undefined;
}

function markersOf(body: Node): Marker[] {
  return body.parts.flatMap((each): Marker[] => {
    if (each.kind === 'if')
      return markersOf(part(each, 1)).map((marker) => ({ ...marker, condition: part(each, 0) }));
    const [target, value] =
      each.kind === 'bind'
        ? [part(each, 0).text, part(each, 1)]
        : ['', each.kind === 'throw' ? part(each, 0) : each];
    if (target === '__test__' && value.text === 'false') return [skip(each.source)];
    if (target === 'pytestmark')
      return (value.kind === 'list' ? value.parts : [value]).flatMap((mark) => markersIn(mark));
    const condition = skips(value);
    return condition ? [skip(each.source, condition)] : [];
  });
}

function claims(of: Node): Claim[] | undefined {
  if (of.kind !== 'call') return undefined;
  const name = lastName(of);
  const args = argumentsOf(of).filter((each) => !entry([each], 'msg', 'err_msg', 'verbose'));
  if (name === 'assert' || name === 'assert_') return claimsOfCondition(args[0] ?? NOTHING);
  if (/^(raises|warns|deprecated_call|assert_?(Raises|Warns|raises|warns)\w*)$/.test(name)) {
    const stated = /Regex|Message|regex/.test(name) ? 2 : 1;
    const match = entry(args, 'match');
    const relation = /raises/i.test(name) ? 'throws' : 'warns';
    return claimsOf({ words: relation, relation, negated: false }, NOTHING, [
      ...args.filter((each) => each.kind !== 'pair').slice(0, stated),
      ...(match ? [match] : []),
    ]);
  }
  if (!name.startsWith('assert')) return undefined;
  const matcher = matcherOf(name);
  if (/^assert_(not_)?(called|awaited|any_|has_)/.test(name))
    return claimsOf(matcher, part(part(of, 0), 0), args);
  if (matcher.relation === undefined)
    return part(of, 0).kind === 'name' ? undefined : claimsOfCall(matcher, args, false);
  const [one = NOTHING, two = NOTHING, third] = args;
  const inDigits = matcher.words.includes('almost') && third && third.kind !== 'pair';
  const made = claimsOfCall(matcher, args, false);
  if (inDigits)
    return made.map((claim) => ({
      ...claim,
      subject: one,
      expected: [two],
      tolerances: [tolerance('places', third)],
    }));
  return made;
}

export const python: Language = {
  extensions: /\.py$/,
  testFiles: /(^|\/)(test(?!ing\.py)[^/]*|[^/]*_tests?)\.py$/,
  supportFiles: /(^|\/)(conftest|testing)\.py$/,
  redefines: true,
  grammars: () => ['python'],
  lowering: {
    rules,
    blocks: setOf('module block'),
    ignored: setOf('comment string_start string_end line_continuation pass_statement'),
  },
  declaration,
  markersOf,
  claims,
  skips,
  fails: (of) => of.kind === 'call' && /^(pytest\.)?fail$/.test(dottedName(of)),
  failureTypes: /^$|\b(AssertionError|Exception|BaseException)\b/,
};
