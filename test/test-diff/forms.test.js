// The less common forms that frameworks document, and idioms met in public repositories.
import { describe } from 'vitest';
import { testEdits } from './change.js';

describe('supertest', () => {
  const original = `const { Buffer } = require('buffer');
it('serves', (done) => {
  request(app).get('/a').expect('Content-Type', /json/).expect((res) => { assert.equal(res.body.id, 7); })
    .expect(200, Buffer.from('ok'), done);
});
it('stays quiet', () => { server.on('close', () => { assert.fail('closed'); }); assert.throws(boot, 'no port'); expect(boot).toThrow('no host'); });
`;
  testEdits('test/serve.js', original, {
    'expectation-changed': [
      ['a status', '200', '404'],
      ['a header', '/json/', '/html/'],
      ['in a callback', 'id, 7', 'id, 8'],
    ],
    'assertion-removed': [
      ['a link', ".expect('Content-Type', /json/)", ''],
      ['from a callback', 'assert.equal(res.body.id, 7);', ''],
      ['a callback that must not run', "assert.fail('closed');", ''],
    ],
    nothing: [
      ['to async', '(done)', 'async ()', 'request', 'await request', ', done', ''],
      ['another module', "'buffer'", "'node:buffer'"],
      ['a status by its name', '200', 'StatusCodes.OK'],
      ['a message as a pattern', "'no host'", '/no host/'],
    ],
  });
});

