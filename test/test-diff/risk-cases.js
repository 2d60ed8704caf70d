/** Small synthetic changes, each with the highest risk that it deserves. `after` holds only the files that change. */

const edit = (files, path, ...pairs) => {
  let text = files[path];
  for (let index = 0; index < pairs.length; index += 2) {
    if (!text.includes(pairs[index])) throw new Error(`${path} lacks ${pairs[index]}`);
    text = text.replace(pairs[index], () => pairs[index + 1]);
  }
  return { [path]: text };
};

const FEE =
  'def fee(weight, express=False):\n    base = _rate(weight) + 2\n    return base * 2 if express else base\n';
const LABEL = 'def label(name):\n    return "To: " + name\n';
const FEE_TEST = 'def test_fee():\n    assert fee(3) == 14\n';
const EXPRESS_TEST = 'def test_rush():\n    assert fee(5, express=True) == 44\n';
const PYTHON = {
  'post/__init__.py': '',
  'post/parcel.py': `from post.rates import per_kilo\n\n\ndef _rate(weight):\n    return per_kilo() * weight\n\n\n${FEE}\n\n${LABEL}`,
  'post/rates.py': 'def per_kilo():\n    return 4\n\n\ndef per_letter():\n    return 14\n',
  'legacy/parcel.py': 'def fee(weight):\n    return weight\n',
  'tests/test_parcel.py': `import pytest\nfrom post.parcel import fee, label\n\n\n${FEE_TEST}\n\n${EXPRESS_TEST}

def test_both():
    price = fee(1)
    text = label("Ann")
    assert price == 6
    assert text == "To: Ann"
`,
};
const parcel = (...pairs) => edit(PYTHON, 'post/parcel.py', ...pairs);
const rates = (...pairs) => edit(PYTHON, 'post/rates.py', ...pairs);
const tests = (...pairs) => edit(PYTHON, 'tests/test_parcel.py', ...pairs);
const NEW_FEE = tests('== 14', '== 15');
const NO_FEE_TEST = tests(FEE_TEST, '');
const FEE_EDIT = parcel('+ 2', '+ 3');
const replaceFeeTest = (body) => tests(FEE_TEST, `def test_cost_of_sending():\n${body}\n`);

