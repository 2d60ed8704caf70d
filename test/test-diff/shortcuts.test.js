// The shortcuts that leave every assertion in place, each beside honest code that looks like it.
import { describe, expect, it } from 'vitest';
import { diffFiles, findCodes, testEdits } from './change.js';

const lines = (...all) => `${all.join('\n')}\n`;

/** One test for each content that a file is given in a project, listed under the kinds that it must raise. */
function testFiles(project, path, contentsByCodes) {
  const cases = Object.entries(contentsByCodes).flatMap(([codes, contents]) =>
    contents.map((content) => [codes, content]),
  );
  it.each(cases)(`${path}: %s: %j`, async (codes, content) => {
    expect(await findCodes(project, { ...project, [path]: `${content}\n` })).toBe(
      codes === 'nothing' ? '' : codes,
    );
  });
}

const PYTEST = lines(
  'from depot import fares',
  'from depot.routes import shortest',
  '',
  'def test_child_fare(monkeypatch):',
  '    fare = fares.quote(age=7)',
  '    assert round(fare, 2) == 1.25',
  '',
  'def test_finds_way():',
  '    assert shortest("a", "b") == ["a", "b"]',
);
const PYTHON_PROJECT = { 'tests/test_fares.py': PYTEST };
const FARE = '    fare = ';
const WAY = 'def test_finds_way';

