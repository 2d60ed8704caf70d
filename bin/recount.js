#!/usr/bin/env node
// Starts the bundled CLI, with the compiled code that scripts/code-cache.js saved when it was built.
const { readFileSync } = require('node:fs');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');
const { isSupervised, needsSupervisor, supervise } = require('../dist/cli/supervisor.cjs');

function run() {
  // V8 ignores a cache that was made by another version of it, or with other flags, and compiles the script instead.
  const main = require.resolve('../dist/cli/main.js');
  const cachedData = readFileSync(require.resolve(`../dist/cli/${isSupervised() ? 'audit' : 'gate'}.cache`));
  const script = new Script(readFileSync(main, 'ascii'), { filename: 'recount', cachedData });
  script.runInThisContext()(require, pathToFileURL(main).href);
}

if (needsSupervisor(process.argv.slice(2))) void supervise();
else run();
