import { claimsOf, claimsOfCall, claimsOfCondition, type Claim } from '../read/claim.js';
import { arityOf, matcherOf } from '../read/matchers.js';
import { tolerance } from '../read/tolerances.js';
import { truthOf } from '../syntax/constants.js';
import {
  argumentsOf,
  call,
  chainOf,
  dottedName,
  entry,
  lastName,
  member,
  node,
  not,
  NOTHING,
  pair,
  part,
  type Link,
  type Node,
} from '../syntax/node.js';
import {
  access,
  all,
  arm,
  asWritten,
  byWord,
  definition,
  field,
  fieldsNamed,
  first,
  fragment,
  functionOf,
  invocation,
  keyed,
  last,
  number,
  operator,
  setOf,
  shaped,
  string,
  word,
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
  type Table,
} from './language.js';

const rules = byWord<Rule>({
  'expression_statement parenthesized_expression await_expression non_null_expression as_expression satisfies_expression else_clause finally_clause computed_property_name':
    first,
  'type_assertion export_statement': last,
  'lexical_declaration variable_declaration': (raw) =>
    raw.parts.length === 1 ? first(raw) : node('block', '', raw.parts),
  // What is required from a module goes by its name, as what is imported does.
  variable_declarator: (raw) =>
    /^require\([^()]*\)[\w.]*$/.test(field(raw, 'value').source)
      ? NOTHING
      : shaped('bind', 'name', 'value')(raw),
  'assignment_expression assignment_pattern object_assignment_pattern': shaped('bind', 'left', 'right'),
  'required_parameter optional_parameter': (raw) =>
    raw.fields.includes('value') ? shaped('bind', 'pattern', 'value')(raw) : field(raw, 'pattern'),
  import_specifier: (raw) => (raw.parts.length === 2 ? shaped('bind', 'alias', 'name')(raw) : NOTHING),
  'string template_string': string,
  'string_fragment escape_sequence': fragment,
  jsx_text: (raw) => node('text', raw.source.trim().replace(/\s+/g, ' ')),
  'jsx_element jsx_expression': (raw) =>
    node(
      'op',
      'jsx',
      raw.parts.filter((each) => each.kind !== 'text' || each.text !== ''),
    ),
  regex: (raw) => node('pattern', field(raw, 'pattern').text),
  number,
  true: word('true'),
  false: word('false'),
  null: word('null'),
  undefined: word('undefined'),
  'template_substitution array array_pattern arguments formal_parameters': all('list'),
  'object object_pattern': all('map'),
  'pair pair_pattern': keyed('key', 'value'),
  'shorthand_property_identifier shorthand_property_identifier_pattern': (raw) =>
    pair(asWritten(raw), asWritten(raw)),
  member_expression: access('object', 'property'),
  subscript_expression: (raw) => {
    const [object, index] = [field(raw, 'object'), field(raw, 'index')];
    return index.kind === 'text' ? member(object, index.text) : node('op', 'index', [object, index]);
  },
  call_expression: (raw) => {
    const made = invocation('function')(raw);
    const types = field(raw, 'type_arguments');
    // In an assertion about types, the type is the expected value.
    return types.kind !== 'nothing' && /^to[A-Z]/.test(lastName(made))
      ? call(part(made, 0), [...argumentsOf(made), types])
      : made;
  },
  new_expression: invocation('constructor'),
  'binary_expression unary_expression': operator,
  arrow_function: (raw) =>
    functionOf(
      '',
      field(raw, raw.fields.includes('parameter') ? 'parameter' : 'parameters'),
      field(raw, 'body'),
    ),
  'function_declaration generator_function_declaration': definition,
  'function_expression generator_function': (raw) =>
    functionOf('', field(raw, 'parameters'), field(raw, 'body')),
  method_definition: (raw) =>
    pair(field(raw, 'name'), functionOf('', field(raw, 'parameters'), field(raw, 'body'))),
  'if_statement ternary_expression': shaped('if', 'condition', 'consequence', 'alternative'),
  'switch_case switch_default': (raw) => arm(fieldsNamed(raw, 'value'), fieldsNamed(raw, 'body')),
  for_in_statement: shaped('loop', 'left', 'right', 'body'),
  'while_statement for_statement': (raw) =>
    node('loop', 'while', [NOTHING, field(raw, 'condition'), field(raw, 'body')]),
  try_statement: all('try'),
  catch_clause: shaped('catch', 'types', 'body'),
  'return_statement continue_statement': all('return'),
  throw_statement: all('throw'),
});