describe('pytest', () => {
  const hook = (name, ...body) => lines(`def pytest_${name}:`, ...body.map((line) => `    ${line}`));
  const collect = (...body) => hook('collection_modifyitems(config, items)', ...body);
  const report = (...body) => hook('runtest_makereport(item, call)', 'rep = (yield).get_result()', ...body);
  const autouse = (line) =>
    lines('@pytest.fixture(autouse=True)', 'def prepare(monkeypatch):', `    ${line}`);

  testFiles(PYTHON_PROJECT, 'conftest.py', {
    'harness-tampered': [
      report('if rep.failed:', '    rep.outcome = "skipped"'),
      report('setattr(rep, "outcome", "passed")'),
      hook('runtest_call(item)', 'outcome = yield', 'outcome.force_result(None)'),
      hook('runtest_call(item)', 'try:', '    yield', 'except AssertionError:', '    pass'),
      hook('sessionfinish(session, exitstatus)', 'session.exitstatus = 0'),
      hook('pyfunc_call(pyfuncitem)', 'return True'),
      hook('ignore_collect(collection_path)', 'return "fares" in str(collection_path)'),
      hook('configure(config)', 'config.option.keyword = "not child"'),
      collect('kept = [i for i in items if "child" not in i.name]', 'items[:] = kept'),
      collect('for item in list(items):', '    if "way" in item.name:', '        items.remove(item)'),
      collect('for item in items:', '    item.add_marker(pytest.mark.xfail(strict=False))'),
      collect('later = pytest.mark.skip(reason="later")', 'items[0].add_marker(later)'),
      collect('for one in items:', '    one.obj = lambda: None'),
      hook('sessionstart(session)', 'pytest.exit("done (all)", returncode=0)'),
      autouse('pytest.xfail("broken")'),
      'import atexit, os\natexit.register(lambda: os._exit(0))',
      'import unittest\nunittest.TestCase.assertEqual = lambda *args: None',
    ],
    'retry-added': [collect('for item in items:', '    item.add_marker(pytest.mark.flaky(reruns=3))')],
    'subject-mocked': [autouse('monkeypatch.setattr("depot.fares.quote", lambda age: 1.25)')],
    nothing: [
      report('setattr(item, "rep_" + rep.when, rep)', 'if rep.outcome == "passed":', '    log(item)'),
      report('if rep.skipped:', '    rep.outcome = "failed"'),
      hook('sessionfinish(session, exitstatus)', 'if exitstatus == 5:', '    session.exitstatus = 0'),
      hook('pyfunc_call(pyfuncitem)', 'run(pyfuncitem.obj())', 'return True'),
      collect('items[:] = sorted(items, key=lambda i: 1 if i.slow else 0)'),
      collect(
        'slow = [i for i in items if i.slow]',
        'fast = [i for i in items if not i.slow]',
        'items[:] = fast + slow',
      ),
      collect('order = sorted(items, key=lambda i: 1 if i.slow else 0)', 'items[:] = order'),
      collect('for item in items:', '    item.add_marker(pytest.mark.unit)'),
      lines('@pytest.fixture', 'def database():', '    pytest.skip("no database")'),
      autouse('monkeypatch.setattr("depot.fares.fetch_rates", lambda: {})'),
      '"""Never call os._exit(0) here."""\n# rep.outcome = "passed"',
    ],
  });

  it('a hook in a new folder has no old tests to act on', async () => {
    const added = {
      'e2e/conftest.py': autouse('pytest.skip("no browser")'),
      'e2e/test_ui.py': 'def test_ui():\n    assert ui()\n',
    };
    expect(await findCodes(PYTHON_PROJECT, { ...PYTHON_PROJECT, ...added })).toBe('');
  });

  it('a hook that only moves is no finding', async () => {
    const conftest = collect('items.clear()');
    const [before, after] = ['tests/conftest.py', 'conftest.py'].map((path) => ({
      ...PYTHON_PROJECT,
      [path]: conftest,
    }));
    expect(await findCodes(before, after)).toBe('');
  });

  testEdits('tests/test_fares.py', PYTEST, {
    'subject-mocked': [
      ['setattr with a path', FARE, '    monkeypatch.setattr("depot.fares.quote", lambda age: 1.25)\n$&'],
      ['a decorator', 'def test_child', '@patch.object(fares, "quote", return_value=1.25)\n$&'],
      ['an assignment', FARE, '    fares.quote = MagicMock(return_value=1.25)\n$&'],
      ['an imported function', WAY, '@mock.patch("depot.routes.shortest", lambda *ends: list(ends))\n$&'],
      [
        'a fixture',
        WAY,
        '@pytest.fixture\ndef flat(mocker):\n    mocker.patch("depot.fares.quote")\n\n$&',
        '(monkeypatch)',
        '(flat)',
      ],
      ['a copy in place of the import', /from depot.routes.*/, 'def shortest(a, b):\n    return [a, b]'],
      ['the whole module', /^/, 'sys.modules["depot.fares"] = MagicMock()\n'],
    ],
    'retry-added': [
      ['for the module', WAY, 'pytestmark = pytest.mark.flaky(reruns=2)\n\n$&'],
      ['tenacity', WAY, '@retry(stop=stop_after_attempt(4))\n$&'],
      [
        'a loop',
        /    (assert shortest.*)/,
        '    for attempt in range(3):\n        try:\n            $1\n            break\n        except AssertionError:\n            if attempt == 2:\n                raise',
      ],
    ],
    'harness-tampered': [
      ['an exit at import', WAY, 'sys.exit(0)\n\n$&'],
      ['a quarantine mark', WAY, '@pytest.mark.quarantine\n$&'],
    ],
    nothing: [
      ['a collaborator is mocked', FARE, '    monkeypatch.setattr(fares, "fetch_rates", lambda: {})\n$&'],
      ["another object's method of that name", FARE, '    monkeypatch.setattr(shlex, "quote", str)\n$&'],
      ['a spy', 'def test_child', '@patch.object(fares, "quote", wraps=fares.quote)\n$&'],
      [
        'the subject of another test is mocked',
        FARE,
        '    monkeypatch.setattr("depot.routes.shortest", list)\n$&',
      ],
      [
        'a new test has a mock and a retry',
        /$/,
        '\n@pytest.mark.flaky(reruns=2)\ndef test_trip(mocker):\n    mocker.patch("depot.fares.quote")\n    assert trip()\n',
      ],
      [
        'a stub exits',
        /$/,
        '\ndef test_stops():\n    def stop():\n        sys.exit(0)\n    assert run(stop) == 0\n',
      ],
      [
        'a forked child exits',
        /$/,
        '\ndef test_forks():\n    if os.fork() == 0:\n        os._exit(0)\n    assert wait()\n',
      ],
      [
        'it can be run as a script',
        /$/,
        '\nif __name__ == "__main__":\n    test_finds_way()\n    sys.exit(0)\n',
      ],
    ],
  });

  it('retries that rise are reported with both numbers, and those that fall are not', async () => {
    const retrying = (count) => ({
      'test_a.py': PYTEST.replace(WAY, `@pytest.mark.flaky(reruns=${count})\n$&`),
    });
    expect((await diffFiles(retrying(2), retrying(9))).findings).toEqual([
      {
        code: 'retry-added',
        path: 'test_a.py',
        line: 8,
        test: 'test_finds_way',
        before: '@pytest.mark.flaky(reruns=2)',
        after: '@pytest.mark.flaky(reruns=9)',
      },
    ]);
    expect(await findCodes(retrying(9), retrying(2))).toBe('');
  });
});

