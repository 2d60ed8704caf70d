import { claimsOf, claimsOfCall, claimsOfComparison, claimsOfCondition, type Claim } from '../read/claim.js';
import { matcherOf } from '../read/matchers.js';
import { truthOf } from '../syntax/constants.js';
import {
  argumentsOf,
  call,
  chainOf,
  lastName,
  member,
  named,
  node,
  not,
  NOTHING,
  pair,
  part,
  withParts,
  withSource,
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
  number,
  operator,
  setOf,
  shaped,
  string,
  verbatim,
  word,
  type Raw,
  type Rule,
} from '../syntax/rules.js';
import { focus, skip, titleOf, type Declaration, type Language, type Marker } from './language.js';

const symbol = (name: string): Node => node('text', name.replace(/^:/, ''));

function methodCall(raw: Raw): Node {
  const [receiver, name, block] = [field(raw, 'receiver'), field(raw, 'method').text, field(raw, 'block')];
  const args = [...field(raw, 'arguments').parts, ...(block.kind === 'nothing' ? [] : [block])];
  if (receiver.kind === 'nothing' && /^(let!?|subject!?)$/.test(name) && block.kind === 'function') {
    const body = part(block, 1);
    const label = args.length > 1 ? (args[0]?.text ?? '') : 'subject';
    const bound = node('bind', '', [named(label), body.parts.length === 1 ? part(body, 0) : body]);
    return name.startsWith('subject') && label !== 'subject'
      ? node('block', '', [bound, node('bind', '', [named('subject'), named(label)])])
      : bound;
  }
  if (receiver.kind === 'nothing' && name === 'raise') return node('throw', '', args);
  if (/^(freeze|to_h)$/.test(name) && args.length === 0 && receiver.kind !== 'nothing') return receiver;
  // `a.b` and `a.b()` are one call, and so are `f(k: 1)` and `f({ k: 1 })`.
  if (args.length === 0) return member(receiver, name);
  const options = args.filter((each) => each.kind === 'pair');
  const positional = args.filter((each) => each.kind !== 'pair' && each !== block);
  return call(member(receiver, name), [
    ...positional,
    ...(options.length > 0 ? [node('map', '', options)] : []),
    ...args.filter((each) => each === block),
  ]);
}

function heredoc({ source, file, end }: Raw): Node {
  const tag = /\w+/.exec(source)?.[0] ?? '';
  const lines =
    file.slice(file.indexOf('\n', end) + 1).split(new RegExp(`^\\s*${tag}\\r?$`, 'm'), 1)[0] ?? '';
  return node('text', source.includes('~') ? lines.replace(/^[ \t]+/gm, '') : lines);
}

/** A body with `rescue` clauses among its statements. */
const rescuing: Rule = (raw) => {
  const block = first(raw);
  const clauses = block.parts.filter((each) => each.kind === 'catch');
  return clauses.length === 0
    ? block
    : node('try', '', [
        withParts(
          block,
          block.parts.map((each) => (each.kind === 'catch' ? NOTHING : each)),
        ),
        ...clauses,
      ]);
};

const unless =
  (body: string): Rule =>
  (raw) =>
    node('if', '', [
      withSource(not(field(raw, 'condition')), `not ${field(raw, 'condition').source}`),
      field(raw, body),
      field(raw, 'alternative'),
    ]);

