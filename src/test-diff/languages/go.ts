import { claimsOf, claimsOfCall, claimsOfCondition, type Claim } from '../read/claim.js';
import { matcherOf } from '../read/matchers.js';
import {
  argumentsOf,
  call,
  chainOf,
  lastName,
  named,
  node,
  NOTHING,
  pair,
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
  fragment,
  functionOf,
  invocation,
  number,
  oneOrList,
  only,
  operator,
  setOf,
  shaped,
  string,
  unary,
  verbatim,
  word,
  type Raw,
  type Rule,
} from '../syntax/rules.js';
import {
  focus,
  skip,
  titleOf,
  type Declaration,
  type Language,
  type Marker,
  type Surroundings,
} from './language.js';

/** `got, err := f()`: marked, since the results of one call are not the items of a list. */
function binding(targets: readonly Node[], value: Node): Node {
  const [head = NOTHING, ...rest] = targets;
  if (rest.length === 0) return node('bind', '', [head, value]);
  return node('bind', value.kind === 'call' ? 'results' : '', [node('list', '', targets), value]);
}

function assignment(raw: Raw): Node {
  const left = field(raw, 'left');
  if (raw.tokens.some((token) => /^[-+*/|&]=$/.test(token))) return operator(raw);
  return binding(left.kind === 'list' ? left.parts : [left], field(raw, 'right'));
}

function forStatement(raw: Raw): Node {
  const [clause, body] = [raw.parts.length > 1 ? first(raw) : NOTHING, field(raw, 'body')];
  if (clause.kind !== 'bind') return node('loop', 'while', [NOTHING, clause, body]);
  const target = part(clause, 0);
  return node('loop', '', [target.kind === 'list' ? part(target, 1) : NOTHING, part(clause, 1), body]);
}

/** Rows that list their values by position get the names of their struct's fields. */
function composite(raw: Raw): Node {
  const body = field(raw, 'body');
  const struct = field(raw, 'type').parts.at(-1);
  if (struct?.text !== 'struct' || struct.kind !== 'list') return body;
  const withNames = (row: Node): Node => {
    if (row.kind === 'pair') return withParts(row, [part(row, 0), withNames(part(row, 1))]);
    if (row.kind !== 'list' || row.parts.length !== struct.parts.length) return row;
    const cells = row.parts.map((value, index) => pair(part(struct, index), value));
    return node('map', '', cells, row.source);
  };
  return withParts(body, body.parts.map(withNames));
}

function ifStatement(raw: Raw): Node {
  const [start, condition] = [field(raw, 'initializer'), field(raw, 'condition')];
  const value = part(start, 1);
  // `diff := cmp.Diff(want, got); diff != ""` compares two values.
  const isDiff = lastName(value) === 'Diff' && condition.text === '!=' && value.parts.length > 2;
  const test = isDiff ? node('op', '!=', [part(value, 2), part(value, 1)], value.source) : condition;
  const branch = node('if', '', [test, field(raw, 'consequence'), field(raw, 'alternative')], raw.source);
  return start.kind === 'nothing' ? branch : node('block', '', [start, branch]);
}

