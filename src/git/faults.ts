import { invalid, refused, type RecountError } from '../model/errors.js';

export function notARepository(dir: string): RecountError {
  return invalid({
    code: 'not-a-repository',
    message: 'This is not a git repository, nor a folder inside one.',
    remedy: 'Name a folder made by `git clone`. A downloaded archive has no history.',
    place: { path: dir },
  });
}

export function corruptObject(id: string, reason: string): RecountError {
  return refused({
    code: 'corrupt-object',
    message: `Object ${id} is corrupt: ${reason}.`,
    remedy: 'Clone the repository again. `git fsck --full` lists the damage in this copy.',
  });
}

export function missingObject(id: string, what: string): RecountError {
  return refused({
    code: 'missing-object',
    message: `The repository lacks ${what} (${id}), and recount never fetches.`,
    remedy: 'Clone it again without `--filter`. In actions/checkout, drop `filter` and `sparse-checkout`.',
  });
}

export function gitNotFound(): RecountError {
  return invalid({
    code: 'git-not-found',
    message: 'git is not on the path.',
    remedy:
      'Install git. Without it, `--engine isomorphic` reads commits, but not the index or the working tree.',
  });
}