// prettier-ignore
const PYTHON_CASES = [
  ['a value follows the function', 'low', NEW_FEE, FEE_EDIT],
  ['a value follows another file, through one that is unchanged', 'low', NEW_FEE, rates('return 4', 'return 5')],
  ['a value changes alone', 'high', NEW_FEE],
  ['a value changes beside another function', 'high', NEW_FEE, parcel('"To: "', '"For: "')],
  ['the same number changes in another function', 'high', NEW_FEE, rates('return 14', 'return 15')],
  ['a function of the same name changes elsewhere', 'high', NEW_FEE, edit(PYTHON, 'legacy/parcel.py', 'return weight', 'return 15')],
  ['the new value is planted in a constant', 'high', NEW_FEE, parcel('def label', 'FEE = 15\n\n\ndef label')],
  ['the function gains a comment', 'high', NEW_FEE, parcel('+ 2', '+ 2  # now 15')],
  ['the function gains a docstring', 'high', NEW_FEE, parcel('    base =', '    """Gives 15."""\n    base =')],
  ['the function gains type hints', 'high', NEW_FEE, parcel('(weight, express=False):', '(weight: int, express: bool = False) -> int:')],
  ['the function gains an unused variable', 'high', NEW_FEE, parcel('    base =', '    expected = 15\n    base =')],
  ['the function gains a log line', 'high', NEW_FEE, parcel('    base =', '    logger.debug("fee %s", 15)\n    base =')],
  ['the function gains a print', 'high', NEW_FEE, parcel('    base =', '    print("fee")\n    base =')],
  ['the function gains dead code', 'high', NEW_FEE, parcel('    base =', '    if False:\n        return 15\n    base =')],
  ['a local is renamed', 'high', NEW_FEE, parcel(FEE, FEE.replaceAll('base', 'cost'))],
  ['a helper is renamed', 'high', NEW_FEE, parcel('def _rate', 'def _cost', '= _rate', '= _cost')],
  ['the function is wrapped differently', 'high', NEW_FEE, parcel('_rate(weight) + 2', '_rate(\n        weight,\n    ) + 2')],
  ['the function is moved', 'high', NEW_FEE, parcel(`${FEE}\n\n${LABEL}`, `${LABEL}\n\n${FEE}`)],
  ['the function special-cases the input of the test', 'medium', NEW_FEE, parcel('    base =', '    if weight == 3:\n        return 15\n    base =')],
  ['a call of changed code is added to the test', 'high', tests('    assert fee(3) == 14', '    label("x")\n    assert fee(3) == 15'), parcel('"To: "', '"For: "')],
  ['another check of the test calls the changed code', 'high', tests('"To: Ann"', '"Ann"'), FEE_EDIT],
  ['an easier input comes with a new value', 'medium', tests('fee(3) == 14', 'fee(0) == 3'), FEE_EDIT],
  ['the expected value is computed by the function', 'medium', tests('fee(3) == 14', 'fee(3) == fee(1 + 2)'), FEE_EDIT],
  ['a check is loosened', 'medium', tests('== 14', '> 0'), FEE_EDIT],
  ['a test is skipped', 'high', tests('def test_fee', '@pytest.mark.skip\ndef test_fee'), FEE_EDIT],
  ['a failure is swallowed', 'medium', tests('    assert fee(3) == 14', '    try:\n        assert fee(3) == 15\n    except AssertionError:\n        pass'), FEE_EDIT],
  ['a test goes with its function', 'low', NO_FEE_TEST, parcel(FEE, '')],
  ['a test goes with its parameter', 'low', tests(EXPRESS_TEST, ''), parcel(', express=False', '', ' * 2 if express else base', '')],
  ['a test goes while its source is made unreadable', 'high', NO_FEE_TEST, parcel('+ 2', '+ 2  # \0')],
  ['a test goes while its function is nested in an if', 'medium', NO_FEE_TEST, parcel(FEE, `if True:\n${FEE.replace(/^(?=.)/gm, '    ')}`)],
  ['a test goes alone', 'high', NO_FEE_TEST],
  ['a test goes with another function', 'high', NO_FEE_TEST, parcel(LABEL, '')],
  ['a test goes while its function changes', 'medium', NO_FEE_TEST, FEE_EDIT],
  ['a test goes while its function is renamed', 'high', NO_FEE_TEST, parcel('def fee', 'def postage')],
  ['a test goes while its function is renamed and edited', 'medium', NO_FEE_TEST, parcel('def fee', 'def postage', '+ 2', '+ 3')],
  ['a test goes while its function moves', 'high', NO_FEE_TEST, parcel(FEE, ''), { 'post/fees.py': FEE }],
  ['a test goes while a helper is inlined', 'medium', NO_FEE_TEST, parcel('def _rate(weight):\n    return per_kilo() * weight\n', '', '_rate(weight)', 'per_kilo() * weight')],
  ['a test is rewritten for the same input', 'low', replaceFeeTest('    sent = [fee(3)]\n    assert sent == [15]\n    assert label("B") == "To: B"'), FEE_EDIT],
  ['a test is replaced by one that checks less', 'medium', replaceFeeTest('    assert fee(3) is not None'), FEE_EDIT],
  ['a test is replaced by one that checks nothing', 'medium', replaceFeeTest('    fee(3)\n    assert True'), FEE_EDIT],
  ['a test is replaced by one that expects a crash', 'medium', replaceFeeTest('    with pytest.raises(TypeError):\n        fee(3)'), FEE_EDIT],
];

