/** Lists the functions, classes and constants of a file, in any common language, by the shape of their first lines. */
import { posix } from 'node:path';
import { lazy } from '../../syntax/cache.js';
import { parseStatements, type Statement } from './statements.js';
import { listNames, toShape, type Token } from './tokens.js';

export interface Definition {
  readonly path: string;
  readonly name: string;
  /** The class, module or object that it is a member of. */
  readonly owner: Definition | undefined;
  /** It is undefined for a class or the like, whose members are definitions of their own. */
  readonly statement: Statement | undefined;
  /** It is the same for two versions that are written alike, so they need not be split into tokens. */
  readonly text: string;
  readonly getTokens: () => readonly Token[];
  /** Whether it is used through an object, as a method is. */
  readonly isMember: boolean;
  /** Its members that take effect wherever it is used, such as a constructor or the fields of a record. */
  readonly implicitMembers: Definition[];
  /** For a route or a command: the first word of the string that it is registered under. */
  readonly label: string | undefined;
}

export interface Alias {
  readonly name: string;
  /** For a default export, the module that it is from. */
  readonly module: string | undefined;
}

export interface CodeFile {
  readonly path: string;
  readonly text: string;
  readonly root: Statement;
  readonly definitions: readonly Definition[];
  /** The tokens of each statement that imports something. */
  readonly imports: readonly (readonly Token[])[];
  /** What each name that an import makes up stands for. */
  readonly getAliases: () => ReadonlyMap<string, Alias>;
}

/** Returns the first word of a path or a command, such as `users` for `/users/:id`. */
export const toLabel = (text: string): string | undefined =>
  /^(?:\/api|\/v\d+)*\/?([a-z][\w-]{2,})/.exec(text)?.[1];

const INDEX_FILE = /(^|\/)((index|__init__)\.[^/]*|(mod|lib)\.rs)$/;

export const isIndexFile = (path: string): boolean => INDEX_FILE.test(path);

/** Returns the name by which other files import a file. An index file goes by the name of its folder. */
export function getModuleName(path: string): string {
  return isIndexFile(path) ? posix.basename(posix.dirname(path)) : (posix.basename(path).split('.')[0] ?? '');
}

const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const shape = (source: string): RegExp => new RegExp(source.replaceAll('NAME', NAME), 'u');

