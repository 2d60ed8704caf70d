import type { Missing } from './mailmap.js';
import type { Instant } from './time.js';

/** One classic branch protection, or one ruleset. */
export interface Protection {
  readonly kind: 'classic' | 'ruleset';
  /** A ruleset's id, which joins the answers of two endpoints. */
  readonly id: string | null;
  readonly name: string;
  readonly enforcement: 'active' | 'evaluate' | 'disabled' | 'unknown';
  /** Patterns over full ref names; `branch` where the forge itself said that it covers the branch asked about. */
  readonly covers:
    | { readonly include: readonly string[]; readonly exclude: readonly string[] }
    | 'branch'
    | 'unknown';
  /** Undefined where the answer lists no rules, as in a summary. */
  readonly rules: Rules | undefined;
  /** Undefined where the token could not see them, which is not the same as none. */
  readonly bypass: readonly string[] | undefined;
}

export interface Rules {
  readonly checks: boolean;
  readonly pullRequest: boolean;
  readonly review: boolean;
  readonly codeOwnerReview: boolean;
  readonly noForcePush: boolean;
}

/** What a forge answered about a branch's settings at one time. */
export interface Observation<Time extends Instant = Instant> {
  readonly at: Time | null;
  readonly branch: string | null;
  readonly defaultBranch: string | null;
  readonly protections: readonly Protection[];
  /** The systems that were listed in full, so that what they lack is absent and not merely unseen. */
  readonly complete: readonly Protection['kind'][];
}

/** The files of the snapshot that decide what a gate does, and who must review them. */
export interface GateFiles {
  readonly codeowners: string | null;
  /** In path order. `owners` is empty for a file that nobody owns. */
  readonly files: readonly { readonly path: string; readonly owners: readonly string[] | Missing }[];
  /** Hooks that run on a contributor's machine, if at all. */
  readonly localHooks: readonly string[];
  /** Lines of CODEOWNERS that the forge skips. */
  readonly invalidLines: readonly number[];
}