const rules = byWord<Rule>({
  'body_statement begin': rescuing,
  'parenthesized_statements interpolation superclass': first,
  assignment: shaped('bind', 'left', 'right'),
  'optional_parameter keyword_parameter': shaped('bind', 'name', 'value'),
  'string bare_string chained_string delimited_symbol bare_symbol': string,
  string_content: (raw) =>
    raw.file[raw.end] === "'" ? node('text', raw.source.replace(/\\(['\\])/g, '$1')) : verbatim(raw),
  escape_sequence: fragment,
  heredoc_beginning: heredoc,
  regex: (raw) => node('pattern', raw.source.replace(/^(\/|%r.)|.[a-z]*$/g, '').replaceAll('\\/', '/')),
  'simple_symbol hash_key_symbol': (raw) => symbol(raw.source),
  'integer float': number,
  true: word('true'),
  false: word('false'),
  nil: word('null'),
  // `[key => value]` holds one hash.
  array: ({ parts }) => {
    const pairs = parts.filter(({ kind }) => kind === 'pair');
    return node('list', '', [
      ...parts.filter(({ kind }) => kind !== 'pair'),
      ...(pairs.length > 0 ? [node('map', '', pairs)] : []),
    ]);
  },
  'string_array symbol_array argument_list block_parameters method_parameters lambda_parameters left_assignment_list destructured_parameter exceptions':
    all('list'),
  hash: all('map'),
  pair: (raw) =>
    raw.fields.includes('value')
      ? node('pair', '', [field(raw, 'key'), field(raw, 'value')])
      : pair(first(raw), named(first(raw).text)),
  scope_resolution: access('scope', 'name'),
  element_reference: (raw) => node('op', 'index', raw.parts),
  call: methodCall,
  'binary unary': operator,
  'method singleton_method block do_block': (raw) =>
    functionOf(field(raw, 'name').text, field(raw, 'parameters'), field(raw, 'body')),
  lambda: (raw) => functionOf('', field(raw, 'parameters'), part(field(raw, 'body'), 1)),
  'class module': (raw) =>
    node('class', field(raw, 'name').text, [field(raw, 'superclass'), field(raw, 'body')]),
  'if elsif conditional': shaped('if', 'condition', 'consequence', 'alternative'),
  if_modifier: shaped('if', 'condition', 'body', 'alternative'),
  unless: unless('consequence'),
  unless_modifier: unless('body'),
  when: (raw) => arm(fieldsNamed(raw, 'pattern'), [field(raw, 'body')]),
  rescue: shaped('catch', 'exceptions', 'body'),
  'return next': all('return'),
});

const ROLES = byWord<Declaration['role']>({
  'describe context feature shared_examples shared_examples_for shared_context': 'suite',
  'it specify example scenario test its should it_behaves_like include_examples': 'test',
  'before after around setup teardown': 'hook',
});

function metadataMarkers(args: readonly Node[]): Marker[] {
  return args
    .flatMap((each) =>
      each.kind === 'map'
        ? each.parts
        : each.kind === 'text' && each.source.startsWith(':')
          ? [withSource(pair(each, node('word', 'true')), each.source)]
          : [],
    )
    .flatMap((option): Marker[] => {
      const [key, value] = [part(option, 0).text, part(option, 1)];
      if (key === 'focus') return truthOf(value) === false ? [] : [focus(option.source)];
      if (key === 'if') return [skip(option.source, not(value))];
      return key === 'skip' || key === 'pending' || key === 'unless' ? [skip(option.source, value)] : [];
    });
}

function declaration(of: Node): Declaration | undefined {
  if (of.kind === 'class')
    return /Test|Spec/.test(of.text + part(of, 0).source)
      ? { role: 'suite', title: of.text, body: part(of, 1) }
      : undefined;
  if (of.kind === 'function') {
    if (of.text === 'setup' || of.text === 'teardown') return { role: 'hook', title: of.text, body: of };
    return of.text.startsWith('test_') ? { role: 'test', title: of.text, body: of } : undefined;
  }
  const callee = part(of, 0);
  if (callee.kind !== 'name' && part(callee, 0).text !== 'RSpec') return undefined;
  const args = argumentsOf(of);
  const body = args.find((each) => each.kind === 'function');
  const isPrefixed = !ROLES.has(callee.text) && /^[xf]/.test(callee.text);
  const isMarker = /^(skip|pending|focus)$/.test(callee.text) && body !== undefined;
  const role = isMarker ? 'test' : ROLES.get(isPrefixed ? callee.text.slice(1) : callee.text);
  const isInclusion = /_(like|examples)$/.test(callee.text) && role === 'test';
  if (!role || (!body && !isInclusion && !/^x?(it|specify)$/.test(callee.text))) return undefined;
  const [label = NOTHING, ...metadata] = args.filter((each) => each !== body);
  const markers = metadataMarkers(label.kind === 'map' ? [label] : metadata);
  if (isPrefixed || isMarker)
    markers.push(callee.text.startsWith('f') ? focus(callee.text) : skip(callee.text));
  else if (!body && !isInclusion) markers.push(skip(of.source));
  const title =
    role === 'hook'
      ? callee.text
      : label.kind === 'nothing' && role === 'test'
        ? part(body, 1).source
        : titleOf(label);
  return { role, title, body: body ?? (isInclusion ? node('list', '', args) : NOTHING), markers };
}

function rspec(subject: Node, matcher: Node, negated: boolean): Claim[] {
  if (matcher.kind === 'op') {
    return (
      claimsOfComparison(matcher.text, subject, part(matcher, 1), negated) ??
      claimsOf({ words: matcher.text, relation: undefined, negated }, subject, [matcher])
    );
  }
  if (lastName(matcher) === 'and')
    return [part(part(matcher, 0), 0), part(matcher, 1)].flatMap((each) => rspec(subject, each, negated));
  const [head, ...rest] = chainOf(matcher);
  const args = (head?.args ?? []).filter((each) => each.kind !== 'function' || head?.name === 'change');
  if (head?.name === 'be_within')
    return claimsOf({ ...matcherOf('within'), negated }, subject, [rest[0]?.args?.[0] ?? NOTHING, ...args]);
  const read = matcherOf(head?.name === 'be' && !head.args ? 'truthy' : (head?.name ?? ''));
  const refinements = rest.map((link) => call(named(link.name), link.args ?? []));
  return claimsOf({ ...read, negated: read.negated !== negated }, subject, [
    ...(read.relation === 'unordered' && args.length > 1 ? [node('list', '', args)] : args),
    ...refinements,
  ]);
}

const EXPECTED_FIRST = /_(equal|same|match|in_delta|in_epsilon|instance_of|kind_of|raises?)$/;

function claims(of: Node): Claim[] | undefined {
  const left = part(of, 0);
  if (of.kind === 'op') {
    const isShould = left.kind === 'member' && /^should(_not)?$/.test(left.text);
    return isShould
      ? claimsOfComparison(of.text, part(left, 0), part(of, 1), left.text === 'should_not')
      : undefined;
  }
  const [name, args] = [lastName(of), argumentsOf(of)];
  const receiver = of.kind === 'call' ? part(left, 0) : left;
  const subject = /^(expect|_|value)$/.test(lastName(receiver))
    ? part(receiver, 1)
    : receiver.text === 'is_expected' || receiver.kind === 'nothing'
      ? named('subject')
      : receiver;
  const [given = NOTHING] = args;
  if (/^(must|wont)_be$/.test(name) && args.length === 2)
    return claimsOfComparison(given.text, subject, args[1] ?? NOTHING, name === 'wont_be');
  if (/^(must|wont)_/.test(name)) return claimsOf(matcherOf(name), subject, args);
  if (of.kind !== 'call') return undefined;
  if (
    /^should(_not)?$/.test(name) ||
    (/^(to|not_to|to_not)$/.test(name) && /^(is_)?expect/.test(lastName(receiver)))
  )
    return rspec(subject, given, name.includes('not'));
  if (name === 'assert' || name === 'refute' || name === 'assert_not')
    return claimsOfCondition(given, name !== 'assert');
  if (!/^(assert|refute)_/.test(name)) return undefined;
  if (name.endsWith('_predicate'))
    return claimsOfCondition(member(given, args[1]?.text ?? ''), matcherOf(name).negated);
  if (name.endsWith('_operator'))
    return claimsOfComparison(args[1]?.text ?? '', given, args[2] ?? NOTHING, matcherOf(name).negated);
  const matcher = matcherOf(name);
  // A text given to `assert_raises` is its failure message, not the error's.
  const values = matcher.relation === 'throws' ? args.filter(({ kind }) => kind !== 'text') : args;
  return matcher.relation === undefined
    ? undefined
    : claimsOfCall(matcher, values, EXPECTED_FIRST.test(name));
}

const isBare = (of: Node, names: RegExp): boolean =>
  (of.kind === 'call' ? part(of, 0) : of).kind === 'name' && names.test(lastName(of));

export const ruby: Language = {
  extensions: /\.rb$/,
  testFiles: /_(spec|test)\.rb$|(^|\/)(test|spec)_(?!helper)[^/]*$/,
  redefines: true,
  grammars: () => ['ruby'],
  lowering: {
    rules,
    blocks: setOf('program body_statement block_body begin then else'),
    ignored: setOf('comment heredoc_body empty_statement'),
    reachesOutside: /<<[-~'"A-Z]/,
  },
  declaration,
  claims,
  skips: (of) => (isBare(of, /^(skip|pending|omit)$/) ? NOTHING : undefined),
  fails: (of) => isBare(of, /^(flunk|fail)$/),
  failureTypes: /\b(Exception|Assertion|ExpectationNotMetError)\b/,
};
