/**
 * The first stage of an audit: reads every kind of evidence, and notes the files and commits that the report must
 * pin.
 */
import type { OnProgress } from '../base/progress.js';
import { formatCount } from '../base/readable.js';
import { createBoundary, parseWindow } from '../cutoff/boundary.js';
import { createWindowTest, rewindHistory, type ReadHistory } from '../cutoff/history.js';
import { watchClone, type CloneState } from '../git/clone-state.js';
import { getDefaultRepository } from '../git/core/location.js';
import { withRepository, type Repository } from '../git/repository.js';
import { openInputs, type Inputs } from '../inputs/files/inputs.js';
import type { GitSource } from '../inputs/sources.js';
import { createCommitPacker, type ShortenMessage } from '../model/git/packed-commit.js';
import type { Input, Remark } from '../model/results/report.js';
import { listNamedFields } from '../model/selection/where.js';
import { EVIDENCE, EVIDENCE_KINDS, type EvidenceName } from './kinds.js';
import { planEarlierSnapshots, planPeriodEnds } from './period-ends.js';
import { FILE_OPTIONS, needsRepository, type AuditSettings } from './settings.js';
import type { Records } from './snapshot.js';

/** The records that were read, with the files that they came from and any remarks about those files. */
export interface Evidence {
  readonly records: Records;
  readonly inputs: readonly Input[];
  readonly remarks: readonly Remark[];
  /** Returns the SHA-256 by which a config can pin one of the files or folders. */
  readonly pinOf?: Inputs['computePin'];
  /** What the clone had or lacked beyond the history of the snapshot. The report records it for `verify`. */
  readonly clone?: CloneState | undefined;
  /** The options that named a ref, each with the commit id that it led to. */
  readonly pinnedOptions?: Readonly<Record<string, string | undefined>>;
  /** Sentences about evidence that the clone has, and that the audit was not asked to read. */
  readonly suggestions?: readonly string[];
  /** The inputs as they stood when only the pull requests had been read. */
  readonly exportInputs?: Inputs;
}

/** What the analyzers will use. */
export interface Needs {
  /** A file that an option names is read and pinned even if its kind is not among these. */
  readonly kinds: ReadonlySet<EvidenceName>;
  /** Returns the part of a commit's message that they can use. Without it, every message is kept whole. */
  readonly shortenMessage?: ShortenMessage | undefined;
}

/** What `verify` knows about the original audit, so that it can run it again in the same way. */
export interface Replay {
  /** The state of the original clone. It is undefined if the report is too old to record it. */
  readonly clone: CloneState | undefined;
  /**
   * Whether the snapshot was the tip of its branch at the cutoff. If so, a window that starts after that commit has
   * no commits. If not, its commits are unknown.
   */
  readonly isBranchTip: boolean;
}

/** What a caller already knows, or needs beyond the audit's own options. */
export interface ReadingChoices {
  readonly replay?: Replay | undefined;
  /** The fields that claims select by, beyond those that the audit's `where` and `by` name. */
  readonly claimFields?: readonly string[] | undefined;
  /** The inputs to go on from, if the report must list the files that `prs` came from. */
  readonly exportInputs?: Inputs | undefined;
  /** These three take the place of reading the history, the pull requests and any other kind of evidence. */
  readonly findHistory?: ((repository: Repository) => Promise<ReadHistory>) | undefined;
  readonly prs?: Records['prs'];
  readonly pickReusable?: ((git: GitSource | undefined) => Records) | undefined;
}

/**
 * Returns the pull requests, if they also serve another window. Only the reader can tell whether one with a placeholder
 * for its creation time is in a window.
 */
export function findReusableExport({ prs }: Records): Records['prs'] {
  return prs?.all.some(({ undatedCreation }) => undatedCreation === 'placeholder') ? undefined : prs;
}

/**
 * Returns the repository that the user named. Without one, the current repository is audited, unless the user named
 * evidence files and gave no option that needs git.
 */
function chooseRepository(settings: AuditSettings): string | undefined {
  const hasFiles = FILE_OPTIONS.some((option) => settings[option] !== undefined);
  return settings.repo ?? (!hasFiles || needsRepository(settings) ? getDefaultRepository() : undefined);
}

interface HistoryReading extends Pick<Needs, 'shortenMessage'>, Pick<ReadingChoices, 'replay'> {
  readonly onProgress: OnProgress | undefined;
}

export async function readHistory(
  repository: Repository,
  { snapshot, ref = 'HEAD', from }: Pick<AuditSettings, 'snapshot' | 'ref' | 'from'>,
  { shortenMessage, onProgress, replay }: HistoryReading,
): Promise<ReadHistory> {
  const tip = await repository.resolve(snapshot ?? ref);
  const start = from === undefined ? undefined : await repository.resolve(from);
  const showCount = (count: number): void => onProgress?.(`Read ${formatCount(count, 'commit')}`);
  const history = await repository.history(tip, showCount, createCommitPacker(shortenMessage));
  const isPinned = snapshot !== undefined;
  return {
    ...history,
    isPinned,
    isBranchTip: replay?.isBranchTip ?? !isPinned,
    from:
      start === undefined ? undefined : { id: start, reached: await repository.findReached(history, start) },
  };
}

export async function readAllEvidence(
  settings: AuditSettings,
  needs: Needs,
  onProgress: OnProgress,
  { replay, claimFields = [], ...known }: ReadingChoices = {},
): Promise<Evidence> {
  const window = parseWindow(settings);
  const boundary = createBoundary(window);
  const inputs = known.exportInputs?.copy() ?? openInputs({ ...settings, base: settings.root ?? '.' });
  const namedFields = [...new Set([...listNamedFields([settings.where], settings.by), ...claimFields])];
  const suggestions: string[] = [];
  const suggest = (text: string): void => void suggestions.push(text);
  const listPeriodEnds = planPeriodEnds(window, settings.every);
  const shared = { settings, window, listPeriodEnds, inputs, onProgress, suggest, namedFields };

  async function read(repository?: Repository): Promise<Evidence> {
    // The history and the pull requests come first, because together they decide which commit is the snapshot.
    const history =
      repository &&
      (await (known.findHistory?.(repository) ??
        readHistory(repository, settings, { ...needs, onProgress, replay })));
    const prs =
      known.prs ??
      (await EVIDENCE.prs.read({ ...shared, git: undefined, exported: undefined, isUsed: true }));
    const exportInputs = inputs.copy();
    const snapshot = history && rewindHistory(history, boundary, prs?.all);
    const clone = repository && snapshot && watchClone(repository, snapshot, replay?.clone);
    const git = clone &&
      snapshot && {
        repository: clone.repository,
        history: snapshot,
        isInWindow: createWindowTest(history, boundary),
        ...planEarlierSnapshots(snapshot, prs?.all, settings.every && listPeriodEnds),
      };

    const records: Records = { ...known.pickReusable?.(git), history, prs };
    const pinnedOptions = {};
    for (const { name, read: readKind, pinOptions } of EVIDENCE_KINDS.filter(
      (each) => !(each.name in records),
    )) {
      const sources = { ...shared, git, exported: prs?.all, isUsed: needs.kinds.has(name) };
      const found = await readKind(sources);
      Object.assign(records, { [name]: found });
      if (found !== undefined) Object.assign(pinnedOptions, pinOptions?.(found));
    }
    return {
      records,
      clone: clone?.getState(),
      ...inputs.listUsed(),
      pinOf: inputs.computePin,
      pinnedOptions,
      suggestions,
      exportInputs,
    };
  }

  const dir = chooseRepository(settings);
  return dir === undefined ? read() : withRepository(dir, settings.engine, read);
}
