/** Reads a config file of any format as a flat list of values, each with the keys that lead to it. */
import { javascript } from '../languages/javascript/language.js';
import type { Parse } from '../parser/parser.js';
import { evaluateNumber } from '../syntax/constants.js';
import { getPart, isLiteral, type Node } from '../syntax/node.js';
import { UnreadableConfigError, type ConfigFile } from './config-file.js';

/** `{ a: { b: [1, 2] } }` gives two values, 1 and 2, both with the keys `a` and `b`. */
export interface ConfigValue {
  readonly keys: readonly string[];
  readonly value: string;
}

const MAX_DEPTH = 50;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Flattens parsed JSON, YAML or TOML. */
export function flattenData(data: unknown, keys: readonly string[] = [], depth = 0): ConfigValue[] {
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(data)) return data.flatMap((item) => flattenData(item, keys, depth + 1));
  if (isRecord(data))
    return Object.entries(data).flatMap(([key, item]) => flattenData(item, [...keys, key], depth + 1));
  const isScalar = typeof data === 'string' || typeof data === 'number' || typeof data === 'boolean';
  return isScalar ? [{ keys, value: String(data) }] : [];
}

/** Leaves out dependencies and exports, which are most of a `package.json` and say nothing about tests. */
async function readJson(text: string): Promise<ConfigValue[]> {
  const data = (await import('./jsonc.js')).parseJsonc(text);
  if (!isRecord(data)) return flattenData(data);
  return Object.entries(data).flatMap(([key, item]) =>
    /^(exports|typesVersions)$|ependencies$/.test(key) ? [] : flattenData(item, [key], 1),
  );
}

/** tox can keep a whole INI file in one string of `pyproject.toml`. */
async function readToml(text: string): Promise<ConfigValue[]> {
  const values = flattenData((await import('./toml.js')).parseToml(text));
  return values.flatMap((item) => (item.keys.at(-1) === 'legacy_tox_ini' ? readIni(item.value) : item));
}

/** How many times one constant may refer to another. */
const MAX_CONSTANT_HOPS = 3;

/** Reads the literals in the objects of a config such as `vitest.config.ts`, without running it. */
async function readJavaScript({ path, text }: ConfigFile, parse: Parse): Promise<ConfigValue[]> {
  const parsed = await parse(text, javascript.listGrammars(path).slice(0, 1), javascript.lowering);
  if ('reason' in parsed) throw new UnreadableConfigError(parsed.reason);
  const assignments = parsed.root.parts.filter(({ kind }) => kind === 'bind');
  const constants = new Map(assignments.map((node) => [getPart(node, 0).text, getPart(node, 1)]));

  function visit(node: Node, keys: readonly string[], hops: number): ConfigValue[] {
    const constant =
      node.kind === 'name' && keys.length > 0 && hops < MAX_CONSTANT_HOPS && constants.get(node.text);
    if (constant) return visit(constant, keys, hops + 1);
    if (node.kind === 'pair') return visit(getPart(node, 1), [...keys, getPart(node, 0).text], hops);
    if (!Number.isNaN(evaluateNumber(node))) return [{ keys, value: String(evaluateNumber(node)) }];
    if (isLiteral(node) && node.kind !== 'number') return [{ keys, value: node.text }];
    return node.parts.flatMap((part) => visit(part, keys, hops));
  }
  return visit(parsed.root, [], 0);
}

/** Reads INI as Python does: a line continues a value only if it is indented deeper than that value's key. */
function readIni(text: string): ConfigValue[] {
  const values: ConfigValue[] = [];
  let section: string[] = [];
  let keys: string[] = [];
  let keyIndent = Infinity;
  for (const written of text.split(/\r?\n/)) {
    const line = written.replace(/(^|\s)[#;].*/, '').trim();
    if (line === '') continue;
    const indent = written.search(/\S/);
    let value = line;
    if (indent <= keyIndent) {
      const heading = /^\[(.+)\]$/.exec(line)?.[1];
      if (heading !== undefined) {
        section = heading.split(/[.:]/);
        keyIndent = Infinity;
        continue;
      }
      const separator = line.search(/[=:]|$/);
      keys = [...section, ...line.slice(0, separator).trim().toLowerCase().split('.')];
      keyIndent = indent;
      value = line.slice(separator + 1).trim();
    }
    const items = /^[["']/.test(value)
      ? [...value.matchAll(/"([^"]+)"|'([^']+)'/g)].map((match) => match[1] ?? match[2] ?? '')
      : [value];
    values.push(...items.filter((item) => /\w/.test(item)).map((item) => ({ keys, value: item })));
  }
  return values;
}

/**
 * Reads the XML of Maven and PHPUnit. Maven's key `plugin` is replaced by the plugin's name, so that each plugin's settings are distinct.
 */
function readXml(text: string): ConfigValue[] {
  const values: ConfigValue[] = [];
  const keys: string[] = [];
  const tags = text.replace(/<!--[^]*?-->/g, '').matchAll(/<(\/?)([\w.-]+)[^<>]*?(\/?)>([^<]*)/g);
  for (const [, isClosing, tag = '', isSelfClosing, content = ''] of tags) {
    if (isClosing) keys.pop();
    else if (!isSelfClosing) {
      if (tag === 'artifactId' && keys.at(-1) === 'plugin') keys.splice(-1, 1, content.trim());
      keys.push(tag);
      if (content.trim() && keys.length < MAX_DEPTH) values.push({ keys: [...keys], value: content.trim() });
    }
  }
  return values;
}

/**
 * Reads Gradle, Ruby and Python: lines of the form `name value` or `name = value`, under the blocks that enclose
 * them.
 */
function readStatements(text: string): ConfigValue[] {
  const blocks: string[] = [];
  const withListsOnOneLine = text.replace(/\[[^[\]]*\]/g, (list) =>
    list.replace(/#.*/g, '').replaceAll('\n', ' '),
  );
  return withListsOnOneLine.split('\n').flatMap((written) => {
    const line = written.replace(/(^|\s)(#|\/\/).*/, '').trim();
    if (line.startsWith('}')) blocks.pop();
    if (line.endsWith('{')) blocks.push(line.match(/\w+/g)?.join(' ') ?? '');
    const [, name = '', rest = ''] = /^([\w.]+)(.*)/.exec(line) ?? [];
    const keys = [...blocks.slice(-MAX_DEPTH), ...name.split('.')];
    const literals = [...rest.matchAll(/["']([^"']+)["']|:(\w+)|\b(\d+(?:\.\d+)?|true|false)\b/g)];
    return literals.map(([, string, symbol, plain]) => ({ keys, value: string ?? symbol ?? plain ?? '' }));
  });
}

/** Chooses the format by the file's name. The library for a format is loaded only when such a file has changed. */
export async function readConfigValues(file: ConfigFile, parse: Parse): Promise<ConfigValue[]> {
  const { path, text } = file;
  if (text.trim() === '') return [];
  if (/\.jsonc?$/.test(path)) return readJson(text);
  if (/\.ya?ml$|\.(nyc|c8)rc$/.test(path)) return flattenData((await import('./yaml.js')).parseYaml(text));
  if (/\.xml(\.dist)?$/.test(path)) return readXml(text);
  // `.rspec` holds default options for the command line, as pytest's `addopts` does.
  if (path.endsWith('.rspec')) return [{ keys: ['addopts'], value: text.replaceAll('\n', ' ') }];
  if (path.endsWith('.toml')) return readToml(text);
  if (/\.(ini|cfg|coveragerc)$/.test(path)) return readIni(text);
  return javascript.extensions.test(path) ? readJavaScript(file, parse) : readStatements(text);
}
