/** A baseline: prints how many commits isomorphic-git's own `log` finds in a git folder. */
import fs from 'node:fs';
import git from 'isomorphic-git';

console.log((await git.log({ fs, gitdir: process.argv[2], ref: process.argv[3], cache: {} })).length);
