/**
 * Declares the gate files as a kind of evidence. These are the files of the snapshot that decide what a gate does,
 * such as workflows and policies. Each is listed with its code owners.
 */
import { listFiles, readBlobs } from '../../git/files.js';
import type { Repository } from '../../git/repository.js';
import type { Commit } from '../../model/git/commit.js';
import type { GateFiles, GateFilesRead } from '../../model/controls/controls.js';
import { OWNER_PLACEHOLDER } from '../../model/runs/gate-paths.js';
import { commaList } from '../../options/fields.js';
import { defineEvidence, readUnlessMissing } from '../sources.js';

/** The places where GitHub looks for the file. It uses the first that exists. */
export const CODEOWNERS_PATHS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

/** GitHub ignores a CODEOWNERS file that is larger than this. */
const MAX_CODEOWNERS_BYTES = 3 * 1024 ** 2;

const GATE_FILE =
  /^(?:\.github\/workflows\/[^/]+\.ya?ml|\.github\/actions\/.+|\.gitlab-ci\.yml|\.recount\/.+|\.?recount\.(?:ya?ml|json)|(?:.*[/.])?contract\.json)$/s;

/**
 * Other things are called contracts too, so a file in `contracts/` counts only if it has a field of recount's
 * contracts.
 */
const MAYBE_CONTRACT = /^contracts\/[^/]+\.json$/;
const CONTRACT_FIELD = '"write_scope"';

const LOCAL_HOOK =
  /^(?:\.husky\/[a-z][a-z-]*|\.githooks\/[^/]+|\.claude\/hooks\/.+|\.pre-commit-config\.ya?ml|\.?lefthook\.(?:ya?ml|toml|json))$/s;

/** Lists the gate files of a commit with their owners. `patterns` name more of them. */
export async function readGateFiles(
  repository: Repository,
  tip: Commit,
  patterns: readonly string[],
): Promise<GateFiles> {
  const extraMatchers =
    patterns.length > 0 ? patterns.map((await import('./codeowners.js')).createPathMatcher) : [];
  const isGateFile = (path: string): boolean =>
    GATE_FILE.test(path) || extraMatchers.some((matches) => matches(path));
  const files = await listFiles(repository, tip, {
    file: (path) =>
      CODEOWNERS_PATHS.includes(path) ||
      isGateFile(path) ||
      LOCAL_HOOK.test(path) ||
      MAYBE_CONTRACT.test(path),
  });
  const codeowners = CODEOWNERS_PATHS.find((path) => files.has(path)) ?? null;
  const [bytes] = (await readBlobs(repository, [files.get(codeowners ?? '')])).values();
  const isLoaded = bytes && bytes.length <= MAX_CODEOWNERS_BYTES;
  const rules = isLoaded ? (await import('./codeowners.js')).parseCodeowners(bytes.toString()) : undefined;
  const paths = [...files.keys()];
  const possibleContracts = paths.filter((path) => MAYBE_CONTRACT.test(path) && !isGateFile(path));
  const texts = await readBlobs(
    repository,
    possibleContracts.map((path) => files.get(path)),
  );
  const isContract = (path: string): boolean =>
    Boolean(texts.get(files.get(path)?.id ?? '')?.includes(CONTRACT_FIELD));
  return {
    codeowners,
    files: paths
      .filter((path) => path === codeowners || isGateFile(path) || isContract(path))
      .map((path) => ({
        path,
        owners: rules?.findOwners(path).filter((owner) => owner !== OWNER_PLACEHOLDER) ?? [],
      })),
    localHooks: paths.filter((path) => LOCAL_HOOK.test(path)),
    invalidLines: rules?.invalidLines ?? [],
  };
}

export const gateFileEvidence = defineEvidence({
  description: 'a repository',
  files: {},
  options: {
    gate_files: commaList
      .optional()
      .describe('More files that should have a code owner, as CODEOWNERS patterns'),
  },
  async read(sources): Promise<GateFilesRead | undefined> {
    const { git, settings, isUsed } = sources;
    if (!git || !isUsed) return undefined;
    const tip = git.history.commits.get(git.history.tip ?? '');
    if (!tip) return { codeowners: null, files: [], localHooks: [], invalidLines: [] };
    const { gate_files: patterns = [] } = settings;
    return readUnlessMissing(sources, () => readGateFiles(git.repository, tip, patterns));
  },
});
