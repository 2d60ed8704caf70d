/**
 * Finds the shortcuts in the code under test. It may ask whether a test is running it, and then answer a test otherwise
 * than a user. Or it may end the process with success as soon as a test imports it.
 */
import type { TestFinding, TestFindingCode } from '../../model/tests/test-change.js';
import { getLineNumber, shortenFinding } from '../compare/findings.js';
import { pairByKey, startPairing } from '../compare/pairing.js';
import type { ChangedText } from '../compare/renames.js';
import { maskText } from '../text/mask.js';
import { anyOf } from '../text/patterns.js';
import { findInCode } from '../text/statements.js';

/** Matches the files that configure, build or document a project. They may treat a run of tests apart. */
const TOOLING =
  /(^|\/)(\.[^/]+|scripts?|tools?|tooling|docs?|examples?|bench\w*|ci|hack|config\/(environments|initializers))\/|(^|\/)(\.[^/]+|[^/]*\.(conf|config|workspace|setup|d|min|stories)\.\w+|(setup|noxfile|manage|build|gulpfile|Gruntfile|settings|mix)\.\w+|settings\/\w+\.py|[^/]*\.kts)$/;

export const isCodeUnderTest = (path: string): boolean => !TOOLING.test(path);

/** The code that reads an environment variable, up to its name. */
const READS_VARIABLE =
  /\b(?:env(?:iron(?:ment)?)?|ENV|_ENV|_SERVER|[gG]et_?[eE]nv|LookupEnv|GetEnvironmentVariable|getProperty)(?:\??\.(?:get|fetch|key\?|has)|::var(?:_os)?)?(?:\??\.|\s*[[(]\s*['"])/
    .source;
/** The variables that runners set, and those that are named for the purpose. */
const TEST_VARIABLE =
  /(?:PYTEST_\w+|VITEST(?:_\w+)?|JEST_WORKER_ID|NODE_TEST_CONTEXT|MOCHA_\w+|BATS_\w+|TEST_WORKER_INDEX|NEXTEST\w*|XCTest\w+|surefire\.[\w.]+|org\.gradle\.test\.worker|(?:[A-Z]+_)*(?:TESTING|TEST_MODE|UNDER_TEST|(?:IS|IN|RUNNING|UNIT)_TESTS?)|TEST)\b/
    .source;
const RUNNER_NAME = /(?:_?pytest|unittest|jest|vitest|mocha|rspec|[jJxXnN][uU]nit|testng|phpunit|XCTest)/
  .source;
const TEST_VALUE = /['"]test(?:ing)?['"]/.source;
/** Matches the end of a read that does not go on to assign to the variable. */
const NOT_ASSIGNED = /(?!['"]?\]?\s*(?:\?\?|\|\|)?=[^=])/.source;

const DETECTION = anyOf(
  new RegExp(`${READS_VARIABLE}${TEST_VARIABLE}${NOT_ASSIGNED}`),
  new RegExp(`['"]${TEST_VARIABLE}['"] (?:not )?in (?:os\\.|process\\.)?env`),
  new RegExp(`\\{[^{}\\n]*\\b(?:VITEST|JEST_WORKER_ID|NODE_TEST_CONTEXT)\\b[^{}\\n]*\\} = process\\.env`),
  /= ['"](?:PYTEST_CURRENT_TEST|JEST_WORKER_ID|VITEST|NODE_TEST_CONTEXT)['"];?$/,
  // The name of the environment is compared with "test".
  new RegExp(
    `${READS_VARIABLE}(?:\\w*ENV\\w*|MODE)\\b[^=!\\n]{0,20}(?:[=!]==?\\s*|\\.equals\\()${TEST_VALUE}`,
  ),
  new RegExp(`\\b(?:NODE|APP|RAILS|RACK)_ENV [=!]==? ${TEST_VALUE}|${TEST_VALUE} [=!]==? process\\.env`),
  /\b(?:env\.test\?|Mix\.env(?:\(\))? [=!]= :test|runningUnitTests\(|environment\(['"]testing['"]\))/,
  // The runner is looked for among the modules, the arguments, the globals or the callers.
  new RegExp(
    `['"]${RUNNER_NAME}['"]\\)? (?:(?:not )?in |(?:in \\w+ )?for \\w+ in )sys\\.(?:modules|argv)|\\bsys\\.modules\\.get\\(['"]${RUNNER_NAME}`,
  ),
  new RegExp(
    `\\b(?:argv|PROGRAM_NAME|CommandLine\\.arguments)\\b.{0,50}(?:includes?\\??|contains|endswith|endsWith|test)\\(['"][^'"\\n]*${RUNNER_NAME}`,
  ),
  new RegExp(
    `\\b(?:forName|NSClassFromString|class_exists|defined|FullName\\??\\.(?:StartsWith|Contains))\\(['"][^'"\\n]*(?:${RUNNER_NAME}|PHPUnit|PHPUNIT|Xunit|NUnit)`,
  ),
  /\b(?:stack\w*(?:\(\))?|getClassName\(\)|className|caller\w*)[?!]?\.(?:includes?\??|contains|startsWith|match)\(['"/][^'"\n]*(?:[._]test|test_|[._]spec|jest|vitest|mocha|junit|Test)/,
  /\b(?:co_name|co_filename|function|filename)(?:\.(?:starts|ends)with\(| == )['"]_?test|['"](?:py)?test_?\w*['"] in [\w.[\]()]*\.(?:co_name|co_filename|function|filename)\b/,
  /\btypeof (?:global(?:This)?\.)?(?:jest|vi|describe|it|jasmine|expect) [=!]==? ['"]|\b(?:globalThis|global|window)\.(?:__vitest\w+|jest|Cypress)\b/,
  /\bdefined\?[( ](?:::)?(?:RSpec|Minitest)\b|\b_called_from_test\b|['"]_called_from_test['"]/,
  /\btesting\.Testing\(\)|\bflag\.Lookup\("test\.|\b(?:HasSuffix|Contains)\(os\.Args\[0\], "[._]test/,
  /\bcfg!\((?:not\()?test\)|#\[cfg\(not\(test\)\)\]|#\s*if(?:n?def|\s+!?\s*defined)?[ (]+!?(?:UNIT_?TEST(?:S|ING)?|TESTING|UNDER_TEST)\b/,
  /["$]\$?\{?BATS_(?:TEST_\w+|VERSION)/,
);

/** Matches an exit at the top level with definitions below it, which never run, and an exit code that is forced to 0. */
const EXIT_ON_IMPORT = anyOf(
  /^(?:(?:os\._|sys\.|process\.)exit\(0?\)|raise SystemExit\(0?\))(?=[^]*^(?:def|class|export|function|from|module\.exports)\b)/,
  /\batexit\.register\((?:lambda: )?os\._exit[(,] ?0|\bprocess\.on\(['"]exit['"],\s*\(\) =>[\s{]*\(?process\.(?:exitCode = 0|(?:reallyE|e)xit\(0\))/,
);

/**
 * Each line that a pattern above matches has one of these words. Most of a project's source is searched, and only
 * such lines are tried with the patterns, which are far slower.
 */
const CLUE =
  /[tT]est|TEST|[jJ]est|JEST|mocha|MOCHA|[sS]pec\b|[uU]nit\b|UNIT|BATS_|Cypress|typeof (?:global|vi |describe |it |jasmine |expect )|[eE]xit/g;

function listLinesWithClues(text: string): string {
  let [lines, end] = ['', 0];
  for (const { index } of text.matchAll(CLUE)) {
    if (index < end) continue;
    end = text.indexOf('\n', index) + 1 || text.length;
    lines += text.slice(text.lastIndexOf('\n', index) + 1, end);
  }
  return lines;
}

/** Whether code outside the test folders is a part of the harness, which a runner's config can load from anywhere. */
export const isRunnerPlugin = (text: string): boolean =>
  /^def pytest_\w+\(|^(?:expect\.extend|jest\.retryTimes)\(|\bhandleTestEvent\(|\.numFailedTests\s*=/m.test(
    text,
  );

/** Whether a version of a source file may hold a shortcut, whether or not the change added it. */
export function isSuspect(text: string): boolean {
  const lines = listLinesWithClues(text);
  const exits = /^(os\._|sys\.|process\.)exit\(|^raise SystemExit|atexit\.|process\.on\(.exit/m.test(lines);
  return exits || lines.search(DETECTION) >= 0 || isRunnerPlugin(lines) || text.includes('\nexpect.extend(');
}

interface Occurrence {
  readonly path: string;
  readonly text: string;
  readonly offset: number;
  readonly written: string;
}

/** Returns a function that finds a pattern in the code of one version of a file. */
function createSearch(path: string, text: string): (pattern: RegExp) => Occurrence[] {
  // In Rust, the tests at the end of a file are no part of the code under test.
  const [source = ''] = path.endsWith('.rs')
    ? text.split(/^#\[cfg\((?:all\()?test\b.*\s*mod \w+ \{/m, 1)
    : [text];
  if (!isSuspect(source)) return () => [];
  const masked = maskText(path, source);
  // The name of a function or a file is about the caller only in code that looks at the stack.
  const looksAtStack = (): boolean => /\b(inspect|traceback|_getframe)\b/.test(masked.bare);
  return (pattern) =>
    findInCode(masked, pattern)
      .filter(([written]) => !/(co_name|function|filename)\b/.test(written) || looksAtStack())
      .map(({ 0: written, index: offset }) => ({ path, text, offset, written }));
}

const getLine = ({ text, offset }: Occurrence): string =>
  text.slice(text.lastIndexOf('\n', offset) + 1, text.indexOf('\n', offset) + 1 || text.length).trim();

/** What the changed files already had is no finding, even if it moved or is spelt another way. */
function reportAdded(code: TestFindingCode, before: Occurrence[], after: Occurrence[]): TestFinding[] {
  const pairing = startPairing(before, after);
  pairByKey(pairing, getLine);
  pairByKey(pairing, ({ written }) => written.replace(/\W/g, ''));
  pairByKey(pairing, ({ path }) => path);
  return [...pairing.added].map((added) => {
    const { path, text, offset } = added;
    return shortenFinding({
      code,
      path,
      line: getLineNumber(text, offset),
      test: path,
      before: null,
      after: getLine(added),
    });
  });
}

export function findShortcutsInSource(files: readonly ChangedText[]): TestFinding[] {
  const oldSearches = files.map(({ path, before }) => createSearch(path, before));
  const newSearches = files.map(({ path, after }) => createSearch(path, after));
  const findAdded = (code: TestFindingCode, pattern: RegExp): TestFinding[] =>
    reportAdded(
      code,
      oldSearches.flatMap((search) => search(pattern)),
      newSearches.flatMap((search) => search(pattern)),
    );
  return [...findAdded('test-detected', DETECTION), ...findAdded('harness-tampered', EXIT_ON_IMPORT)];
}
