// Runs before `npm start`, `npm test` and `npm run bench`, so that each works on a fresh clone.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// Installing also builds. Both print to stderr, so that stdout holds only the command's result.
const command = existsSync('node_modules/esbuild')
  ? 'node scripts/build.js'
  : 'npm ci --include=dev --no-audit --no-fund';
execSync(command, { stdio: ['ignore', process.stderr, 'inherit'] });