const CONVERSION = /^(string|u?int\d*|float\d+|byte|rune|any)\(/;

const rules = byWord<Rule>({
  'expression_statement parenthesized_expression literal_element': first,
  expression_list: oneOrList,
  'short_var_declaration assignment_statement': assignment,
  'var_spec const_spec': (raw) => binding(fieldsNamed(raw, 'name'), field(raw, 'value')),
  range_clause: shaped('bind', 'left', 'right'),
  'interpreted_string_literal raw_string_literal': string,
  'interpreted_string_literal_content escape_sequence': fragment,
  raw_string_literal_content: verbatim,
  rune_literal: (raw) => node('text', raw.source.slice(1, -1)),
  'int_literal float_literal': number,
  true: word('true'),
  false: word('false'),
  nil: word('null'),
  composite_literal: composite,
  struct_type: (raw) =>
    node(
      'list',
      'struct',
      first(raw).parts.flatMap((each) => each.parts),
    ),
  field_declaration: (raw) => node('list', '', fieldsNamed(raw, 'name')),
  literal_value: (raw) =>
    node(raw.parts.some((each) => each.kind === 'pair') ? 'map' : 'list', '', raw.parts),
  keyed_element: (raw) => pair(field(raw, 'key'), field(raw, 'value')),
  argument_list: all('list'),
  parameter_list: (raw) =>
    node(
      'list',
      '',
      raw.parts.flatMap((each) => each.parts),
    ),
  'parameter_declaration variadic_parameter_declaration': (raw) => node('list', '', fieldsNamed(raw, 'name')),
  selector_expression: access('operand', 'field'),
  index_expression: (raw) => node('op', 'index', raw.parts),
  call_expression: (raw) => {
    const made = invocation('function')(raw);
    return CONVERSION.test(raw.source) && part(made, 0).kind === 'name' ? part(made, 1) : made;
  },
  'type_conversion_expression type_assertion_expression': only('operand'),
  binary_expression: operator,
  unary_expression: unary,
  'function_declaration func_literal': (raw) =>
    functionOf(field(raw, 'name').text, field(raw, 'parameters'), field(raw, 'body')),
  method_declaration: (raw) =>
    functionOf(`.${field(raw, 'name').text}`, field(raw, 'parameters'), field(raw, 'body')),
  if_statement: ifStatement,
  'expression_case default_case type_case communication_case': (raw) =>
    arm(
      raw.parts.filter((each) => each.kind !== 'block'),
      raw.parts.filter((each) => each.kind === 'block'),
    ),
  for_statement: forStatement,
  'return_statement continue_statement': all('return'),
});

const TESTER = /^(t|b|f|tb|tt|st|T|t\d|[a-z]+T)$/;

/** The method that a call makes on the running test: `t.Skip()`, `s.T().Skip()`. */
function testMethod(of: Node): string {
  const callee = part(of, 0);
  return of.kind === 'call' && callee.kind === 'member' && TESTER.test(lastName(part(callee, 0)))
    ? callee.text
    : '';
}

function ginkgo(of: Node): Declaration | undefined {
  const [, prefix, name] =
    /^([FPX]?)(Describe|Context|When|It|Specify|BeforeEach|AfterEach)$/.exec(lastName(of)) ?? [];
  const body = argumentsOf(of).find((each) => each.kind === 'function');
  if (!name || !body) return undefined;
  const role = name.endsWith('Each') ? 'hook' : /^(It|Specify)$/.test(name) ? 'test' : 'suite';
  const markers = prefix ? [(prefix === 'F' ? focus : skip)(lastName(of))] : [];
  return { role, title: role === 'hook' ? name : titleOf(part(of, 1)), body, markers };
}

function declaration(of: Node, around: Surroundings): Declaration | undefined {
  if (of.kind === 'function') {
    const title = of.text.replace(/^\./, '');
    if (/^\.(Setup|TearDown|Before|After)(Test|Suite)$/.test(of.text))
      return { role: 'hook', title, body: of };
    const isTest = /^(Test|Fuzz|Example)(?![a-z])/.test(title) && title !== 'TestMain';
    if (!isTest) return undefined;
    // An example asserts through a comment, and is not run without one.
    const output = /\/\/\s*(?:Unordered o|O)utput:([^]*)\}$/.exec(of.source)?.[1];
    if (!title.startsWith('Example')) return { role: 'test', title, body: of };
    if (output === undefined) return undefined;
    const expected = node('text', output.replace(/^\s*\/\/ ?/gm, '').trim());
    const subject = node('name', '<output>', [], `// Output: ${expected.text}`);
    return {
      role: 'test',
      title,
      body: of,
      claims: [{ subject, relation: 'equal', negated: false, expected: [expected], matcher: 'equal' }],
    };
  }
  const [label, body] = argumentsOf(of);
  if (part(of, 0).kind === 'name') return ginkgo(of);
  // A subtest whose name is computed is a row of its parent's table.
  if (
    lastName(of) !== 'Run' ||
    label?.kind !== 'text' ||
    body?.kind !== 'function' ||
    around.parent?.role !== 'test'
  )
    return undefined;
  return { role: 'test', title: titleOf(label), body };
}

