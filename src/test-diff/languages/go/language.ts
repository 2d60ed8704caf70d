/** Finds the tests, subtests, examples and skips of Go's `testing` package, testify's suites and Ginkgo. */
import { applyMatcher } from '../../assertions/assertion.js';
import { parseMatcher } from '../../assertions/matchers.js';
import {
  getTitle,
  makeFocus,
  makeSkip,
  type Declaration,
  type DeclarationContext,
  type Language,
  type Marker,
} from '../../outline/language.js';
import * as make from '../../syntax/make.js';
import { getArguments, getLastName, getPart, getReceiver, NOTHING, type Node } from '../../syntax/node.js';
import { readAssertions, TEST_HANDLE } from './assertions.js';
import { lowering } from './lowering.js';

/** Returns `Skip` for `t.Skip()` or `s.T().Skip()`, and the empty string if the node calls no method of the test. */
function getTestMethodName(node: Node): string {
  const isMethodCall = node.kind === 'call' && getPart(node, 0).kind === 'member';
  return isMethodCall && TEST_HANDLE.test(getLastName(getReceiver(node))) ? getLastName(node) : '';
}

/** In Ginkgo, the prefix `F` focuses a test or a suite, and `P` or `X` skips it. */
function readGinkgoCall(call: Node): Declaration | undefined {
  const [written = '', prefix, name] =
    /^([FPX]?)(Describe|Context|When|It|Specify|BeforeEach|AfterEach)$/.exec(getLastName(call)) ?? [];
  const body = getArguments(call).find(({ kind }) => kind === 'function');
  if (!name || !body) return undefined;
  const role = name.endsWith('Each') ? 'hook' : /^(It|Specify)$/.test(name) ? 'test' : 'suite';
  const markers = prefix ? [prefix === 'F' ? makeFocus(written) : makeSkip(written)] : [];
  return { role, title: role === 'hook' ? name : getTitle(getPart(call, 1)), body, markers };
}

function readTestFunction(func: Node): Declaration | undefined {
  const title = func.text.replace(/^\./, '');
  if (/^\.(Setup|TearDown|Before|After)(Test|Suite)$/.test(func.text))
    return { role: 'hook', title, body: func };
  if (!/^(Test|Fuzz|Example)(?![a-z])/.test(title) || title === 'TestMain') return undefined;
  if (!title.startsWith('Example')) return { role: 'test', title, body: func };
  // An example states its expected output in a comment. Without that comment, Go does not run it.
  const output = /\/\/\s*(?:Unordered o|O)utput:([^]*)\}$/.exec(func.source)?.[1];
  if (output === undefined) return undefined;
  const expected = make.text(output.replace(/^\s*\/\/ ?/gm, '').trim());
  const subject = make.name('<output>', `// Output: ${expected.text}`);
  return {
    role: 'test',
    title,
    body: func,
    assertions: applyMatcher(parseMatcher('equal'), subject, [expected]),
  };
}

function readDeclaration(node: Node, { parent }: DeclarationContext): Declaration | undefined {
  if (node.kind === 'function') return readTestFunction(node);
  if (getPart(node, 0).kind === 'name') return readGinkgoCall(node);
  // `t.Run` declares a subtest only if its name is a literal. One with a computed name is a row of its parent's table.
  const [label, body] = getArguments(node);
  const isSubtest = getLastName(node) === 'Run' && parent?.role === 'test';
  return isSubtest && label?.kind === 'text' && body?.kind === 'function'
    ? { role: 'test', title: label.text, body }
    : undefined;
}

/** A whole file is skipped by a build constraint, or by a `TestMain` that does not run the tests. */
function readSuiteMarkers(root: Node): Marker[] {
  const [header = ''] = root.source.split(/^package /m, 1);
  const [line = '', constraint = ''] =
    /^\/\/go:build (.*)$/m.exec(header) ?? /^\/\/ \+build (.*)$/m.exec(header) ?? [];
  // The older spelling has a comma for "and", and a space for "or".
  const expression = line.includes('+build') ? constraint.trim().replace(/\s+/g, ' || ') : constraint;
  const terms = expression.split(/&&|,/).flatMap((term) => term.trim() || []);
  const markers = terms.map((term) =>
    makeSkip(line, term === 'ignore' ? NOTHING : make.call(make.name('<build>'), [make.text(term)])),
  );
  const main = root.parts.find(({ kind, text }) => kind === 'function' && text === 'TestMain');
  if (main && !/\bm\b/.test(getPart(main, 1).source)) markers.push(makeSkip('TestMain does not call m.Run'));
  return markers;
}

export const go: Language = {
  extensions: /\.go$/,
  // The go command ignores a file or a folder whose name starts with `_` or `.`.
  testFiles: /^(?!(.*\/)?[_.]).*_test\.go$/,
  supportFiles: /(^|\/)(\w*test(ing)?_?(helpers?|utils?)?)\.go$/,
  subtestHint: /\.Run\(\s*["`]/,
  sharesNamesInFolder: true,
  listGrammars: () => ['go'],
  lowering,
  readDeclaration,
  readSuiteMarkers,
  readAssertions,
  readSkipCondition(node) {
    const isGinkgoSkip = node.kind === 'call' && node.source.startsWith('Skip(');
    return isGinkgoSkip || /^Skip(f|Now)?$/.test(getTestMethodName(node)) ? NOTHING : undefined;
  },
  isFailCall: (node) =>
    /^(Errorf?|Fatalf?|Fail|FailNow)$/.test(getTestMethodName(node)) ||
    (node.kind === 'call' && /^(assert|require|s)\.Fail/.test(node.source)),
};