const IMPORT =
  /^(import|from|package|using|require(_relative|_once)?|autoload|(pub (\( \w+ \) )?)?use|# include|export (type )?[{*].* from) |^(const|let|var) .*= require \(/;
const INLINE_TESTS = /^(# \[ [^\]]*\] )*?# \[ (cfg \( (all \( )?|\w+ : : )?test\b/;
const RECORD =
  /\b(struct|enum|record|interface)\b|^(export )?(const|let|var) \w+|^(module \. exports|export default)/;
/** Constructors, and the methods that an operator calls. */
const CALLED_WITHOUT_NAME = /^(constructor|initialize|new|init|call|__(?!str|repr|len|hash)\w+)$/;

const CONTAINERS = [
  shape(String.raw`^type (NAME) (?:\[.*\] )?(?:struct|interface) \{$`),
  shape(String.raw`^(?:unsafe )?impl .*\bfor (?:& )?(?:NAME : : )*(NAME)`),
  shape(String.raw`^impl (?:< .*? > )?(NAME)`),
  shape(
    String.raw`^(?:NAME |\( \w+ \) )*?(?:class|struct|enum|interface|trait|module|defmodule|mod|namespace|object|record|extension|protocol) (?:NAME (?:: :|\.) )*(NAME)(?! =)`,
  ),
  shape(String.raw`^(?:export )?(?:const|let|var) (NAME) (?:: [^=]*)?= \{$`),
  shape(String.raw`^(NAME) = (?:Struct|Class|Module|Data) \. (?:new|define) .*\bdo$`),
];
const NAMELESS_CONTAINER = /^((const|var|type) \(|class < < self|extern " \{)$/;
const NAMESPACE = /^(\w+ )?(module|mod|namespace) \w/;
/** The patterns for names give one of these for a line that defines nothing, such as `const [a, b] = pair`. */
const KEYWORD = /^(const|let|var|export|new|if|for|while|switch|try|func|function|async|static|return|type)$/;
const DEFAULT_EXPORT = /^(export default|module \. exports =) /;
const NAMED = [
  shape(String.raw`^func \( [^)]*\) (NAME)`),
  shape(
    String.raw`^(?:NAME |\( \w+ \) )*?(?:defp?|fn|func|function|fun|macro_rules !) (?:\* |< .*? > )?(?:NAME \. )*(NAME)`,
  ),
  shape(String.raw`^(?:NAME |\( \w+ \) )*?(?:const|let|var|val|type|static) (NAME) (?:[:=<]|get \()`),
  shape(String.raw`^(?:attr_\w+|alias|alias_method|define_method) (?:\( )?: (NAME)`),
  shape(
    String.raw`^(?!(?:if|for|while|try|with|return|raise|throw|await)\b)[^(="]*?(NAME) (?:< [^(=]*> |[?!] )?(?:[(={;,]|:(?! :))`,
  ),
];

function matchName(patterns: readonly RegExp[], text: string): string | undefined {
  for (const pattern of patterns) {
    const name = pattern.exec(text)?.[1];
    if (name) return name;
  }
  return undefined;
}

/** Only the start of a line says what it defines, and the patterns would be slow on a very long one. */
const getHeadShape = (statement: Statement): string => statement.getShape(60);

function listAliases(imports: CodeFile['imports']): Map<string, Alias> {
  return new Map(
    imports.flatMap((tokens) => {
      const text = toShape(tokens);
      const source = tokens.findLast(({ kind }) => kind === 'string')?.text ?? '';
      const module = /\w/.test(source) ? getModuleName(source) : undefined;
      const [, imported, required] =
        /^(?:import (\w+) (?:,|from)|(?:const|let|var) (\w+) =)/.exec(text) ?? [];
      const renamed = Array.from(text.matchAll(/(\w+) (?:as|:) (\w+)/g), ([, name, alias]) => [alias, name]);
      return [...renamed, [imported ?? required, 'default']].flatMap(([alias, name]): [string, Alias][] =>
        alias && name ? [[alias, { name, module: name === 'default' ? module : undefined }]] : [],
      );
    }),
  );
}

function isImport(head: string, statement: Statement): boolean {
  const isList =
    /^(export|const) \{/.test(head) &&
    /\} (from|= require \() "/.test(toShape(statement.getTokens(400), 400));
  return isList || IMPORT.test(`${head} `);
}

/** A statement that defines nothing, such as `app.use(cors())`, is named for what it acts on. */
function findName(path: string, statement: Statement, head: string, isAtTop: boolean): string | undefined {
  const isGoField = path.endsWith('.go') && !/^(func|var|const|type) /.test(head);
  const isCall =
    isAtTop && /^(await )?[\w$]+( \. [\w$]+)* \(/.test(head) && !/^func |^\w+ \( \) \{$/.test(head);
  if (isGoField || isCall)
    return listNames(statement.head).find((name) => !/^(await|Object|assign|definePropert\w+)$/.test(name));
  if (DEFAULT_EXPORT.test(head) && !/function \w/.test(head)) return 'default';
  // Go writes a type after the name, where other languages have it before.
  const goName = path.endsWith('.go') ? /^(?:var|const|type) (\w+)/.exec(head)?.[1] : undefined;
  return goName ?? matchName(NAMED, head);
}

/** Only a decorator, a call at the top of a file and a command's `Use` field register something under a string. */
function findLabel(statement: Statement, head: string): string | undefined {
  if (!statement.text.startsWith('@') && !/^(var |[\w$]+ \. )/.test(head)) return undefined;
  const start = statement.getTokens(16).slice(0, 16);
  const registers = /^(@ [\w. ]+\( "|[\w$]+( \. [\w$]+)+ \( "|var .* Use : ")/.test(toShape(start));
  return registers ? toLabel(start.find(({ kind }) => kind === 'string')?.text ?? '') : undefined;
}

/** Tests that are written inside a source file, as in Rust, are left out of its definitions. */
export function parseCodeFile(path: string, text: string): CodeFile {
  const root = parseStatements(path, text);
  const [definitions, imports]: [Definition[], (readonly Token[])[]] = [[], []];

  function addDefinition(
    statement: Statement,
    head: string,
    owner: Definition | undefined,
    isInRecord: boolean,
  ): void {
    const isDefault = DEFAULT_EXPORT.test(head);
    const opened =
      matchName(CONTAINERS, head.replace(DEFAULT_EXPORT, '')) ??
      (isDefault && /[=t] \{$/.test(head) ? 'default' : undefined);
    const container = opened && statement.children.length > 0 ? opened : undefined;
    const name = container ?? findName(path, statement, head, !owner);
    const definition: Definition = {
      path,
      name: name === undefined || (KEYWORD.test(name) && !owner) ? '' : name,
      owner,
      statement: container ? undefined : statement,
      text: text.slice(statement.start, container ? statement.children[0]?.start : statement.end),
      getTokens: () => (container ? statement.getOpeningTokens() : statement.getTokens()),
      isMember: owner !== undefined || head.startsWith('func ('),
      implicitMembers: [],
      label: findLabel(statement, head),
    };
    // A namespace is opened in many files, and naming it runs none of them.
    if (!NAMESPACE.test(head)) definitions.push(definition);
    if (isDefault && name !== 'default') definitions.push({ ...definition, name: 'default' });
    const isField =
      isInRecord &&
      (/^\w+ : (?!async|function|\()/.test(head) || !/\(|\bdef |\{ ./.test(head)) &&
      !/= >|\b(static|const) /.test(head);
    if (!name || name === owner?.name || CALLED_WITHOUT_NAME.test(name) || isField)
      owner?.implicitMembers.push(definition);
    if (container)
      addMembers(statement, definition, RECORD.test(head) || statement.text.startsWith('@dataclass'));
  }

  function addMembers({ children }: Statement, owner: Definition | undefined, isRecord: boolean): void {
    for (const statement of children) {
      if (statement.text.startsWith('#') && INLINE_TESTS.test(toShape(statement.getTokens(30), 30))) continue;
      const head = getHeadShape(statement);
      if (isImport(head, statement)) imports.push(statement.getTokens());
      else if (NAMELESS_CONTAINER.test(head)) addMembers(statement, owner, false);
      else addDefinition(statement, head, owner, isRecord);
    }
  }

  addMembers(root, undefined, false);
  return { path, text, root, definitions, imports, getAliases: lazy(() => listAliases(imports)) };
}
