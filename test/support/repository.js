import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratch, writeFiles } from './scratch.js';

export const ENGINES = ['git', 'isomorphic'];

const AUTHOR = 'author-a <author-a@example.test>';
const FIRST_DATE = Date.parse('2026-01-01T00:00:00Z');
const HOUR = 3_600_000;

/** Runs git in `dir`, apart from the host's settings, and returns its output without the last newline. */
export function runGit(dir, args, { input, env } = {}) {
  const settings = [
    'init.defaultBranch=main',
    'protocol.file.allow=always',
    'gc.auto=0',
    'maintenance.auto=false',
  ];
  return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: dir,
    input,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 2 ** 30,
    env: {
      PATH: process.env.PATH,
      LC_ALL: 'C',
      TZ: 'UTC',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: '/dev/null',
      ...identity('AUTHOR', AUTHOR, FIRST_DATE),
      ...identity('COMMITTER', AUTHOR, FIRST_DATE),
      ...env,
    },
  }).replace(/\n$/, '');
}

/** `date` is ISO 8601 text with a zone, or milliseconds. */
function gitDate(date) {
  const offset = /[+-]\d\d:\d\d$/.exec(String(date))?.[0].replace(':', '') ?? '+0000';
  return `${Math.floor(new Date(date).getTime() / 1000)} ${offset}`;
}

function identity(role, person, date) {
  const [, name, email = `${name}@example.test`] = /^(.*?)(?: <(.*)>)?$/.exec(person);
  return {
    [`GIT_${role}_NAME`]: name,
    [`GIT_${role}_EMAIL`]: email,
    [`GIT_${role}_DATE`]: `@${gitDate(date)}`,
  };
}

/**
 * The helpers for a repository that exists. `author` and `committer` are `Name <address>` or a login.
 * Without a `date`, commits are an hour apart from the start of 2026.
 */
export function repositoryAt(dir) {
  let made = 0;
  const git = (...args) => runGit(dir, args);
  const record = (args, options) => {
    const { message = `Change ${made}`, author = AUTHOR, committer = author } = options;
    const { date = FIRST_DATE + made * HOUR, committerDate = date } = options;
    made++;
    const env = { ...identity('AUTHOR', author, date), ...identity('COMMITTER', committer, committerDate) };
    runGit(dir, [...args, '--quiet', '-m', message], { env });
    return git('rev-parse', 'HEAD');
  };
  /** Changes the working tree only. Null deletes. */
  const write = (files) => {
    for (const [path, content] of Object.entries(files)) {
      if (content === null) rmSync(join(dir, path), { recursive: true });
      else writeFiles(dir, { [path]: content });
    }
  };
  return {
    dir,
    git,
    write,
    /** Writes `files`, commits the whole working tree, and returns the commit's id. */
    commit({ files = {}, ...options } = {}) {
      write(files);
      git('add', '--all');
      return record(['commit', '--allow-empty', '--allow-empty-message'], options);
    },
    /** Always makes a merge commit, and returns its id. */
    merge: (branch, options = {}) => record(['merge', '--no-ff', branch], options),
    /** Stores any bytes as an object, valid or not, and returns its id. */
    writeObject: (type, input) =>
      runGit(dir, ['hash-object', '-w', '--literally', '-t', type, '--stdin'], { input }),
    /** Clones over `file://`, so that `--depth` and `--filter` take effect. */
    clone(...flags) {
      const target = scratch();
      git(
        'clone',
        '--quiet',
        '--upload-pack=git -c uploadpack.allowFilter=true upload-pack',
        ...flags,
        `file://${dir}`,
        target,
      );
      return repositoryAt(target);
    },
  };
}

/** An empty repository on the branch `main`. `flags` go to `git init`. */
export function newRepository(...flags) {
  const repo = repositoryAt(scratch());
  repo.git('init', '--quiet', '--template=', ...flags);
  return repo;
}

/**
 * Builds many commits in one git process. Each takes the options of `commit`, and `parents`: indexes of
 * earlier commits, by default the one before. `main` ends at the last; nothing is checked out.
 * Returns the repository with `ids`, in the same order.
 */
export function importHistory(commits, repo = newRepository()) {
  const data = (content) => [`data ${Buffer.byteLength(content)}\n`, content, '\n'];
  const quoted = (path) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const person = (who, date) =>
    `${who.includes('<') ? who : `${who} <${who}@example.test>`} ${gitDate(date)}`;
  const stream = commits.flatMap((commit, index) => {
    const { parents = index > 0 ? [index - 1] : [], files = {}, message = `Change ${index}\n` } = commit;
    const {
      author = AUTHOR,
      committer = author,
      date = FIRST_DATE + index * HOUR,
      committerDate = date,
    } = commit;
    return [
      `reset refs/heads/main\ncommit refs/heads/main\nmark :${index + 1}\n`,
      `author ${person(author, date)}\ncommitter ${person(committer, committerDate)}\n`,
      ...data(message),
      ...parents.map((parent, nth) => `${nth === 0 ? 'from' : 'merge'} :${parent + 1}\n`),
      ...Object.entries(files).flatMap(([path, content]) =>
        content === null ? [`D ${quoted(path)}\n`] : [`M 100644 inline ${quoted(path)}\n`, ...data(content)],
      ),
      `\nget-mark :${index + 1}\n`,
    ];
  });
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  return { ...repo, ids: runGit(repo.dir, ['fast-import', '--quiet', '--force'], { input }).split('\n') };
}