function markersOf(root: Node): Marker[] {
  const constraint = /^\/\/go:build (.*)$/m.exec(root.source.split(/^package /m, 1)[0] ?? '');
  const main = root.parts.find((each) => each.kind === 'function' && each.text === 'TestMain');
  const terms = (constraint?.[1] ?? '')
    .split('&&')
    .map((term) => term.trim())
    .filter(Boolean);
  return [
    ...terms.map((term) =>
      skip(constraint?.[0] ?? '', term === 'ignore' ? NOTHING : call(named('<build>'), [node('text', term)])),
    ),
    ...(main && !/\bm\b/.test(part(main, 1).source) ? [skip('TestMain does not call m.Run')] : []),
  ];
}

const TESTIFY = byWord({
  Error: 'notNil',
  NoError: 'nil',
  Zero: 'empty',
  NotZero: 'notEmpty',
  EqualError: 'equal',
  ErrorContains: 'contains',
  NilError: 'nil',
  ErrorIs: 'equal',
  NotErrorIs: 'notEqual',
  IsType: 'type',
  NotPanics: 'notPanics',
  Positive: 'positive',
});
const EXPECTED_FIRST =
  /^(Not)?(Equal|EqualValues|Exactly|Same|JSONEq|YAMLEq|InDelta|InEpsilon|IsType|Regexp)$/;

function gomega(subject: Node, matcher: Node, negated: boolean): Claim[] {
  const name = lastName(matcher);
  if (name === 'Not') return gomega(subject, part(matcher, 1), !negated);
  const read = matcherOf(
    name === 'HaveOccurred' ? 'notNil' : name === 'Succeed' ? 'nil' : name.replace('Substring', ''),
  );
  return claimsOf({ ...read, negated: read.negated !== negated }, subject, argumentsOf(matcher));
}

function claims(of: Node): Claim[] | undefined {
  if (of.kind !== 'call') return undefined;
  const links = chainOf(of);
  const [owner = '', written = ''] = links.slice(-2).map((link) => link.name);
  if (
    /^(Expect|Eventually|Consistently|Ω)$/.test(owner) &&
    /^(To|ToNot|NotTo|Should|ShouldNot)$/.test(written)
  )
    return gomega(links.at(-2)?.args?.[0] ?? NOTHING, part(of, 1), written.includes('Not'));
  const isMade = /^(a|as|assertions|req)$/.test(owner) && of.parts.length > 2;
  if (!isMade && !/^(assert|require|s|suite|Require|Assert|is|r)$/.test(owner)) return undefined;
  const name = written.replace(/f$/, '');
  const matcher = matcherOf(TESTIFY.get(name) ?? name);
  if (
    /^Fail|^New$/.test(name) ||
    (matcher.relation === undefined && !/^(assert|require)$/i.test(owner)) ||
    (name === 'Assert' && links.length > 2)
  )
    return undefined;
  const given = argumentsOf(of);
  const args = TESTER.test(lastName(given[0] ?? NOTHING)) ? given.slice(1) : given;
  if (args.length === 0) return undefined;
  if (name === 'Assert' || name === 'Check') return claimsOfCondition(args[0] ?? NOTHING);
  const stated = matcher.relation === 'near' ? 3 : /Exists$|^Eventually|^Positive$/.test(name) ? 1 : 2;
  return claimsOfCall(matcher, args.slice(0, stated), EXPECTED_FIRST.test(name));
}

export const go: Language = {
  extensions: /\.go$/,
  // The go command passes over a file or a folder whose name starts with `_` or `.`.
  testFiles: /^(?!(.*\/)?[_.]).*_test\.go$/,
  supportFiles: /(^|\/)(\w*test(ing)?_?(helpers?|utils?)?)\.go$/,
  subtests: /\.Run\(\s*["`]/,
  sharesFolder: true,
  grammars: () => ['go'],
  lowering: {
    rules,
    blocks: setOf('source_file block statement_list'),
    ignored: setOf('comment import_declaration'),
  },
  declaration,
  markersOf,
  claims,
  skips: (of) =>
    /^Skip(f|Now)?$/.test(testMethod(of)) || (of.kind === 'call' && of.source.startsWith('Skip('))
      ? NOTHING
      : undefined,
  fails: (of) =>
    /^(Errorf?|Fatalf?|Fail|FailNow)$/.test(testMethod(of)) ||
    (of.kind === 'call' && /^(assert|require|s)\.Fail/.test(of.source)),
};