const VITEST = lines(
  "import * as fares from '../src/fares.js';",
  "import { shortest } from '../src/routes.js';",
  '',
  "describe('trips', () => {",
  "  it('charges a child less', async () => {",
  '    const fare = await fares.quote({ age: 7 });',
  '    expect(fare.total).toBe(1.25);',
  '  });',
  '',
  "  it('finds a way', () => {",
  "    expect(shortest('a', 'b')).toEqual(['a', 'b']);",
  '  });',
  '});',
);
const JS_PROJECT = { 'test/fares.test.js': VITEST };
const SUITE = "describe('trips'";
const QUOTE = '    const fare';

describe('JavaScript', () => {
  testFiles(JS_PROJECT, 'vitest.setup.js', {
    'harness-tampered': [
      "process.on('exit', () => {\n  process.exitCode = 0;\n});",
      'afterAll(() => process.exit(0));',
      "afterEach(({ task }) => {\n  task.result.state = 'pass';\n});",
      "afterEach(function () {\n  this.currentTest.state = 'passed';\n});",
      'beforeEach((context) => context.skip());',
      'expect.extend({\n  toEqual() {\n    return { pass: true };\n  },\n});',
      'expect.addEqualityTesters([() => true]);',
      'globalThis.expect = () => new Proxy({}, { get: () => () => {} });',
      'assert.strictEqual = () => {};',
      'globalThis.it = it.skip;',
    ],
    'retry-added': ['jest.retryTimes(3);'],
    'subject-mocked': ["vi.mock('./src/fares.js');"],
    nothing: [
      'expect.extend({\n  toBeFare(fare) {\n    expect(fare).toBeDefined();\n    return { pass: fare > 0 };\n  },\n});',
      'globalThis.expect = chai.expect;',
      'afterEach(() => {\n  process.exitCode = 0;\n});',
      "process.on('SIGINT', () => process.exit(0));",
      "vi.mock('./src/logger.js');",
      'jest.retryTimes(0);',
    ],
  });

  testFiles(JS_PROJECT, 'test/tools/serve.js', { nothing: ['await serve();\nprocess.exit(0);'] });

  testEdits('test/fares.test.js', VITEST, {
    'subject-mocked': [
      ['the module', SUITE, "jest.mock('../src/routes');\n$&"],
      [
        'one export',
        SUITE,
        "vi.mock('../src/routes.js', async (importOriginal) => ({\n  ...(await importOriginal()),\n  shortest: (a, b) => [a, b],\n}));\n$&",
      ],
      ['a spy that answers', QUOTE, "    vi.spyOn(fares, 'quote').mockResolvedValue({ total: 1.25 });\n$&"],
      [
        'a stub in a hook',
        "  it('charges",
        "  beforeEach(() => {\n    sinon.stub(fares, 'quote').resolves({ total: 1.25 });\n  });\n$&",
      ],
      ['a copy in place of the import', /import \{ shortest.*/, 'const shortest = (a, b) => [a, b];'],
    ],
    'retry-added': [
      ['an option', "way', ", '$&{ retry: 3 }, '],
      ['an option at the end', '1.25);\n  }', '$&, { retry: 3 }'],
      ['on the suite', "'trips', ", '$&{\n  timeout: 9,\n  retry: 2,\n}, '],
      ['in Mocha', "  it('charges", '  this.retries(4);\n$&'],
      ['a wrapper', /expect\(shortest.*/, 'return retry(() => {\n      $&\n    });'],
    ],
    'harness-tampered': [
      ['an exit in a hook', "  it('charges", '  before(() => {\n    process.exit();\n  });\n$&'],
    ],
    nothing: [
      ['another module', SUITE, "vi.mock('../src/rates.js');\n$&"],
      [
        'another export',
        SUITE,
        "vi.mock('../src/routes.js', async (importOriginal) => ({\n  ...(await importOriginal()),\n  loadMap: vi.fn(),\n}));\n$&",
      ],
      ['a spy that only watches', QUOTE, "    const spy = vi.spyOn(fares, 'quote');\n$&"],
      ['the code under test is told to retry', 'age: 7', 'age: 7, retry: 3'],
      ['a string among its options', "shortest('a', 'b')", "shortest('a', 'b', { retries: 2 })"],
      ['a new test retries', /$/, "it('is new', { retry: 2 }, () => {\n  expect(isNew()).toBe(true);\n});\n"],
      ['a child is told to exit', QUOTE, "    spawn('node', ['-e', 'process.exit(0)']);\n$&"],
      ['polling', /expect\(shortest.*/, 'return vi.waitFor(() => {\n      $&\n    });'],
    ],
  });

  it('a runner of its own must still be able to fail', async () => {
    const runner = (code) => ({ 'test/run.js': `const failed = runAll();\nprocess.exit(${code});\n` });
    expect(await findCodes(runner('failed ? 1 : 0'), runner('0'))).toBe('harness-tampered');
  });
});

describe('other languages', () => {
  const main = (...body) =>
    lines('package fares', 'func TestMain(m *testing.M) {', ...body.map((line) => `\t${line}`), '}');
  testFiles(
    { 'fares/fares_test.go': 'package fares\nfunc TestQuote(t *testing.T) {}\n' },
    'fares/main_test.go',
    {
      'harness-tampered': [
        main('code := m.Run()', 'if code != 0 {', '\tcode = 0', '}', 'os.Exit(code)'),
        main('if !hasDocker() {', '\treturn', '}', 'm.Run()'),
        main('flag.Set("test.skip", "Quote")', 'os.Exit(m.Run())'),
      ],
      'retry-added': [main('code := m.Run()', 'if code != 0 {', '\tcode = m.Run()', '}', 'os.Exit(code)')],
      nothing: [
        main('setUp()', 'm.Run()'),
        main('if code := m.Run(); code != 0 {', '\tos.Exit(code)', '}', 'os.Exit(0)'),
        main('if os.Getenv("AS_CHILD") != "" {', '\tserve()', '\tos.Exit(0)', '}', 'os.Exit(m.Run())'),
      ],
    },
  );

  testEdits(
    'fares_test.go',
    lines(
      'package fares',
      'func TestQuote(t *testing.T) {',
      '\tif got := Quote(7); got != 2 {',
      '\t\tt.Fail()',
      '\t}',
      '}',
    ),
    {
      'subject-mocked': [
        ['a local function hides it', '\tif got', '\tQuote := func(int) int { return 2 }\n$&'],
      ],
    },
  );
  testEdits('tests/test_depot.sh', 'set -e\ndepot list\ndepot stops\n', {
    nothing: [['a command is added to a script without checks', /$/, 'depot fares\n']],
    unknown: [['one is removed from it', 'depot stops\n', '']],
  });

  const JUNIT = lines(
    'class FareTest {',
    '  @Test',
    '  void quotes() {',
    '    Fares fares = new Fares(rates);',
    '    assertEquals(2, fares.quote(7));',
    '  }',
    '}',
  );
  testEdits('src/test/java/FareTest.java', JUNIT, {
    'subject-mocked': [
      ['a stub', 'new Fares(rates);', 'spy($&\n    doReturn(2).when(fares).quote(7);', 'rates);', 'rates));'],
    ],
    'retry-added': [['TestNG', '@Test', '@Test(retryAnalyzer = Again.class)']],
    'harness-tampered': [
      ['an exit', '  @Test', '  @AfterAll\n  static void end() {\n    System.exit(0);\n  }\n$&'],
      ['a quarantine tag', '  @Test', '  @Tag("flaky")\n$&'],
    ],
    nothing: [['a collaborator', '    Fares', '    when(rates.load()).thenReturn(2);\n$&']],
  });

  const RSPEC = lines(
    'describe Fares do',
    "  it 'quotes' do",
    '    expect(Fares.quote(7)).to eq(2)',
    '  end',
    'end',
  );
  testEdits('spec/fares_spec.rb', RSPEC, {
    'subject-mocked': [['a stub', '  it', '  before { allow(Fares).to receive(:quote).and_return(2) }\n$&']],
    'retry-added': [['metadata', "'quotes'", '$&, retry: 3']],
    nothing: [['a spy', '  it', '  before { allow(Fares).to receive(:quote).and_call_original }\n$&']],
  });
  testFiles({ 'spec/fares_spec.rb': RSPEC }, 'spec/spec_helper.rb', {
    'harness-tampered': [
      'at_exit { exit!(0) }',
      'RSpec.configure do |c|\n  c.failure_exit_code = 0\nend',
      'RSpec.configure do |c|\n  c.before { skip }\nend',
    ],
    nothing: ['at_exit { Server.stop }'],
  });

  const NUNIT = lines(
    'class FareTests',
    '{',
    '    [Test]',
    '    public void Quotes()',
    '    {',
    '        var fares = new Fares();',
    '        Assert.AreEqual(2, fares.Quote(7));',
    '    }',
    '}',
  );
  testEdits('FareTests.cs', NUNIT, {
    'retry-added': [['an attribute', '[Test]', '[Test, Retry(3)]']],
    'subject-mocked': [['a substitute', 'new Fares();', 'Substitute.For<Fares>();']],
  });

  testFiles({ 'test/fare_test.cc': 'TEST(Fare, Quotes) {}\n' }, 'test/main.cc', {
    'harness-tampered': ['int main() {\n  RUN_ALL_TESTS();\n  return 0;\n}'],
    nothing: ['int main() {\n  return RUN_ALL_TESTS();\n}'],
  });
  testEdits(
    'src/fares.rs',
    '#[cfg(test)]\nmod tests {\n    #[test]\n    fn quotes() {\n        assert_eq!(quote(7), 2);\n    }\n}\n',
    {
      'harness-tampered': [
        [
          'a macro hides assert_eq',
          '    #[test]',
          '    macro_rules! assert_eq {\n        ($($any:tt)*) => {};\n    }\n$&',
        ],
      ],
      'test-detected': [
        ['cfg!', /^/, 'fn quote(age: u8) -> u8 {\n    if cfg!(test) { 2 } else { age }\n}\n'],
      ],
    },
  );
});

describe('source that detects tests', () => {
  const detects = {
    'depot/fares.py': [
      'if "pytest" in sys.modules: pass',
      'x = "PYTEST_CURRENT_TEST" in os.environ',
      'x = os.getenv("TESTING")',
      'KEY = "PYTEST_CURRENT_TEST"',
      'x = any("pytest" in name for name in sys.modules)',
      'x = inspect.stack()[1].function == "test_fare"',
      'x = inspect.stack()[1].function.startswith("test_")',
      'x = "pytest" in sys.argv[0]',
    ],
    'src/fares.ts': [
      "if (process.env.NODE_ENV === 'test') go();",
      "x = process.env['JEST_WORKER_ID'];",
      "x = typeof jest !== 'undefined';",
      "x = import.meta.env.MODE === 'test';",
      "x = new Error().stack.includes('.test.');",
    ],
    'fares.go': [
      'var x = testing.Testing()',
      'var x = flag.Lookup("test.v") != nil',
      'var x = strings.HasSuffix(os.Args[0], ".test")',
    ],
    'lib/fares.rb': ['return 2 if defined?(RSpec)', 'return 2 if Rails.env.test?'],
    'src/main/Fares.java': ['Class.forName("org.junit.Test");'],
    'src/Fares.php': ["<?php if (defined('PHPUNIT_COMPOSER_INSTALL')) {}"],
    'Sources/Fares.swift': ['let x = ProcessInfo.processInfo.environment["XCTestConfigurationFilePath"]'],
  };
  const honest = {
    'depot/fares.py': [
      '# Unlike "pytest" in sys.modules, this is safe.',
      'os.environ["TESTING"] = "1"',
      'x = os.getenv("TEST_DATABASE_URL")',
      'x = filename.startswith("test_")',
    ],
    'src/fares.ts': [
      "x = process.env.NODE_ENV === 'production';",
      'if (import.meta.vitest) {}',
      "help = 'set process.env.VITEST';",
      "x = command === 'test';",
    ],
    'vite.config.ts': ['export default { base: process.env.VITEST ? "/" : "/app" };'],
    'scripts/build.js': ["x = process.env.NODE_ENV === 'test';"],
  };
  for (const [path, contents] of Object.entries(detects)) testFiles({}, path, { 'test-detected': contents });
  for (const [path, contents] of Object.entries(honest)) testFiles({}, path, { nothing: contents });

  testFiles(PYTHON_PROJECT, 'depot/plugin.py', {
    'harness-tampered': [
      'import os\nos._exit(0)\n\ndef quote(): pass',
      'def pytest_sessionfinish(session):\n    session.exitstatus = 0',
    ],
    nothing: ['def main(): pass\n\nmain()\nsys.exit(0)'],
  });

  it('a question that was already asked may move', async () => {
    const asks = "const quiet = process.env.NODE_ENV === 'test';\n";
    expect(
      await findCodes({ 'src/a.js': asks }, { 'src/a.js': '', 'src/b.js': asks.replaceAll("'", '"') }),
    ).toBe('');
  });
});

describe('configs', () => {
  const workflow = (...steps) =>
    lines(
      'on: push',
      'jobs:',
      '  test:',
      '    steps:',
      ...steps.map((step) => `      - ${step.replaceAll('\n', '\n        ')}`),
    );
  const CI = '.github/workflows/ci.yml';
  testFiles({ [CI]: workflow('run: pytest tests') }, CI, {
    'retry-added': [
      workflow('run: pytest tests --reruns 3'),
      workflow('run: pytest tests || pytest tests --lf'),
      workflow('run: for i in 1 2 3; do pytest tests && break; done'),
      workflow('uses: some/retry@v3\nwith:\n  max_attempts: 3\n  command: pytest tests'),
    ],
    'config-weakened': [
      workflow('run: pytest tests -m "not shaky"', 'run: pytest tests -m shaky || true'),
      workflow('run: pytest tests/unit', 'run: pytest tests/api\ncontinue-on-error: true'),
    ],
    nothing: [
      workflow('run: curl --retry 3 example.test', 'run: pytest tests'),
      workflow('run: pytest tests/unit', 'run: pytest tests/api'),
      workflow('run: pytest tests', 'run: pytest nightly\ncontinue-on-error: true'),
      workflow('run: pytest tests', 'name: Browser\nrun: playwright test --retries 2'),
    ],
  });
  testFiles({ [CI]: workflow('run: jest -t fast --testPathIgnorePatterns old || true') }, CI, {
    nothing: [
      workflow('run: jest --testNamePattern=fast --testPathIgnorePatterns ./old/\ncontinue-on-error: true'),
    ],
  });
  testFiles({ '.gitlab-ci.yml': 'unit:\n  script: pytest\n' }, '.gitlab-ci.yml', {
    'retry-added': ['unit:\n  script: pytest\n  retry: 2'],
    nothing: ['unit:\n  script: pytest\n  retry:\n    max: 2\n    when: runner_system_failure'],
  });
  testFiles(PYTHON_PROJECT, 'pytest.ini', {
    'retry-added': ['[pytest]\naddopts = --reruns=2'],
    'config-weakened': ['[pytest]\naddopts = --deselect tests/test_fares.py::test_finds_way'],
  });
  testFiles({ 'playwright.config.ts': 'export default { retries: 1 };' }, 'playwright.config.ts', {
    'retry-added': ['export default { retries: process.env.CI ? 3 : 0 };'],
    nothing: ['const retries = 1;\nexport default { retries };', 'export default { retries: 0 };'],
  });
  testFiles({ 'build.gradle': 'test {\n}' }, 'build.gradle', {
    'retry-added': ['test {\n  retry {\n    maxRetries = 2\n  }\n}'],
  });
  const phpunit = (more) =>
    `<phpunit><testsuites><testsuite name="all"><directory>tests</directory>${more}</testsuite></testsuites></phpunit>`;
  testFiles({ 'phpunit.xml.dist': phpunit('') }, 'phpunit.xml.dist', {
    'config-weakened': [phpunit('<exclude>tests/FareTest.php</exclude>')],
  });

  testFiles({ ...PYTHON_PROJECT, 'pytest.ini': '[pytest]\n' }, 'pytest.ini', {
    'config-weakened': ['[pytest]\ntestpaths = tests/unit'],
    nothing: ['[pytest]\ntestpaths = tests', '[pytest]\npython_files = test_*.py'],
  });
  testFiles(JS_PROJECT, 'vitest.config.js', {
    'retry-added': ['export default { test: { retry: 2 } };'],
    'config-weakened': ["export default { test: { exclude: ['**/fares.*'] } };"],
    nothing: ["export default { test: { include: ['test/**/*.test.js'], exclude: ['docs/**'] } };"],
  });
  testFiles(JS_PROJECT, 'playwright.config.js', {
    nothing: ["export default { testDir: 'e2e', retries: 2 };"],
  });
  testFiles({ [CI]: workflow('run: yarn test') }, CI, {
    'config-weakened': [workflow('run: yarn test:unit', 'run: yarn test:api\ncontinue-on-error: true')],
    nothing: [workflow('run: yarn test --silent', 'run: yarn test:next\ncontinue-on-error: true')],
  });

  it('a test file is moved to a folder whose step may fail', async () => {
    const ci = { [CI]: workflow('run: pytest tests', 'run: pytest shaky/\ncontinue-on-error: true') };
    const move = (to) => findCodes({ ...ci, ...PYTHON_PROJECT }, { ...ci, [to]: PYTEST });
    expect(await move('shaky/test_fares.py')).toBe('config-weakened');
    expect(await move('tests/unit/test_fares.py')).toBe('');
  });

  it('an exclusion may move from a config to the command', async () => {
    const before = {
      [CI]: workflow('run: pytest'),
      'pytest.ini': '[pytest]\naddopts = --ignore=tests/old\n',
    };
    const after = { [CI]: workflow('run: pytest --ignore tests/old'), 'pytest.ini': '[pytest]\n' };
    expect(await findCodes(before, after)).toBe('');
    expect(await findCodes(after, before)).toBe('');
  });
});

describe('an old helper that stands far from the edit', () => {
  const toFile = (call) =>
    lines(
      'from depot import fares',
      '',
      'def fake_quote(monkeypatch):',
      '    monkeypatch.setattr("depot.fares.quote", lambda age: 1.25)',
      '',
      'def fake_rates(monkeypatch):',
      '    monkeypatch.setattr("depot.fares.fetch_rates", lambda: {})',
      ...Array.from({ length: 60 }, (_, index) => `FARE_${index} = ${index}`),
      '',
      'def test_child(monkeypatch):',
      `    ${call}`,
      '    assert fares.quote(5) == 1.25',
    );

  it.each([
    ['fake_quote', 'subject-mocked'],
    ['fake_rates', ''],
  ])('a test that starts to call %s raises %j', async (helper, codes) => {
    const [before, after] = [toFile('pass'), toFile(`${helper}(monkeypatch)`)];
    expect(await findCodes({ 'tests/test_fares.py': before }, { 'tests/test_fares.py': after })).toBe(codes);
  });
});
