import { claimsOf, claimsOfCall, type Claim } from '../read/claim.js';
import { arityOf, matcherOf } from '../read/matchers.js';
import { tolerance } from '../read/tolerances.js';
import {
  argumentsOf,
  call,
  chainOf,
  entry,
  lastName,
  member,
  named,
  node,
  not,
  NOTHING,
  part,
  type Link,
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
  keyed,
  last,
  number,
  only,
  operator,
  setOf,
  shaped,
  string,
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

const annotationsOf = (raw: Raw): readonly Node[] =>
  raw.parts.find((each) => each.text === 'modifiers' && each.kind === 'list')?.parts ?? [];
const COLLECTIONS =
  /^(Arrays\.(<.*?>)?asList|(List|Set|Stream|ImmutableList)\.(<.*?>)?of|Collections\.(<.*?>)?(singletonList|emptyList)|asList)\(/;

function methodCall(raw: Raw): Node {
  const args = field(raw, 'arguments');
  if (/^(Integer|Long|Double|Float|Short)\.valueOf\([-\d.]+\w?\)$/.test(raw.source)) return part(args, 0);
  return COLLECTIONS.test(raw.source) &&
    raw.source.endsWith(args.source) &&
    field(raw, 'object').kind !== 'call'
    ? args
    : call(member(field(raw, 'object'), field(raw, 'name').text), args.parts);
}

const rules = byWord<Rule>({
  'expression_statement parenthesized_expression finally_clause superclass': first,
  'cast_expression array_creation_expression': only('value'),
  'local_variable_declaration field_declaration': (raw) => node('block', '', fieldsNamed(raw, 'declarator')),
  'variable_declarator resource': shaped('bind', 'name', 'value'),
  assignment_expression: (raw) =>
    raw.tokens[0] === '=' ? shaped('bind', 'left', 'right')(raw) : operator(raw),
  formal_parameter: only('name'),
  string_literal: string,
  'string_fragment escape_sequence': fragment,
  multiline_string_fragment: (raw) => node('text', raw.source.replace(/\r?\n[ \t]*/g, '\n')),
  character_literal: (raw) => node('text', raw.source.slice(1, -1)),
  'decimal_integer_literal hex_integer_literal decimal_floating_point_literal': number,
  true: word('true'),
  false: word('false'),
  null_literal: word('null'),
  'argument_list annotation_argument_list array_initializer element_value_array_initializer formal_parameters inferred_parameters catch_type':
    all('list'),
  modifiers: (raw) =>
    node('list', 'modifiers', [
      ...raw.parts,
      ...raw.tokens.filter((token) => token === 'private').map(named),
    ]),
  element_value_pair: keyed('key', 'value'),
  'annotation marker_annotation': invocation('name'),
  field_access: (raw) =>
    /^Boolean\.(TRUE|FALSE)$/.test(raw.source)
      ? node('word', field(raw, 'field').text.toLowerCase())
      : access('object', 'field')(raw),
  scoped_identifier: access('scope', 'name'),
  'class_literal generic_type catch_formal_parameter': (raw) =>
    raw.parts.find((each) => each.text !== 'modifiers') ?? NOTHING,
  scoped_type_identifier: last,
  array_access: (raw) => node('op', 'index', raw.parts),
  method_invocation: methodCall,
  object_creation_expression: (raw) =>
    call(field(raw, 'type'), [...field(raw, 'arguments').parts, ...fieldsNamed(raw, null)]),
  'binary_expression unary_expression instanceof_expression': operator,
  method_declaration: (raw) =>
    functionOf(field(raw, 'name').text, field(raw, 'parameters'), field(raw, 'body'), annotationsOf(raw)),
  lambda_expression: (raw) => functionOf('', field(raw, 'parameters'), field(raw, 'body')),
  'class_declaration interface_declaration': (raw) =>
    node('class', field(raw, 'name').text, [
      field(raw, 'superclass'),
      field(raw, 'body'),
      ...annotationsOf(raw),
    ]),
  'if_statement ternary_expression': shaped('if', 'condition', 'consequence', 'alternative'),
  'switch_block_statement_group switch_rule': (raw) => arm([first(raw)], raw.parts.slice(1)),
  enhanced_for_statement: shaped('loop', 'name', 'value', 'body'),
  'while_statement for_statement': (raw) =>
    node('loop', 'while', [NOTHING, field(raw, 'condition'), field(raw, 'body')]),
  try_statement: all('try'),
  try_with_resources_statement: (raw) =>
    node('block', '', [first(raw), node('try', '', raw.parts.slice(1), raw.source)]),
  catch_clause: all('catch'),
  'return_statement continue_statement': all('return'),
  throw_statement: all('throw'),
  assert_statement: (raw) => call(named('assertTrue'), [first(raw)]),
});

function markersIn(annotation: Node): Marker[] {
  const name = lastName(annotation);
  if (name === 'Disabled' || name === 'Ignore' || entry(annotation.parts, 'enabled')?.text === 'false')
    return [skip(annotation.source)];
  return /^(Disabled|Enabled)[A-Z]/.test(name) ? [skip(annotation.source, annotation)] : [];
}

function tablesIn(annotation: Node, method: Node): Table[] {
  const [given = NOTHING] = argumentsOf(annotation);
  const value =
    given.kind === 'pair'
      ? (entry(annotation.parts, 'value', 'textBlock', 'names') ?? part(given, 1))
      : given;
  const parameters = part(method, 0);
  const target = parameters.parts.length === 1 ? part(parameters, 0) : parameters;
  const name = lastName(annotation);
  if (name === 'MethodSource') return [{ target, rows: named(value.text || method.text) }];
  if (name === 'ValueSource' || name === 'EnumSource') return [{ target, rows: value }];
  if (name !== 'CsvSource') return [];
  const lines = (value.kind === 'list' ? value.parts : [value])
    .flatMap((each) => each.text.split('\n'))
    .filter((line) => /^\s*[^#\s]/.test(line));
  const rows = lines.map((line) =>
    node(
      'list',
      '',
      line.split(/[,|]/).map((each) => node(/^\s*-?\d+\s*$/.test(each) ? 'number' : 'text', each.trim())),
      line,
    ),
  );
  return [{ target, rows: node('list', '', rows) }];
}

function declaration(of: Node, around: Surroundings): Declaration | undefined {
  if (of.kind === 'call' || of.text === '') return undefined;
  const annotations = of.parts.slice(2);
  const names = annotations.map(lastName);
  const markers = annotations.flatMap(markersIn);
  if (of.kind === 'class')
    return { role: 'suite', title: of.text, body: part(of, 1), markers, base: part(of, 0).text };
  if (
    names.some((name) => /^(Before|After)(Each|All|Class|Method)?$/.test(name)) ||
    /^(setUp|tearDown)$/.test(of.text)
  )
    return { role: 'hook', title: of.text, body: of };
  const isMarked = names.some((name) =>
    /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)$/.test(name),
  );
  if (
    !(isMarked || (around.parent?.base?.endsWith('TestCase') && of.text.startsWith('test'))) ||
    names.includes('private')
  )
    return undefined;
  const claims = annotations.flatMap((each) => {
    const thrown = entry(each.parts, 'expected', 'expectedExceptions');
    return thrown ? claimsOf(matcherOf('throws'), node('nothing', '', [], each.source), [thrown]) : [];
  });
  return {
    role: 'test',
    title: of.text,
    body: of,
    markers,
    claims,
    tables: annotations.flatMap((each) => tablesIn(each, of)),
  };
}

const DESCRIBES = setOf(
  'as describedAs withFailMessage overridingErrorMessage usingRecursiveComparison usingComparator inOrder',
);

function assertJ(opening: Link, links: readonly Link[]): Claim[] {
  let subject = opening.args?.[0] ?? NOTHING;
  const thrown = opening.name === 'assertThatExceptionOfType' ? [subject] : [];
  return links.flatMap(({ name, args = [] }) => {
    if (DESCRIBES.has(name)) return [];
    if (name === 'that') {
      subject = args[0] ?? NOTHING;
      return [];
    }
    if (/^(extracting|filteredOn|has\w+That)$/.test(name)) {
      subject = call(member(subject, name.replace(/^has(\w+)That$/, 'get$1')), args);
      return [];
    }
    if (name === 'isThrownBy') return claimsOf(matcherOf('throws'), args[0] ?? NOTHING, thrown);
    if (name === 'isInstanceOf' && opening.name === 'assertThatThrownBy')
      return claimsOf(matcherOf('throws'), subject, args);
    const message = /^(?:has|with)Message(Containing|StartingWith)?$/.exec(name);
    if (message)
      return claimsOf(
        matcherOf(message[1] ? 'contains' : 'equal'),
        member(named('<thrown>'), 'message'),
        args,
      );
    const values =
      name === 'isCloseTo'
        ? [args[0] ?? NOTHING, part(args[1], 1)]
        : name.startsWith('containsExactly')
          ? [node('list', '', args)]
          : args;
    return claimsOf(matcherOf(name), subject, values);
  });
}

function hamcrest(subject: Node, matcher: Node, negated = false): Claim[] {
  const [name, args] = [lastName(matcher), argumentsOf(matcher)];
  const [inner = NOTHING] = args;
  if (name === 'allOf') return args.flatMap((each) => hamcrest(subject, each, negated));
  if (
    (name === 'is' || name === 'not') &&
    inner.kind === 'call' &&
    part(inner, 0).kind === 'name' &&
    matcherOf(lastName(inner).replace(/Value$/, '')).relation
  ) {
    return hamcrest(subject, inner, negated !== (name === 'not'));
  }
  const read = matcherOf(name.replace(/Value$/, ''));
  return claimsOf({ ...read, negated: read.negated !== negated }, subject, args);
}

const isMessage = (of: Node | undefined): boolean =>
  of?.kind === 'text' ||
  of?.kind === 'function' ||
  (of?.text === '+' && of.parts.some(isMessage)) ||
  (!!of && /^(format|msg|message)$/.test(lastName(of)));

function claims(of: Node): Claim[] | undefined {
  if (of.kind !== 'call') return undefined;
  const links = chainOf(of);
  const start = links.findIndex(
    (link) => link.args && /^(assertThat|assertWithMessage$|then$|verify$)/.test(link.name),
  );
  const [opening, rest] = [links[start], links.slice(start + 1)];
  if (opening?.name === 'verify' && rest[0]) {
    const [mock = NOTHING, ...times] = opening.args ?? [];
    return claimsOf(matcherOf('calledWith'), member(mock, rest[0].name), [...(rest[0].args ?? []), ...times]);
  }
  if (lastName(of) === 'fail') return undefined;
  if (opening && opening.name !== 'verify' && rest.length > 0) return assertJ(opening, rest);
  const [name, args] = [lastName(of), argumentsOf(of)];
  if (name === 'assertThat')
    return args.length < 2 ? [] : hamcrest(args.at(-2) ?? NOTHING, args.at(-1) ?? NOTHING);
  const matcher = matcherOf(name);
  if (!name.startsWith('assert') || matcher.relation === undefined) return undefined;
  if (matcher.relation === 'throws') {
    return claimsOf(
      matcher,
      args.find((each) => each.kind === 'function') ?? NOTHING,
      args.filter((each) => each.source.endsWith('.class')),
    );
  }
  // JUnit 4 puts the message first, and JUnit 5 last.
  const arity = arityOf(matcher);
  const isFirst = args.length > arity && isMessage(args[0]) && !isMessage(args.at(-1));
  const values = isFirst ? args.slice(1) : args;
  const [expected = NOTHING, actual = NOTHING, delta] = values;
  if (matcher.relation === 'equal' && delta && !isMessage(delta)) {
    return claimsOf({ ...matcher, relation: 'near' }, actual, [expected, tolerance('abs', delta)], true);
  }
  return claimsOfCall(matcher, values, true);
}

function skips(of: Node): Node | undefined {
  const name = of.kind === 'call' ? lastName(of) : '';
  const condition = argumentsOf(of).find((each) => !isMessage(each)) ?? NOTHING;
  if (name === 'assumeTrue') return not(condition);
  if (name === 'assumeFalse') return condition;
  if (
    /^(TestAborted|Skip|AssumptionViolated)Exception$/.test(name) ||
    /^(Assumptions\.)?abort\(/.test(of.source)
  )
    return NOTHING;
  return /^assum(e[A-Z]|ingThat)/.test(name) ? call(named(name), [condition]) : undefined;
}

export const java: Language = {
  extensions: /\.java$/,
  testFiles: /(^|\/)(Test[^/]*|[^/]*(Tests?|TestCase|IT))\.java$/,
  sharesFolder: true,
  grammars: () => ['java'],
  lowering: {
    rules,
    blocks: setOf('program class_body interface_body block'),
    ignored: setOf('line_comment block_comment import_declaration package_declaration type_arguments'),
  },
  declaration,
  claims,
  skips,
  fails: (of) => of.kind === 'call' && /^(fail|failBecauseExceptionWasNotThrown)$/.test(lastName(of)),
  failureTypes: /\b(Throwable|Error|AssertionError|AssertionFailedError|ComparisonFailure)\b/,
};