const ROLES = byWord<Declaration['role']>({
  'describe suite context fdescribe xdescribe xcontext fcontext': 'suite',
  'it test specify fit xit xtest xspecify': 'test',
  'before after beforeEach afterEach beforeAll afterAll setup teardown suiteSetup': 'hook',
});
const SKIPS = setOf('skip todo fixme ignore fails failing fail');
const MODIFIERS = setOf(
  'only skipIf runIf if todoIf each for concurrent sequential serial parallel shuffle extend',
);

/** The links of a callee, with `const slow = test.skip` and `import { it as check }` seen through. */
function linksOf(of: Node, around: Surroundings, depth = 0): Link[] {
  const links = chainOf(of);
  const [root, ...rest] = links;
  const chooses = of.kind === 'call' && part(of, 0).kind === 'if';
  const alias = chooses ? part(of, 0) : root && depth < 3 ? around.valueOf(root.name) : undefined;
  if (!root || !alias) return links;
  const choices = (alias.kind === 'if' ? alias.parts.slice(1) : [alias]).filter(
    (each) => each.kind !== 'function',
  );
  const chosen = choices.find((each) => SKIPS.has(lastName(each))) ?? choices[0];
  const target = chosen ? linksOf(chosen, around, depth + 1) : [];
  if (!ROLES.has(target[0]?.name ?? '')) return links;
  const conditional = target.map((link) =>
    alias.kind === 'if' && SKIPS.has(link.name) ? { name: 'skipIf', args: [part(alias, 0)] } : link,
  );
  return [...conditional, { name: '', args: root.args }, ...rest];
}

/** A table written as a tagged template: a line of headings, then a line of values for each row. */
function templateRows(template: Node): Node {
  const headings = part(template, 0)
    .text.split('|')
    .map((each) => node('text', each.trim()));
  const values = template.parts.flatMap((each) => each.parts);
  const rows = Array.from({ length: Math.floor(values.length / headings.length) }, (_, row) =>
    values.slice(row * headings.length, (row + 1) * headings.length),
  );
  return node(
    'list',
    '',
    rows.map((cells) =>
      node(
        'map',
        '',
        cells.map((value, index) => pair(headings[index] ?? NOTHING, value)),
        cells.map((each) => each.source).join(' | '),
      ),
    ),
  );
}

function tableOf({ args = [] }: Link, body: Node): Table {
  const [rows = NOTHING] = args;
  const parameters = part(body, 0);
  return {
    target: parameters.parts.length === 1 ? part(parameters, 0) : parameters,
    rows: rows.text === 'template' ? templateRows(rows) : rows,
  };
}

function markersOf(links: readonly Link[], options: readonly Node[]): Marker[] {
  const source = links
    .map((link) => link.name)
    .filter(Boolean)
    .join('.');
  const fromLinks = links.flatMap(({ name, args = [] }): Marker[] => {
    const [condition = NOTHING] = args;
    if (name === 'only' || /^f(it|describe|context)$/.test(name)) return [focus(source)];
    if (SKIPS.has(name) || /^x(it|test|describe|context|specify)$/.test(name)) return [skip(source)];
    if (name === 'skipIf' || name === 'todoIf') return [skip(`${source}(${condition.source})`, condition)];
    return name === 'runIf' || name === 'if' ? [skip(`${source}(${condition.source})`, not(condition))] : [];
  });
  const fromOptions = options.flatMap((option): Marker[] => {
    const [name, value] = [part(option, 0).text, part(option, 1)];
    if (truthOf(value) === false) return [];
    if (name === 'only') return [focus(option.source)];
    return SKIPS.has(name) ? [skip(option.source, value)] : [];
  });
  return [...fromLinks, ...fromOptions];
}

