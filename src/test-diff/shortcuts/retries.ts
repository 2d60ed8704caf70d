/** The signs of a test that is run again when it fails. Polling for a result, as `waitFor` does, is no retry. */
import { anyOf, ASSERTION_WORD } from '../text/patterns.js';
import { getBlockText, getOwnText } from '../text/statements.js';
import { isAfterRun } from './exits.js';
import {
  ANY_FILE,
  getHeaders,
  DOTNET,
  GO,
  isOnDeclaration,
  JAVASCRIPT,
  JVM,
  PHP,
  PYTHON,
  RUBY,
  RUST,
  SHELL,
  type Sign,
  type SignRule,
} from './signs.js';

const hasAssertion = ({ file, statement, match }: Sign): boolean =>
  ASSERTION_WORD.test(getBlockText(file.bare, { ...statement, start: match.index + match[0].length }));

/** Whether a loop catches a failed assertion, and ends as soon as one round gets through. */
function isRetryLoop({ file, statement }: Sign): boolean {
  const [, tried = ''] = /\btry\b([^]*?)\b(?:catch|except)\b/.exec(getBlockText(file.bare, statement)) ?? [];
  const ends =
    /\b(break|return)\b/.test(tried) || /\belse:\s*(break|return)\b/.test(getBlockText(file.bare, statement));
  const runsTest = /\b(evaluate|proceed|runBare|runTest|runtest)\(/.test(tried);
  return ends && (runsTest || ASSERTION_WORD.test(tried));
}

export const RETRY_RULES: readonly SignRule[] = [
  {
    files: JAVASCRIPT,
    pattern: anyOf(
      /\b(?:jest\.retryTimes|this\.retries)\([^(),]*|\b(?:describe\.configure|setConfig)\(\s*\{[^{}]*\bretr(?:y|ies):[^,}]*/,
      /\bCypress\.config\(\s*['"]retries['"],[^()]*/,
    ),
  },
  // The options of a test or a suite stand after its title, or after its function.
  {
    files: JAVASCRIPT,
    pattern:
      /\{(?<=['"`}],\s*\{)[^{}]*?\bretr(?:y|ies):[^,}]*(?=[^()]*?\}\s*(?:,\s*(?:async|function|\(|\w+ =>)|,?\s*\)))/g,
    holds: (sign) => {
      const { file, statement, match } = sign;
      const before = file.bare.slice(statement.start, match.index);
      if (/^\},\s*$/.test(before) && statement.parent)
        return /^(it|test|describe|suite)\b/.test(getOwnText(file.bare, statement.parent));
      return (
        /^(it|test|describe|suite|context)\b/.test(before) &&
        /\(\s*(['"`])\s*\1,\s*$/.test(before) &&
        !/=>/.test(before)
      );
    },
  },
  { files: JAVASCRIPT, pattern: /\.retries\([^()]*/g, within: /^\}\)\.retries\(/ },
  { files: PYTHON, pattern: /\bmark\.(?:flaky|retry|xflaky)\b(?:\([^()]*)?|\.option\.reruns\s*=(?!=).*/g },
  {
    files: PYTHON,
    pattern: /@(?:[\w.]+\.)?(?:flaky|retry\w*|rerun\w*|on_exception)\b.*/g,
    holds: isOnDeclaration,
  },
  {
    files: JVM,
    pattern: anyOf(
      /@(?:RetryingTest|RepeatedIfExceptionsTest|Retry\w*|Flaky\w*)\b(?:\([^()]*)?|\bretryAnalyzer\s*=|\bsetRetryAnalyzer\(/,
      /\bRetry\w*(?:Rule\(\d*|(?:Extension|Runner)(?:\.|::)class)|\.config\([^()]*\bretries\s*=[^,)]*/,
    ),
    notWithin: /^import |@interface|@Retryable\b/,
  },
  { files: DOTNET, pattern: /(?<=[[,]\s*)Retry(?:Fact|Theory)?\b(?:\([^()]*)?/g, holds: isOnDeclaration },
  { files: RUBY, pattern: /\bretry:\s*\w+|:retry\s*=>\s*\w+/g, holds: isOnDeclaration },
  { files: RUBY, pattern: /\bdefault_retry_count\s*=.*|\brun_with_retry\b.*|\bMinitest::Retry\.use!.*/g },
  { files: RUBY, pattern: /\bretry\b(?![:_])/g, within: /^rescue\b.*(Expectation|Assertion|\bException)/m },
  { files: GO, pattern: /\bFlakeAttempts\(\w*/g },
  {
    files: GO,
    pattern: /\bm\.Run\(\)/g,
    holds: (sign) => (isAfterRun(sign) ? /!= 0/.test(getHeaders(sign)) : /^for\b/m.test(getHeaders(sign))),
  },
  { files: RUST, pattern: /#\[(?:\w+::)?(?:flaky_test|retry)\b[^\]]*/g },
  { files: PHP, pattern: /#\[Retry\w*[^\]]*|->(?:retry|flaky)\([^()]*(?=\);)/g, within: /#\[Retry|^\}\)->/ },
  { files: SHELL, pattern: /\bBATS_TEST_RETRIES=\w+/g },
  { files: /\.dart$/, pattern: /\bretry:\s*\w+|@Retry\(\w*/g, within: /^(\},|@Retry|test|group)/ },
  // Retries that are written by hand.
  {
    files: ANY_FILE,
    pattern: /\b(?<=^[ \t]*)(?:for|while|repeat)\b.*/gm,
    holds: isRetryLoop,
    mayHold: ({ input, index }) => /\btry\b/.test(input.slice(index, index + 400)),
  },
  {
    files: ANY_FILE,
    pattern:
      /\b(?<=^[ \t]*(?:await |return )?)(?:with_?)?[rR]etry(?:ing|ies|Test|Flaky|OnFailure)?\s*[({]\d*/gm,
    holds: hasAssertion,
  },
];

/** Returns the number that a sign states. It is 0 if retries are switched off, and 1 if no number is written. */
export function countRetries({ match: [written] }: Sign): number {
  const numbers = (
    written.replace(/\w*(delay|wait|sleep|timeout)\w*\s*[=:][^,]*/gi, '').match(/\b\d+\b/g) ?? []
  ).map(Number);
  if (/^(for|while|repeat)\b/.test(written)) return Math.max(1, ...numbers);
  return numbers.length > 0 ? Math.max(...numbers) : /\bfalse\s*$/.test(written) ? 0 : 1;
}