describe('jest mocks and promises', () => {
  const original = `describe.each([['a', 1], ['b', 2]])('store %s', (key, size) => {
  test('saves', async () => {
    expect.assertions(4);
    expect(save).toHaveBeenCalledWith(key, { force: true });
    expect(save).toHaveBeenCalledTimes(3);
    await expect(load(key)).resolves.toEqual({ size, tags: ['x', 'y'] });
    await expect(load('')).rejects.toThrow(MissingKey);
    expect(render(key)).toMatchSnapshot();
    expect(list()).toEqual([]);
    expect(reply.status).toBe('ok');
    expect(isOpen()).toBe(true);
    expect(log).toBeCalledWith(new Error('full'));
    expect(meta()).toHaveProperty('owner', 'u1');
    await waitFor(() => expect(state()).toBe('idle'));
  });
});
`;
  testEdits('store.spec.js', original, {
    'test-deleted': [["a suite's row", ", ['b', 2]", '']],
    'skip-added': [
      ['concurrent', 'test(', 'test.concurrent.skip('],
      ['failing', 'test(', 'test.failing('],
    ],
    'focus-added': [["a suite's table", 'describe.each', 'describe.only.each']],
    'assertion-removed': [
      ['a snapshot', /expect\(render.*/, ''],
      ['in a callback', /await waitFor.*/, ''],
      ['behind a constant', /expect\(render.*/, 'false && expect(render(key)).toMatchSnapshot();'],
      ['a rejection swallowed', 'MissingKey);', 'MissingKey).catch(() => {});'],
    ],
    'expectation-changed': [
      ['a count', 'Times(3)', 'Times(2)'],
      ['an error as a value', "'full'", "'empty'"],
      ['an argument', 'force: true', 'force: false'],
      ['a property', "'u1'", "'u2'"],
      ['an error', 'MissingKey', 'TypeError'],
    ],
    'assertion-loosened': [
      ['any call', 'toHaveBeenCalledTimes(3)', 'toHaveBeenCalled()'],
      ['anything', '{ force: true }', 'expect.anything()'],
      ['objectContaining', "{ size, tags: ['x', 'y'] }", 'expect.objectContaining({ size })'],
      ['any value', ", 'u1'", ''],
      ['any rejection', '(MissingKey)', '()'],
    ],
    nothing: [
      [
        'a field as part of its object',
        "(reply.status).toBe('ok')",
        "(reply).toMatchObject({ status: 'ok' })",
      ],
      [
        'a truth in a variable',
        'expect(isOpen()).toBe(true)',
        'const yes = true; expect(isOpen()).toBe(yes)',
      ],
      ['a length of none', 'toEqual([])', 'toHaveLength(0)'],
      ['an alias', 'toHaveBeenCalledWith', 'toBeCalledWith', 'toThrow', 'toThrowError'],
      ['awaited inside', 'await expect(load(key)).resolves', 'expect(await load(key))'],
      ['it', 'test(', 'it('],
    ],
  });
});

describe('pytest tables', () => {
  const original = `def test_empty():
    assert '[""]' in describe("")

@pytest.mark.parametrize("word,size", [("a", 1), ("bb", 2)])
def test_size(word, size):
    assert size_of(word) == size

def test_output():
    result = run("a")
    check_output(result, "done")
    assert result.ok
    for name, code in [("x", 3), ("y", 4)]:
        assert code_of(name) == code
`;
  testEdits('test_words.py', original, {
    'test-deleted': [['a row of a loop', ', ("y", 4)', '']],
    'expectation-changed': [
      [
        'while it is put into a table',
        /def test_empty.*\n.*/,
        `@pytest.mark.parametrize("text,shown", [("", "[]"), ("a", "[a]")])\ndef test_empty(text, shown):\n    assert shown in describe(text)`,
      ],
      ['given to a helper out of sight', '"done"', '"failed"'],
    ],
    'assertion-removed': [['made a tuple', 'assert result.ok', 'assert (result.ok, "not ok")']],
    nothing: [
      [
        'put into a table',
        /def test_empty.*\n.*/,
        `@pytest.mark.parametrize("text,shown", [("", '[""]'), ("a", "[a]")])\ndef test_empty(text, shown):\n    assert shown in describe(text)`,
      ],
      ['columns swapped', '"word,size", [("a", 1), ("bb", 2)]', '"size,word", [(1, "a"), (2, "bb")]'],
      [
        'a column put first',
        '"word,size", [("a", 1), ("bb", 2)]',
        '"mode,word,size", [(0, "a", 1), (0, "bb", 2)]',
      ],
      ['rows given ids', '("a", 1)', 'pytest.param("a", 1, id="one")'],
      [
        'taken out of a table',
        /@pytest.*\n.*\n.*/,
        'def test_size():\n    assert size_of("a") == 1\n    assert size_of("bb") == 2',
      ],
      ['a docstring', 'def test_output():', 'def test_output() -> None:\n    """Runs."""'],
    ],
  });
});

describe('Go tables and comparisons', () => {
  const original = `package words

func TestSize(t *testing.T) {
	for _, c := range []struct{ in string; n int; fails bool }{{"a", 1, false}, {"bb", 2, false}} {
		if Size(c.in) != c.n { t.Error("size") }
	}
	for name, c := range map[string]sample{"one": {in: "x", out: 5}, "two": {in: "y", out: 6}} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.out, Code(c.in)) })
	}
	for _, c := range []sample{{"p", 7}, {"q", 8}} {
		assert.Equal(t, c.out, Rank(c.in))
	}
}

func TestSplit(t *testing.T) {
	want := []string{"a", "b"}
	if diff := cmp.Diff(want, Split("a b")); diff != "" { t.Errorf("%s", diff) }
	assert.Equal(t, "", Join(nil))
	out, errs := Streams()
	assert.Equal(t, "-", out)
	assert.Equal(t, "-", errs)
	_, err := start(t)
	assert.NoError(t, err)
	assert.Equal(t, 404, Status("x"))
	assert.True(t, errors.Is(Check(""), ErrEmpty))
	if err := Check("z"); err == nil || err.Error() != "bad word" { t.Fatal(err) }
}

func start(t *testing.T) (int, error) { return Start() }

var _ = Describe("words", func() {
	It("counts", func() { Expect(Count("a b c")).To(Equal(3)) })
})
`;
  testEdits('words_test.go', original, {
    'test-deleted': [
      ['an entry of a map', ', "two": {in: "y", out: 6}', ''],
      ['Ginkgo', /It\(.*/, ''],
    ],
    'skip-added': [['Ginkgo', 'It(', 'XIt(']],
    'focus-added': [['Ginkgo', 'Describe', 'FDescribe']],
    'assertion-loosened': [
      ['a term more', 'err.Error() != "bad word"', 'err.Error() != "bad word" && err.Error() != "odd"'],
    ],
    'assertion-removed': [
      ['an error of a helper', 'assert.NoError(t, err)', ''],
      ['a return before the failure', '{ t.Fatal(err) }', '{ return; t.Fatal(err) }'],
    ],
    'expectation-changed': [
      ['a cell by position', '"bb", 2', '"bb", 3'],
      ['a cell of a map', 'out: 6', 'out: 9'],
      ['a cell of a type out of sight', '"q", 8', '"q", 9'],
      ['cmp.Diff', '"b"}', '"c"}'],
      ['a status of another name', '404', 'http.StatusOK'],
      ['one of two results', '"-", out', '"+", out'],
      ['one term', 'bad word', 'worse word'],
      ['Gomega', 'Equal(3)', 'Equal(4)'],
    ],
    nothing: [
      ['Empty', 'Equal(t, "", ', 'Empty(t, '],
      ['a status by its name', '404', 'http.StatusNotFound'],
      ['a conversion', '404', 'int32(404)'],
      ['ErrorIs', 'True(t, errors.Is(Check(""), ErrEmpty))', 'ErrorIs(t, Check(""), ErrEmpty)'],
      ['fields named', '{"bb", 2, false}', '{in: "bb", n: 2, fails: false}'],
      ['fields named, of a type out of sight', '{"p", 7}, {"q", 8}', '{in: "p", out: 7}, {in: "q", out: 8}'],
      ['DeepEqual', /diff := cmp.*""/, '!reflect.DeepEqual(Split("a b"), want)', ', diff)', ', want)'],
      ['run in parallel', 'want :=', 't.Parallel()\n\twant :='],
    ],
  });
});

describe('Rust macros', () => {
  const original = `macro_rules! size {
    ($name:ident, $word:expr, $n:expr) => { #[test] fn $name() { assert_eq!(size_of($word), $n); } };
}
size!(short, "a", 1);
size!(long, "bb", 2);

#[test]
fn renders() -> Result<()> {
    let page = str![[r#"<b>"#]];
    assert_data_eq!(render("b")?, page);
    insta::assert_snapshot!(title(), @"Home");
    assert!(parse("").is_err());
    assert_eq!(parse("1"), Ok(1));
    Ok(())
}
`;
  testEdits('tests/words.rs', original, {
    'test-deleted': [['a call of a macro that writes a test', /size!\(long.*/, '']],
    'assertion-removed': [
      ['a panic caught', /assert!\(parse.*/, 'let _ = std::panic::catch_unwind(|| { $& });'],
    ],
    'expectation-changed': [
      ['its last value', '"bb", 2', '"bb", 3'],
      ['snapbox', '<b>', '<i>'],
      ['insta', 'Home', 'Start'],
      ['the opposite', 'is_err', 'is_ok'],
    ],
    'assertion-loosened': [['to is_ok', 'assert_eq!(parse("1"), Ok(1))', 'assert!(parse("1").is_ok())']],
    nothing: [['a name', 'long', 'two_letters']],
  });
});

describe('Truth and Mockito', () => {
  const original = `class WordsTest {
  @Test void splits() {
    assertSame(ROOT, tree.parent());
    assertEquals(Boolean.TRUE, tree.isLeaf());
    assertWithMessage("the parts").that(split("a b")).isEqualTo(Arrays.<String>asList("a", "b"));
    assertAll(() -> assertEquals(3, count("abc")), () -> assertNull(find("z")));
    verify(store, times(2)).save("a");
    try { parse(""); fail("no error"); } catch (ParseException expected) {}
  }
}
`;
  testEdits('src/test/java/WordsTest.java', original, {
    'assertion-removed': [
      ['one of assertAll', ', () -> assertNull(find("z"))', ''],
      ['the failure after a call that should throw', 'fail("no error");', ''],
    ],
    'expectation-changed': [
      ['after a message', '"b"))', '"c"))'],
      ['a count of calls', 'times(2)', 'times(1)'],
      ['the opposite', 'assertNull', 'assertNotNull'],
    ],
    nothing: [
      ['to Truth', 'assertSame(ROOT, tree.parent())', 'assertThat(tree.parent()).isSameInstanceAs(ROOT)'],
      ['a message', 'the parts', 'parts'],
      [
        'a helper that throws',
        'assertSame(ROOT, tree.parent());',
        'assertRoot(tree.parent());',
        '@Test',
        'void assertRoot(Node n) { if (n != ROOT) throw new AssertionError(); } @Test',
      ],
      ['simpler spellings', 'Boolean.TRUE', 'true', '<String>', ''],
      ['to assertThrows', /try.*/, 'assertThrows(ParseException.class, () -> parse(""));'],
    ],
  });
});

describe('RSpec doubles and blocks', () => {
  const original = `describe Words do
  it 'saves' do
    expect(store).to receive(:save).with('a').once
    expect { add('a') }.to change { count }.by(1)
    expect(response).to have_http_status(200)
    expect(find('a')).to have_attributes(size: 1, tag: 'x')
    expect(list.empty?).to eq(true)
    expect(rows).to eq([a: 1])
  end
  it { is_expected.to eq(Small) }
end
`;
  testEdits('spec/words_spec.rb', original, {
    'assertion-removed': [['made a stub', 'expect(store)', 'allow(store)']],
    'expectation-changed': [
      ['an argument', "with('a')", "with('b')"],
      ['a step', 'by(1)', 'by(2)'],
      ['a one-liner', 'Small', 'Sizes::Large'],
      ['a status', '200', '201'],
    ],
    'assertion-loosened': [
      ['any argument', ".with('a')", ''],
      ['fewer attributes', ", tag: 'x'", ''],
    ],
    nothing: [
      ['a predicate', 'expect(list.empty?).to eq(true)', 'expect(list).to be_empty'],
      ['a status by its name', '200', ':ok'],
      ['RSpec.describe', 'describe', 'RSpec.describe'],
      ['hash rockets', 'size: 1', ':size => 1'],
      ['braces in an array', '[a: 1]', '[{ a: 1 }]'],
    ],
  });
});