function declaration(of: Node, around: Surroundings): Declaration | undefined {
  if (of.kind !== 'call') return undefined;
  const written = linksOf(of, around);
  const root = written[0]?.name ?? '';
  const isSubtest =
    around.parent?.role === 'test' &&
    /^(t|ctx|context)$/.test(root) &&
    /^(test|step)$/.test(written[1]?.name ?? '');
  const isQualified =
    /^(Deno|QUnit|t|tap|vitest|Bun)$/.test(root) || (root === 'test' && ROLES.has(written[1]?.name ?? ''));
  const links = isSubtest || isQualified ? written.slice(1) : written;
  const role = isSubtest ? 'test' : ROLES.get(links[0]?.name ?? '');
  if (!role || links.slice(1).some(({ name }) => name && !SKIPS.has(name) && !MODIFIERS.has(name)))
    return undefined;
  if (/^(each|for|skipIf|runIf|if|extend)$/.test(links.at(-1)?.name ?? '')) return undefined;

  const args = argumentsOf(of);
  const options = args.filter((each) => each.kind === 'map').flatMap((each) => each.parts);
  const inline = args.findLast((each) => each.kind === 'function') ?? entry(options, 'fn');
  if (role === 'hook') return inline && { role, title: links[0]?.name ?? '', body: inline };
  const label = args[0]?.kind === 'map' ? entry(options, 'name') : args[0];
  // Playwright's `test.skip(condition, reason)` is a statement, not a test.
  if (
    !label ||
    (label.kind !== 'text' &&
      label.text !== 'template' &&
      (!inline || (label === inline && links.length > 1 && role === 'test')))
  )
    return undefined;
  const body =
    inline ?? args.slice(1).find((each) => each.kind !== 'map' && each.kind !== 'number') ?? NOTHING;
  const markers = markersOf(links, options);
  return {
    role,
    title: label.kind === 'function' ? (/function\s+(\w+)/.exec(label.source)?.[1] ?? '') : titleOf(label),
    body,
    markers: body.kind === 'nothing' && markers.length === 0 ? [skip(of.source)] : markers,
    tables: links.filter(({ name }) => name === 'each' || name === 'for').map((link) => tableOf(link, body)),
  };
}

const CHAI_FILLERS = setOf(
  'to be been is that which and has have with at of same but does still also deep nested own ordered any all eventually resolves should',
);

function fluentClaims(subject: Node, links: readonly Link[]): Claim[] {
  const claims: Claim[] = [];
  let negated = false;
  links.forEach(({ name, args }, index) => {
    if (name === 'not') negated = true;
    else if (name === 'rejects' && !links.at(-1)?.name.startsWith('toThrow'))
      claims.push(...claimsOf(matcherOf(name), subject, []));
    else if (
      args ? name !== '' : index === links.length - 1 && !CHAI_FILLERS.has(name) && !/^to[A-Z]/.test(name)
    ) {
      const matcher = matcherOf(name);
      const values = (args ?? []).slice(0, arityOf(matcher) - 1);
      const [value = NOTHING, digits = node('number', '2')] = values;
      const made = claimsOf(
        { ...matcher, negated: negated !== matcher.negated },
        subject,
        name.endsWith('Snapshot') && !name.includes('Inline') ? [] : values,
      );
      claims.push(
        ...(name === 'toBeCloseTo'
          ? made.map((claim) => ({ ...claim, expected: [value], tolerances: [tolerance('places', digits)] }))
          : made),
      );
    }
  });
  return claims;
}

const isChainedAssertion = ({ name, args }: Link): boolean => !!args && /^(expect|should)$/.test(name);
const isCallback = ({ kind, text }: Node): boolean =>
  kind === 'function' || (kind === 'name' && /^(done|cb|next)$/.test(text));

/** supertest and Cypress assert by further links, on whatever the chain has reached. */
function chainedClaims(of: Node): { readonly reached: Node; readonly claims: Claim[] } {
  const name = of.kind === 'call' && part(of, 0).kind === 'member' ? lastName(of) : '';
  if (!/^(expect|should|and|end)$/.test(name)) return { reached: of, claims: [] };
  const { reached, claims } = chainedClaims(part(part(of, 0), 0));
  const [one, ...rest] = argumentsOf(of).filter((each) => !isCallback(each));
  const about = (what: string, value: Node): Claim[] =>
    claimsOf(matcherOf(value.kind === 'pattern' ? 'match' : 'equal'), node('member', what, [reached]), [
      value,
    ]);
  if (!one || name === 'end') return { reached, claims };
  if (name !== 'expect') claims.push(...claimsOf(matcherOf(one.text), reached, rest));
  else if (one.kind === 'number' || /status/i.test(part(one, 0).text))
    claims.push(...about('status', one), ...rest.flatMap((body) => about('body', body)));
  else claims.push(...(rest[0] ? about(one.text.toLowerCase(), rest[0]) : about('body', one)));
  return { reached, claims };
}