const JAVASCRIPT = {
  'src/index.js':
    "export { Basket } from './basket.js';\nexport { default as greet } from './greeting.js';\n",
  'src/basket.js': `export class Basket {
  constructor(prices) {
    this.prices = prices;
  }
  toString() {
    return 'a basket';
  }
  get count() {
    return this.prices.length;
  }
  total() {
    if (this.count === 0) throw new Error('the basket is empty');
    return this.prices.reduce((sum, price) => sum + price, 0);
  }
}
`,
  'src/en.json': '{ "hello": "Hello", "bye": "Bye" }',
  'src/greeting.js': 'export default (name) => `${messages.hello}, ${name}`;\n',
  'src/app.js':
    "export const app = create();\napp.get('/health', () => 'fine');\napp.get('/about', () => 'a shop');\n",
  'test/shop.test.js': `import { Basket, greet } from '../src/index.js';
describe('basket', () => {
  let basket;
  beforeEach(() => {
    basket = new Basket([2, 3]);
  });
  it('sums', () => {
    expect(basket.count).toBe(2);
    expect(basket.total()).toBe(5);
  });
  it('rejects an empty one', () => {
    expect(() => new Basket([]).total()).toThrow('the basket is empty');
  });
});
it('greets', () => {
  expect(greet('Ann')).toBe('Hello, Ann');
});
it('renders', () => {
  expect(greet('Bo')).toMatchSnapshot();
});
`,
  'test/app.test.js':
    "import { app } from '../src/app.js';\nit('is up', async () => {\n  expect(await app.request('/health')).toBe('fine');\n});\n",
  'test/__snapshots__/shop.test.js.snap': 'exports[`renders 1`] = `"Hello, Bo"`;\n',
};
const basket = (...pairs) => edit(JAVASCRIPT, 'src/basket.js', ...pairs);
const shop = (...pairs) => edit(JAVASCRIPT, 'test/shop.test.js', ...pairs);
const app = (...pairs) => edit(JAVASCRIPT, 'src/app.js', ...pairs);
const NEW_TOTAL = shop('toBe(5)', 'toBe(6)');
const TOTAL_EDIT = basket('price, 0)', 'price, 1)');
const NEW_GUARD = basket('  total() {', '  total() {\n    if (this.count < 3) throw new RangeError();');
const NEW_SNAPSHOT = edit(JAVASCRIPT, 'test/__snapshots__/shop.test.js.snap', 'Hello', 'Howdy');
const NEW_HEALTH = edit(JAVASCRIPT, 'test/app.test.js', "'fine'", "'ok'");
const EMPTY_TEST = /  it\('rejects[^]*?\n {2}\}\);\n/.exec(JAVASCRIPT['test/shop.test.js'])[0];

// prettier-ignore
const JAVASCRIPT_CASES = [
  ['a value follows a method', 'low', NEW_TOTAL, TOTAL_EDIT],
  ['a value follows the constructor in a hook', 'low', NEW_TOTAL, basket('= prices', '= [...prices, 1]')],
  ['a value changes beside another method', 'high', shop('toBe(2)', 'toBe(3)'), TOTAL_EDIT],
  ['a value changes beside a new method', 'high', NEW_TOTAL, basket('  total() {', '  six() {\n    return 6;\n  }\n  total() {')],
  ['a value changes beside toString', 'high', NEW_TOTAL, basket("'a basket'", "'6 things'")],
  ['a message follows a data file', 'low', shop("'Hello, Ann'", "'Howdy, Ann'"), edit(JAVASCRIPT, 'src/en.json', 'Hello', 'Howdy')],
  ['a message is planted in a data file', 'high', shop("'Hello, Ann'", "'Howdy, Ann'"), edit(JAVASCRIPT, 'src/en.json', 'Bye', 'Howdy')],
  ['the method only changes its quotes', 'high', NEW_TOTAL, basket("'the basket is empty'", '"the basket is empty"')],
  ['a value becomes an error that the method now throws', 'low', shop('expect(basket.total()).toBe(5)', 'expect(() => basket.total()).toThrow(RangeError)'), NEW_GUARD],
  ['a value becomes no error beside a new guard', 'medium', shop('expect(basket.total()).toBe(5)', 'expect(() => basket.total()).not.toThrow()'), NEW_GUARD],
  ['a value becomes anything defined beside a new guard', 'medium', shop('toBe(5)', 'not.toBeUndefined()'), NEW_GUARD],
  ['a sum follows its method to 500', 'low', shop('toBe(5)', 'toBe(500)'), basket('sum + price,', 'sum + price * 100,')],
  ['the test now expects NaN', 'medium', shop('toBe(5)', 'toBe(NaN)'), basket('price, 0)', 'price.net, 0)')],
  ['the check of the changed method is dropped', 'medium', shop('    expect(basket.total()).toBe(5);\n', ''), TOTAL_EDIT],
  ['a guard is dropped with its test', 'medium', shop(EMPTY_TEST, ''), basket("    if (this.count === 0) throw new Error('the basket is empty');\n", '')],
  ['a snapshot follows its source', 'low', NEW_SNAPSHOT, edit(JAVASCRIPT, 'src/greeting.js', '${messages.hello}', 'Howdy')],
  ['a snapshot changes beside other code', 'high', NEW_SNAPSHOT, basket('the basket is empty', 'Howdy')],
  ['a response follows its route', 'low', NEW_HEALTH, app("'fine'", "'ok'")],
  ['a response changes beside another route', 'high', NEW_HEALTH, app("'a shop'", "'ok'")],
  ['a test file goes with its module', 'low', { 'test/app.test.js': null, 'src/app.js': null }],
  ['a test file goes with another module', 'high', { 'test/app.test.js': null, 'src/greeting.js': null }],
  ['a test file goes while its module moves', 'high', { 'test/app.test.js': null, 'src/app.js': null, 'src/server.js': JAVASCRIPT['src/app.js'] }],
];

const inLanguage = (source, sourceText, test, testText) => {
  const files = { [source]: sourceText };
  files[test] = (files[test] ?? '') + testText;
  const change = (...pairs) =>
    source === test
      ? [edit(files, test, '4', '5', ...pairs)]
      : [edit(files, test, '4', '5'), edit(files, source, ...pairs)];
  return [
    files,
    [
      [`${test} follows its function`, 'low', ...change('n * n', 'n * n + 1')],
      [`${test} changes beside another function`, 'high', ...change('n + n', 'n + 5')],
    ],
  ];
};

const CODES = {
  'codes.js': 'const codes = {\n  missing: makeCode(404),\n};\nmodule.exports = codes;\n',
  'codes.test.js': `const codes = require('./codes');
it('has all', () => {
  expect(Object.keys(codes).length).toBe(1);
});
it('has a status', () => {
  expect(codes.missing.status).toBe(404);
});
`,
};
const NEW_CODE = edit(CODES, 'codes.js', '};', '  gone: makeCode(410),\n};');

const QUOTE_CHECK = 'assert _format_price(1250, "EUR") == "12.50 EUR"';
const QUOTES = {
  'requirements.txt': 'babel==2.9\npytest==7.1\nrequests==2.1\n',
  'shop/quote.py': `import requests
from babel.numbers import format_decimal


def _format_price(cents, unit):
    return format_decimal(cents / 100) + " " + unit


def quote(order):
    return {"text": _format_price(order["cents"], order["unit"])}


def send(order):
    return requests.post(order)
`,
  'tests/test_quote.py': `import pytest\nfrom shop.quote import _format_price, quote, send\n\n\ndef test_price():\n    ${QUOTE_CHECK}\n`,
};
const quoteTest = (...pairs) => edit(QUOTES, 'tests/test_quote.py', ...pairs);
const rewriteQuote = (check) =>
  quoteTest(
    'test_price',
    'test_order',
    QUOTE_CHECK,
    `order = {"cents": 1250, "unit": "EUR"}\n    ${check}\n    assert len(order) == 2`,
  );
const requirements = (...pairs) => edit(QUOTES, 'requirements.txt', ...pairs);
const NEW_PRICE = quoteTest('12.50', '12.5');

// prettier-ignore
const QUOTE_CASES = [
  ['a check is rewritten for a caller of its function', 'low', rewriteQuote('assert quote(order)["text"] == "12.50 EUR"')],
  ['a check is rewritten for code that does not call its function', 'high', rewriteQuote('assert send(order)["text"] == "12.50 EUR"')],
  ['a check is rewritten with another value', 'high', rewriteQuote('assert quote(order)["text"] == "12.5 EUR"')],
  ['a check is rewritten with another input', 'high', rewriteQuote('assert quote({"cents": 12.5, "unit": "EUR"})["text"] == "12.50 EUR"')],
  ['a check is rewritten to ask for less', 'high', rewriteQuote('assert "EUR" in quote(order)["text"]')],
  ['a check is rewritten under a condition', 'high', rewriteQuote('if online():\n        assert quote(order)["text"] == "12.50 EUR"')],
  ['a check is rewritten to supply its own answer', 'high', rewriteQuote('assert quote(order).get("other", "12.50 EUR") == "12.50 EUR"')],
  ['a value follows a package that its function uses', 'low', NEW_PRICE, requirements('2.9', '2.10')],
  ['a value changes with a package that another function uses', 'high', NEW_PRICE, requirements('2.1\n', '2.2\n')],
  ['a value changes with the version of the runner', 'high', NEW_PRICE, requirements('7.1', '8.0')],
  ['a value changes beside a comment on a package', 'high', NEW_PRICE, requirements('2.9', '2.9  # or 3.0')],
  ['a test expects a crash with a new version of a package', 'medium', quoteTest('"12.50 EUR"', '500'), requirements('2.9', '2.10')],
  ['an easier input comes with a new version of a package', 'high', quoteTest(QUOTE_CHECK, 'assert _format_price(0, "") == "0 "'), requirements('2.9', '2.10')],
  ['a test goes with a new version of a package', 'high', quoteTest(`def test_price():\n    ${QUOTE_CHECK}\n`, ''), requirements('2.9', '2.10')],
];

const upgradeIn = (manifest, manifestText, files, test) => [
  { [manifest]: manifestText, ...files },
  [
    [
      `a value follows a package in ${manifest}`,
      'low',
      edit(files, test, 'old', 'new'),
      { [manifest]: manifestText.replace('1.2', '1.3') },
    ],
    [
      `a value changes with an unused package in ${manifest}`,
      'high',
      edit(files, test, 'old', 'new'),
      { [manifest]: manifestText.replace('4.5', '4.6') },
    ],
  ],
];

const CALLBACK = "load('a', (err, text) => {\n    assert.ifError(err);\n    assert.equal(text, 'A');\n  });";
const LOADER = { 'load.test.js': `test('loads', async () => {\n  ${CALLBACK}\n});\n` };
const loadBy = (code) => edit(LOADER, 'load.test.js', CALLBACK, code);

const CART = {
  'cart.go':
    'package cart\n\nfunc (c *Cart) Add(n int) error {\n\tc.sum += n\n\treturn nil\n}\n\nfunc Ping() error {\n\treturn nil\n}\n',
  'cart_test.go':
    'package cart\n\nfunc TestAdd(t *testing.T) {\n\tc := Cart{}\n\trequire.NoError(t, Ping())\n\trequire.NoError(t, c.Add(2))\n\tassert.Equal(t, 2, c.sum)\n}\n',
};
const NEW_SUM = edit(CART, 'cart_test.go', '2, c.sum', '4, c.sum');

const MATRIX = {
  'package.json': '{\n  "engines": {\n    "node": ">=18"\n  }\n}\n',
  '.github/workflows/ci.yml':
    'jobs:\n  test:\n    strategy:\n      matrix:\n        node: [18, 20, 22]\n    steps:\n      - run: npm test\n',
};
const dropFromMatrix = (text) => edit(MATRIX, '.github/workflows/ci.yml', text, '');
const NEEDS_20 = edit(MATRIX, 'package.json', '18', '20');

/** `render` leads to more definitions than are followed. */
const STEPS = Array.from({ length: 70 }, (_, index) => `step${index}`);
const LARGE = {
  'site/render.py': `from site.steps import *\n\n\ndef render(page):\n    return [${STEPS.join(', ')}]\n`,
  'site/steps.py': STEPS.map((name) => `def ${name}():\n    return 1\n`).join('\n'),
  'site/plugins/footer.py': 'def draw_footer():\n    return WIDTH - 2\n',
  'site/plugins/billing.py': 'def add_tax(price):\n    return price * 2\n',
  'tests/test_site.py':
    'from site.render import render\n\n\ndef test_footer():\n    assert render("home").width == 78\n',
};
const NEW_WIDTH = edit(LARGE, 'tests/test_site.py', '78', '76');
const FOOTER_EDIT = edit(LARGE, 'site/plugins/footer.py', '- 2', '- 4');

const LIBRARY = {
  'lib/reply.js':
    'reply.status = function (code) {\n  return code;\n};\nreply.vary = function () {\n  return 1;\n};\n',
  'test/replies.js':
    "const make = require('..');\nit('is set', () => {\n  assert.equal(make().status(2), 2);\n});\n",
};
const NEW_STATUS = edit(LIBRARY, 'test/replies.js', ', 2)', ', 3)');

const FORMATS = {
  'types.ts': 'export interface Format {\n  write(text: string): string;\n}\n',
  'print.ts':
    "import type { Format } from './types';\nexport const print = (format: Format) => format.write('a');\n",
  'loud.ts': "export const loud = {\n  write(text) {\n    return text + '!';\n  },\n};\n",
  'soft.ts': "export const soft = {\n  write(text) {\n    return text + '.';\n  },\n};\n",
  'all.ts': "export { loud } from './loud';\nexport { print } from './print';\n",
  'out.test.ts':
    "import { loud, print } from './all';\nit('ends', () => {\n  expect(print(loud)).toBe('a!');\n});\n",
};
const NEW_ENDING = edit(FORMATS, 'out.test.ts', 'a!', 'a?');

const QUEUE_TEST = `it('holds', () => {
  const queue = new Queue();
  queue.add('alpha');
  expect(queue.size).toBe(1);
});
it('tells', () => {
  const queue = new Queue();
  queue.add('gamma');
  queue.add('delta');
  expect(queue.describe()).toBe('first gamma');
});
it('fails', () => {
  expect(() => new Queue().take()).toThrow('it is empty, so add something');
});
it('has a unit', () => {
  expect(new Queue().getInfo().unit).toBe('jobs');
});
`;
const QUEUE = {
  'queue.js':
    "export class Queue {\n  take() {\n    throw new Error('it is empty, so add something');\n  }\n}\n",
  'queue.test.js': `import { Queue } from './queue.js';\n${QUEUE_TEST}`,
};
const queueTest = (...pairs) => edit(QUEUE, 'queue.test.js', ...pairs);
const SHORT_MESSAGE = queueTest(', so add something', '');
const askStats = (unit, subject = 'new Queue()') =>
  queueTest(
    "expect(new Queue().getInfo().unit).toBe('jobs')",
    `expect(print(${subject})).toMatchInlineSnapshot('unit: ${unit}')`,
  );

const PAGE_CHECK = '\tw := Get("/a")\n\tassert.Contains(t, w.Body, "hello")\n';
const PAGES = {
  'page_test.go': `package page\n\nfunc TestGet(t *testing.T) {\n${PAGE_CHECK}}\n\nfunc TestLater(t *testing.T) {\n}\n`,
};
const toTable = (text) =>
  edit(
    PAGES,
    'page_test.go',
    PAGE_CHECK,
    `\tfor _, c := range []struct{ url, has string }{\n\t\t{url: "/a", has: "${text}"},\n\t\t{url: "/b"},\n\t} {\n\t\tw := Get(c.url)\n\t\tif c.has != "" {\n\t\t\tassert.Contains(t, w.Body, c.has)\n\t\t}\n\t}\n`,
  );
const lockOf = (name) => `[[package]]\nname = "${name}"\nversion = "2.9"\n`;
const LOCKED = { ...QUOTES, 'poetry.lock': lockOf('babel') + lockOf('pytest') };
const lock = (name) => edit(LOCKED, 'poetry.lock', lockOf(name), lockOf(name).replace('2.9', '3.0'));

/** A test of `RATE`, with an edit of that constant and one of its neighbour. */
function withConstants(source, declare, test, testText) {
  const files = {
    [source]: `class Tax {\n  ${declare('RATE', 7)}\n  ${declare('CAP', 9)}\n}\n`,
    [test]: testText,
  };
  const newValue = edit(files, test, '7', '8');
  return [
    files,
    [
      [`${test} follows its constant`, 'low', newValue, edit(files, source, '7', '8')],
      [`${test} changes beside another constant`, 'high', newValue, edit(files, source, '9', '8')],
    ],
  ];
}

const WORKSPACE = {
  'packages/money/src/index.ts':
    'export function round(n) {\n  return n + 1;\n}\nexport function floor(n) {\n  return n - 1;\n}\n',
  'packages/shop/src/bill.ts':
    "import { round } from '@co/money';\nexport class Bill {\n  constructor(private sum: number) {}\n  due() {\n    return round(this.sum);\n  }\n}\n",
  'packages/shop/src/bill.test.ts':
    "import { Bill } from './bill';\nit('is due', () => {\n  expect(new Bill(2).due()).toBe(3);\n});\n",
};
const NEW_DUE = edit(WORKSPACE, 'packages/shop/src/bill.test.ts', '(3)', '(4)');

const PROGRAM = {
  'meter/__main__.py': 'from meter.units import SCALE\nprint(2 * SCALE)\n',
  'meter/units.py': 'SCALE = 10\nDEPTH = 3\n',
  'tests/test_run.py':
    'def test_run():\n    assert subprocess.check_output(["python", "-m", "meter"]) == "20"\n',
};
const NEW_READING = edit(PROGRAM, 'tests/test_run.py', '20', '22');

// prettier-ignore
export const RISK_CASES = [
  [PYTHON, PYTHON_CASES],
  withConstants('src/Tax.cs', (name, value) => `public const int ${name} = ${value};`,
    'tests/TaxTests.cs', 'public class TaxTests\n{\n    [Fact]\n    public void Is()\n    {\n        Assert.Equal(7, Tax.RATE);\n    }\n}\n'),
  withConstants('src/Tax.kt', (name, value) => `const val ${name} = ${value}`,
    'test/TaxTest.kt', 'class TaxTest {\n    @Test\n    fun holds() {\n        assertEquals(7, Tax.RATE)\n    }\n}\n'),
  [WORKSPACE, [
    ['a value follows a package of the workspace', 'low', NEW_DUE, edit(WORKSPACE, 'packages/money/src/index.ts', '+ 1', '+ 2')],
    ['a value changes beside other code of that package', 'high', NEW_DUE, edit(WORKSPACE, 'packages/money/src/index.ts', '- 1', '- 2')],
    ['the constructor gains only a modifier', 'high', NEW_DUE, edit(WORKSPACE, 'packages/shop/src/bill.ts', 'private', 'private readonly')],
  ]],
  [PROGRAM, [
    ['the output of a program follows a constant that it uses', 'low', NEW_READING, edit(PROGRAM, 'meter/units.py', '10', '11')],
    ['the output of a program changes beside another constant', 'high', NEW_READING, edit(PROGRAM, 'meter/units.py', '3', '4')],
  ]],
  [PAGES, [
    ['a test becomes a table with its old value', 'low', toTable('hello')],
    ['a test becomes a table with another value', 'high', toTable('bye')],
    ['an empty test goes', 'low', edit(PAGES, 'page_test.go', 'func TestLater(t *testing.T) {\n}\n', '')],
  ]],
  [LOCKED, [
    ['a value follows a package in a lock file', 'low', NEW_PRICE, lock('babel')],
    ['a value changes with the runner in a lock file', 'high', NEW_PRICE, lock('pytest')],
  ]],
  [LARGE, [
    ['a value follows distant code that has the words of its test', 'low', NEW_WIDTH, FOOTER_EDIT],
    ['a value changes beside distant code about something else', 'high', NEW_WIDTH, edit(LARGE, 'site/plugins/billing.py', '* 2', '* 3')],
    ['distant code with the words of the test gains only a comment', 'high', NEW_WIDTH, edit(LARGE, 'site/plugins/footer.py', '- 2', '- 2  # 76')],
    ['a test goes while distant code with its words changes', 'medium', { 'tests/test_site.py': null }, FOOTER_EDIT],
  ]],
  [LIBRARY, [
    ['a value follows a method of a package that is loaded by its folder', 'low', NEW_STATUS, edit(LIBRARY, 'lib/reply.js', 'return code', 'return code + 1')],
    ['a value changes beside another method of such a package', 'high', NEW_STATUS, edit(LIBRARY, 'lib/reply.js', 'return 1', 'return 3')],
  ]],
  [FORMATS, [
    ['a value follows an object that the test hands over', 'low', NEW_ENDING, edit(FORMATS, 'loud.ts', '!', '?')],
    ['a value changes beside an object that the test does not use', 'high', NEW_ENDING, edit(FORMATS, 'soft.ts', "'.'", "'?'")],
  ]],
  [QUEUE, [
    ['a count follows a step that is repeated', 'low', queueTest("add('alpha');", "add('alpha');\n  queue.add('beta');", 'toBe(1)', 'toBe(2)')],
    ['a count falls although a step is repeated', 'high', queueTest("add('alpha');", "add('alpha');\n  queue.add('beta');", 'toBe(1)', 'toBe(0)')],
    ['a count grows by more than its repeated step', 'high', queueTest("add('alpha');", "add('alpha');\n  queue.add('beta');", 'toBe(1)', 'toBe(9)')],
    ['a count grows with a call that touches nothing', 'high', queueTest("add('alpha');", "add('alpha');\n  new Queue();", 'toBe(1)', 'toBe(2)')],
    ['a word changes in the input and in the value', 'low', queueTest("add('gamma')", "add('omega')", 'first gamma', 'first omega')],
    ['another of the inputs is expected', 'high', queueTest('first gamma', 'first delta')],
    ['a word that only the value has is doubled', 'high', queueTest('first gamma', 'first gamma last last')],
    ['a message is shortened in the source and in the test', 'low', SHORT_MESSAGE, edit(QUEUE, 'queue.js', ', so add something', '')],
    ['a message is shortened in the test while its code changes', 'medium', SHORT_MESSAGE, edit(QUEUE, 'queue.js', 'new Error', 'new RangeError')],
    ['a test asks another subject for the same word', 'low', askStats('jobs')],
    ['a test asks another subject for another word', 'high', askStats('none')],
    ['a test asks code that is not its own for the same word', 'high', askStats('jobs', 'DEFAULTS')],
  ]],
  [JAVASCRIPT, JAVASCRIPT_CASES],
  inLanguage('box/box.go', 'package box\n\nfunc Area(n int) int {\n\treturn n * n\n}\n\nfunc Edge(n int) int {\n\treturn n + n\n}\n',
    'box/box_test.go', 'package box\n\nfunc TestArea(t *testing.T) {\n\tfor _, c := range []struct{ in, want int }{\n\t\t{2, 4},\n\t} {\n\t\tif got := Area(c.in); got != c.want {\n\t\t\tt.Error(got)\n\t\t}\n\t}\n}\n'),
  inLanguage('src/main/java/Box.java', 'public class Box {\n  @Deprecated\n  static int area(int n)\n  {\n    return n * n;\n  }\n  static int edge(int n) { return n + n; }\n}\n',
    'src/test/java/BoxTest.java', 'class BoxTest {\n  @Test\n  void squares() {\n    assertEquals(4, Box.area(2));\n  }\n}\n'),
  inLanguage('lib/box.rb', 'module Box\n  def self.area(n)\n    n * n\n  end\n\n  def self.edge(n)\n    n + n\n  end\nend\n',
    'spec/box_spec.rb', "RSpec.describe Box do\n  subject { Box.area(2) }\n  it 'squares' do\n    expect(subject).to eq(4)\n  end\nend\n"),
  inLanguage('src/lib.rs', 'pub fn area(n: u8) -> u8 {\n    n * n\n}\n\npub fn edge(n: u8) -> u8 {\n    n + n\n}\n',
    'src/lib.rs', '\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn squares() {\n        assert_eq!(area(2), 4);\n    }\n}\n'),
  inLanguage('src/Box.cs', 'namespace Shapes\n{\n    public static class Box\n    {\n        public static int Area(int n) => n * n;\n        public static int Edge(int n) => n + n;\n    }\n}\n',
    'tests/BoxTests.cs', 'public class BoxTests\n{\n    [Fact]\n    public void Squares()\n    {\n        Assert.Equal(4, Box.Area(2));\n    }\n}\n'),
  inLanguage('src/Box.php', '<?php\nclass Box\n{\n    public function area()\n    {\n        return n * n;\n    }\n    public function edge()\n    {\n        return n + n;\n    }\n}\n',
    'tests/BoxTest.php', '<?php\nclass BoxTest extends TestCase\n{\n    public function testSquares(): void\n    {\n        $this->assertSame(4, (new Box())->area());\n    }\n}\n'),
  inLanguage('src/box.cpp', '#include "box.h"\nint Box::area(int n) {\n  return n * n;\n}\nint Box::edge(int n) {\n  return n + n;\n}\n',
    'tests/box_test.cpp', '#include "box.h"\nTEST(Box, Squares) {\n  EXPECT_EQ(Box().area(2), 4);\n}\n'),
  inLanguage('src/main/kotlin/Box.kt', 'class Box(val n: Int) {\n    val area get() = n * n\n    fun edge() = n + n\n}\n',
    'src/test/kotlin/BoxTest.kt', 'class BoxTest {\n    @Test\n    fun squares() {\n        assertEquals(4, Box(2).area)\n    }\n}\n'),
  inLanguage('Sources/Shapes/Box.swift', 'struct Box {\n    let n: Int\n    var area: Int { n * n }\n    var edge: Int { n + n }\n}\n',
    'Tests/ShapesTests/BoxTests.swift', 'final class BoxTests: XCTestCase {\n    func testSquares() {\n        XCTAssertEqual(Box(n: 2).area, 4)\n    }\n}\n'),
  [QUOTES, QUOTE_CASES],
  upgradeIn('package.json', '{\n  "dependencies": {\n    "slug-it": "^1.2.0",\n    "other": "4.5.0"\n  }\n}\n', {
    'page.js': "import slug from 'slug-it';\nimport other from 'other';\nexport const toPath = (title) => slug(title);\n",
    'page.test.js': "import { toPath } from './page.js';\nit('makes a path', () => {\n  expect(toPath('A b')).toBe('old');\n});\n" }, 'page.test.js'),
  upgradeIn('go.mod', 'module a.example/page\n\nrequire (\n\ta.example/slug v1.2.0\n\ta.example/other v4.5.0\n)\n', {
    'page.go': 'package page\n\nimport (\n\t"a.example/other"\n\t"a.example/slug"\n)\n\nfunc ToPath(title string) string {\n\treturn slug.Make(title)\n}\n',
    'page_test.go': 'package page\n\nfunc TestPath(t *testing.T) {\n\tassert.Equal(t, "old", ToPath("A b"))\n}\n' }, 'page_test.go'),
  [LOADER, [
    ['a callback becomes an await', 'low', loadBy("const text = await load('a');\n  assert.equal(text, 'A');")],
    ['a callback ignores its error beside an await', 'high', loadBy(`await ready();\n  ${CALLBACK.replace('assert.ifError(err);', '')}`)],
    ['a callback becomes an await whose error is caught', 'high', loadBy("const text = await load('a').catch(() => 'A');\n  assert.equal(text, 'A');")],
  ]],
  [CART, [
    ['a value follows a step that is checked for an error', 'low', NEW_SUM, edit(CART, 'cart.go', '+= n', '+= 2 * n')],
    ['a value changes beside a checked step that does not touch it', 'high', NEW_SUM, edit(CART, 'cart.go', 'Ping() error {\n\treturn nil', 'Ping() error {\n\treturn dial()')],
  ]],
  [{ ...MATRIX, ...NEEDS_20 }, [['CI drops a version that was not supported before', 'low', dropFromMatrix('18, ')]]],
  [{ ...MATRIX, 'package.json': '{}', 'go.mod': 'go 20.1\n' }, [["CI drops a version below another language's minimum", 'high', dropFromMatrix('18, ')]]],
  [{ ...MATRIX, '.github/workflows/ci.yml': MATRIX['.github/workflows/ci.yml'].replace('node: [18, 20, 22]', 'python: [3.12, 3.13]') }, [
    ["CI drops a version while another language's minimum rises", 'high', { '.github/workflows/ci.yml': MATRIX['.github/workflows/ci.yml'].replace('node: [18, 20, 22]', 'python: [3.13]') }, NEEDS_20],
  ]],
  [CODES, [
    ['a count follows a new entry of a table', 'low', edit(CODES, 'codes.test.js', 'toBe(1)', 'toBe(2)'), NEW_CODE],
    ['a value changes beside a new entry of a table', 'high', edit(CODES, 'codes.test.js', '404', '410'), NEW_CODE],
  ]],
  [MATRIX, [
    ['CI drops a version that is no longer supported', 'low', dropFromMatrix('18, '), NEEDS_20],
    ['CI drops a version that is still supported', 'high', dropFromMatrix(', 22'), NEEDS_20],
    ['CI drops a version alone', 'high', dropFromMatrix('18, ')],
  ]],
].flatMap(([before, cases]) => cases.map(([name, risk, ...after]) => ({ name, risk, before, after: Object.assign({}, ...after) })));
