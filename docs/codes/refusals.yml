# Errors that exit 3: the codes that are passed to `refused`.
# docs/codes.md is generated from this file. Keep it in alphabetical order.
corrupt-object:
  meaning: A git object does not match its id, or cannot be parsed.
  remedy: Clone the repository again. `git fsck --full` lists the damage.
digest-mismatch:
  meaning: A report was changed after it was made. `verify` gives this as a finding, and exits 1.
  remedy: Restore the report, or audit again.
engines-disagree:
  meaning: Under `--cross-check`, git and isomorphic-git give different reports.
  remedy: Run `git fsck`, and try a fresh clone. If they still differ, report a bug.
export-incomplete:
  meaning: A pull-request export itself says that it lacks rows. With `--skip-missing`, this is a warning.
  remedy: Export all the pages. See [incomplete exports](pull-requests.md#incomplete-exports).
grafts:
  meaning: The repository has an `info/grafts` file, which changes the parents that git shows.
  remedy: Remove that file, or audit a fresh clone.
input-changed:
  meaning: An input changed while it was being read.
  remedy: Wait until whatever writes it has finished, or read a copy.
input-hash-mismatch:
  meaning: An input does not have the SHA-256 that the config or the report pins.
  remedy: Get the pinned file, byte for byte. Other line ends are enough to differ.
input-not-pinned:
  meaning: '`verify` found a file that would affect the figures, but that the report does not pin.'
  remedy: Copy only the files that the report lists to another folder, and give that as `--root`.
missing-object:
  meaning: The clone lacks a commit, tree or file that is needed.
  remedy: Fetch what the message names, or use a full clone. For files that a partial clone lacks, an audit also takes `--skip-missing`.
replace-objects:
  meaning: The repository has replace refs, which change the history that git shows.
  remedy: Delete each with `git replace -d`, or audit a fresh clone.
rows-mismatch:
  meaning: '`report.merge.jsonl` does not belong to the report beside it.'
  remedy: Audit that repository again with `--out`, and keep the folder's files together.
shallow-repository:
  meaning: The clone is shallow, so any count would be too low.
  remedy: 'Run `git fetch --unshallow`. In `actions/checkout`, set `fetch-depth: 0`.'
snapshot-unknown:
  meaning: A pull request was fast-forwarded after the cutoff, and it is not known which earlier commits are its own.
  remedy: Give `--snapshot` the commit that the branch was on at the cutoff, or use an export with commit counts.