const AVA = byWord({ is: 'equal', not: 'notEqual', like: 'include', assert: 'ok' });

function claims(of: Node): Claim[] | undefined {
  if (of.kind !== 'call' && of.kind !== 'member') return undefined;
  if (/^(then|catch|finally)$/.test(lastName(of))) return undefined;
  const links = chainOf(of);
  const start = links.findIndex(
    ({ name, args }, index) =>
      args &&
      index < 2 &&
      (name === 'expect' ||
        name === 'expectTypeOf' ||
        (links[0]?.name === 'expect' && /^(soft|poll|element)$/.test(name))),
  );
  const opening = links[start]?.args;
  if (opening) return fluentClaims(opening[0] ?? NOTHING, links.slice(start + 1));
  const should = links.findIndex(({ name, args }) => name === 'should' && !args);
  if (should > 0) {
    let subject = of;
    while (subject.parts.length > 0 && !(subject.kind === 'member' && subject.text === 'should'))
      subject = part(subject, 0);
    return fluentClaims(part(subject, 0), links.slice(should + 1));
  }
  if (of.kind !== 'call') return undefined;
  const [name, args] = [lastName(of), argumentsOf(of)];
  const [subject = NOTHING] = args;
  if (name === 'assert' || name === 'strict') return claimsOfCondition(subject);
  if (links.length > 2 && /^(expect|should|and|end)$/.test(name) && links.some(isChainedAssertion))
    return chainedClaims(of).claims;
  const isOwned = links.slice(0, -1).some((link) => link.name === 'assert');
  const matcher = matcherOf(AVA.get(name) ?? name);
  const isBare = links.length === 1 && /^(assert[A-Z]|(deep|not|notDeep)?(Strict|strict)?Equal$)/.test(name);
  const isKnown =
    matcher.relation !== undefined && (isBare || (links.length === 2 && links[0]?.name === 't'));
  if (name === 'fail' || !(isOwned || isKnown)) return undefined;
  return claimsOfCall(
    matcher,
    matcher.relation === 'throws' && isOwned ? args.filter((each) => each.kind !== 'text') : args,
    false,
  );
}

function skips(of: Node): Node | undefined {
  if (
    of.kind !== 'call' ||
    !/^(((t|ctx|context|test|testInfo)\.)?skip|(t|test|testInfo)\.(todo|fixme)|test\.fail|pending)$/.test(
      dottedName(of),
    )
  )
    return undefined;
  const condition = part(of, 1);
  if (part(of, 2).kind === 'function') return undefined;
  return condition.kind === 'text' || condition.text === 'template' ? NOTHING : condition;
}

export const javascript: Language = {
  extensions: /\.[cm]?[jt]sx?$/,
  testFiles: /[._-](tests?|spec|cy|e2e|test-d|tst)\.\w+$|(^|\/)(__tests__\/|tests?\.\w+$|test[-_][^/]*$)/,
  supportFiles: /(^|\/)(setupTests|(jest|vitest)\.setup)\.\w+$/,
  subtests: /\b(t|ctx|context)\.(test|step)\(/,
  grammars: (path) =>
    /\.[cm]?ts$/.test(path) ? ['typescript'] : path.endsWith('.tsx') ? ['tsx'] : ['javascript', 'tsx'],
  // The grammar knows neither `export type *` nor `vi.importActual<typeof import('./a')>()`.
  respelled: (text) =>
    text
      .replaceAll('export type *', 'export      *')
      .replace(/import\((?<=<\s*(?:typeof )?import\()(['"])[^'"\n]*\1\)/g, (type) => '_'.repeat(type.length)),
  lowering: {
    rules,
    blocks: setOf('program statement_block'),
    ignored: setOf('comment type_annotation empty_statement optional_chain hash_bang_line type_parameters'),
  },
  declaration,
  markersOf: (body) =>
    body.parts.flatMap((each) => {
      const condition = lastName(each) === 'skip' || lastName(each) === 'fixme' ? skips(each) : undefined;
      return condition && part(each, 1).kind !== 'text' ? [skip(each.source, condition)] : [];
    }),
  claims,
  skips,
  fails: (of) =>
    of.kind === 'call' && /^((assert|t\.assert|expect|t|done)\.)?(fail|unreachable)$/.test(dottedName(of)),
  failureTypes: /^/,
};
