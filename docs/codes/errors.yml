# Errors that exit 2: the codes that are passed to `invalid`.
# docs/codes.md is generated from this file. Keep it in alphabetical order.
already-merged:
  meaning: '`merge` was given a report that is itself merged.'
  remedy: Name the reports that it was made from.
ambiguous-date:
  meaning: A date such as 01/02/2026 could have the day or the month first.
  remedy: Give `--date-order`, or write the date as 2026-02-01.
ambiguous-ref:
  meaning: An abbreviated commit id or a name matches more than one thing.
  remedy: Give more digits, or the full name of the ref.
ambiguous-review:
  meaning: A review of `--reviews` could belong to two pull requests.
  remedy: Add the pull request's URL or repository to the reviews.
ambiguous-sheet:
  meaning: Several sheets of a workbook could hold the table.
  remedy: Name one with `--sheet`.
ambiguous-time:
  meaning: A local time occurs twice in its zone, because the clocks went back.
  remedy: Write the time with its offset from UTC.
bad-destination:
  meaning: The output path is an input, is inside a folder of inputs, belongs to git, or is not an ordinary file or folder.
  remedy: Name another place to write to. `--force` does not lift this.
cannot-attest:
  meaning: The stage to sign is not recorded, or names no commit.
  remedy: Record the stage, with its commit, and then sign it.
conflicting-options:
  meaning: Two options contradict each other.
  remedy: Leave one out. The message says which.
conflicting-rows:
  meaning: Two rows describe the same pull request differently, and neither is later.
  remedy: Export again, or remove the wrong row.
conflicting-settings:
  meaning: Two saved responses describe the same protection differently, and neither is later.
  remedy: Give one repository's settings, and give each response its own `observed_at`.
conflicting-stage:
  meaning: The run has this stage already, in another version.
  remedy: Run the same command with `--retry`, which starts a new try and keeps the first on record.
destination-busy:
  meaning: Another recount has held the lock on the output for about five minutes.
  remedy: Wait for that process or end it, and try again.
dubious-ownership:
  meaning: git refuses the repository because another user owns it.
  remedy: Run as its owner, or add it to git's `safe.directory` if you trust it.
duplicate-column:
  meaning: Two columns of a file could hold the same field.
  remedy: Remove or rename one of them.
duplicate-iteration:
  meaning: A log has, or would have, two different rows for one iteration.
  remedy: Renumber one. Give each run of a loop its own file, or its own `loop` name.
empty-folder:
  meaning: An input folder holds no file of the kind that was asked for.
  remedy: Check the path, or name the files themselves.
empty-input:
  meaning: A pull-request export is empty, so the command that made it may have failed.
  remedy: Export it again. A repository without pull requests gives `[]`.
empty-key:
  meaning: The key file for `redact` is empty.
  remedy: Make a key with `openssl rand -hex 32 > redact.key`.
empty-repository:
  meaning: The repository has no commits.
  remedy: Commit or fetch something, or name another repository.
empty-window:
  meaning: '`--since` is later than `--cutoff`.'
  remedy: Swap the two, or leave one out.
export-failed:
  meaning: An export holds an error from the API in place of data.
  remedy: Fix what the API complained of, and export again.
figures-would-change:
  meaning: The redacted rows give other metrics than the export, so nothing was written.
  remedy: If the exports have different fields, redact each on its own. Otherwise report a bug.
file-exists:
  meaning: The output would replace a file that recount did not write, or that was edited since.
  remedy: Move the file, name another place, or give `--force`.
folder-not-empty:
  meaning: '`demo --dir` names a folder that has files in it.'
  remedy: Name a new or empty folder.
git-failed:
  meaning: git was killed or failed before it had answered.
  remedy: Run again. If it fails again, see what `git status` and `git fsck` say.
git-not-found:
  meaning: The command needs git, which is not on the path.
  remedy: Install git. For an audit, `--engine isomorphic` works without it.
implicit-bare-repository:
  meaning: git will not open a bare repository, because `safe.bareRepository` is `explicit`.
  remedy: If you trust the repository, name it with `GIT_DIR`.
input-not-found:
  meaning: An input file or folder does not exist.
  remedy: Check the path. Paths in a config are relative to the config. For `verify`, give `--root`.
input-too-large:
  meaning: An input is past one of the [size limits](inputs.md#limits).
  remedy: The message names the limit, and what to do about it.
input-unreadable:
  meaning: An input exists, but cannot be read.
  remedy: Check its permissions.
internal-error:
  meaning: recount has a bug. This is the only error that exits 4.
  remedy: Run again with `RECOUNT_DEBUG=1`, and report the trace.
invalid-attestation:
  meaning: A signed stage or SLSA provenance is malformed, or does not name what is needed.
  remedy: Give the output of `recount attest`, or provenance as a statement, an envelope or a Sigstore bundle.
invalid-config:
  meaning: A config is not valid YAML or JSON, or has an unknown key or a bad value.
  remedy: Correct the line that the message names. See [the config](config.md).
invalid-contract:
  meaning: A contract lacks a field, or has a bad value or an unknown key.
  remedy: Correct it against `schemas/contract.schema.json`. Start a key of your own with `x_`.
invalid-csv:
  meaning: A table has a broken quote, or a row with the wrong number of cells.
  remedy: Correct the line that the message names, or save the file again.
invalid-encoding:
  meaning: A file is not valid text in the encoding that was used.
  remedy: Save it as UTF-8, or give `--encoding`.
invalid-field:
  meaning: A field of a record has a value that it cannot have.
  remedy: Correct the value on the line that the message names.
invalid-git-dir:
  meaning: '`GIT_DIR` names a folder that is not a git repository.'
  remedy: Point it at a `.git` folder or a bare repository, or unset it.
invalid-gzip:
  meaning: A gzip file is damaged or cut short.
  remedy: Copy or compress it again.
invalid-hook-input:
  meaning: The hook's stdin is not a Claude Code event.
  remedy: Let Claude Code run the hook. `--print-settings` shows how to set it up.
invalid-json:
  meaning: A file is not valid JSON or JSON Lines.
  remedy: Correct the line that the message names, or export the file again.
invalid-key:
  meaning: A key, or the file of trusted keys, cannot be used.
  remedy: Use an Ed25519 or P-256 key in PEM. See `schemas/keys.schema.json`.
invalid-option:
  meaning: An option is missing, has a bad value, or needs another option.
  remedy: See the command's `--help`.
invalid-parquet:
  meaning: A Parquet file is damaged, cut short or encrypted.
  remedy: Download or export it again.
invalid-report:
  meaning: A file is not a report that this release can read.
  remedy: Name a `report.json` that `audit` or `merge` wrote. If a later release wrote it, upgrade.
invalid-run-report:
  meaning: A file of runs holds something that is not a line of a run report.
  remedy: Give a file that `recount record` wrote, or follow `schemas/run-report.schema.json`.
invalid-settings:
  meaning: A file given to `--settings` is not a known response of GitHub's API.
  remedy: Save the responses as [the controls](identity.md#controls) describe.
invalid-split:
  meaning: The time of `--split` leaves no window, or no record, on one side of it.
  remedy: Give a time after `--since` and before `--cutoff`, with records on both sides.
invalid-target:
  meaning: A `--target` of `compare` cannot be understood.
  remedy: Write it like `stall.wasted at most half of the baseline`.
invalid-test-policy:
  meaning: The test policy in the base commit is not valid.
  remedy: Correct it on the base branch.
invalid-time:
  meaning: A value is not a time, or is a time that does not exist.
  remedy: Write it like `2026-07-14T18:29:00+09:00`.
invalid-xlsx:
  meaning: A workbook is damaged or cut short.
  remedy: Download or save it again.
invalid-zstd:
  meaning: A zstd file is damaged or cut short.
  remedy: Copy or compress it again.
io-error:
  meaning: The operating system refused a read or a write.
  remedy: Check the path, its permissions and the free space on the disk.
ledger-unwritable:
  meaning: A record could not be added to a ledger.
  remedy: Check the permissions and the free space, and record it again.
missing-field:
  meaning: A record lacks a field that is required.
  remedy: Add the field. If the file has it under another name, give `--columns`.
mixed-cutoffs:
  meaning: The reports to merge differ in `--cutoff`, `--since` or `--tz`, or only some have `--from`.
  remedy: Audit every repository with the same window.
mixed-methods:
  meaning: The reports to merge differ in a method's version or in an option.
  remedy: Audit every repository with one release and the same options.
no-base:
  meaning: The test gate has nothing to compare the work with.
  remedy: Give `--base`, or run `git remote set-head origin --auto`.
no-claims:
  meaning: The config given to `check` has no claims.
  remedy: Add [claims](config.md#claims) to it.
no-merge-base:
  meaning: The base and the head have no commit in common.
  remedy: Give as `--base` the branch that the work started from.
no-review-joined:
  meaning: No review of `--reviews` belongs to a pull request of the export.
  remedy: Check that both files have the same ids, URLs or numbers. See [reviews](pull-requests.md#reviews-in-a-file-of-their-own).
no-such-run:
  meaning: The run report does not hold the contract's run.
  remedy: Check both paths. `recount record accepted` starts the report of a run.
no-target:
  meaning: '`gate done` does not know which branch the work must land on.'
  remedy: Give `--target`, or run `git remote set-head origin --auto`.
no-working-tree:
  meaning: The command needs a working tree, and the folder is not in one.
  remedy: Run it in a checkout, or name a commit.
not-a-ledger:
  meaning: The file to add a record to is not a ledger of that kind.
  remedy: Name a new file that ends in `.jsonl`, or give `--force`.
not-a-repository:
  meaning: The folder is not in a git repository.
  remedy: Name a folder made by `git clone`. A downloaded archive has no history.
not-attempts:
  meaning: A file given to `--attempts` is in no known format of attempts.
  remedy: See [the formats](stalls.md). For a table with its own headers, give `--columns`.
not-in-revision:
  meaning: The revision in `--contract-from` lacks the contract or the keys.
  remedy: Commit them there, and give their paths from the root of the repository.
not-iterations:
  meaning: A file given to `--iterations` is not a log of iterations.
  remedy: Each record needs a number. Name its column with `--columns iteration=<header>`.
not-landed:
  meaning: '`record landing` found neither the result nor the same change on the target.'
  remedy: Fetch the target. If the work was changed after its result was recorded, run `recount finish --retry`.
not-notes:
  meaning: '`--notes` names a commit that holds ordinary files, and no notes.'
  remedy: Name git-ai's notes, as in `--notes refs/notes/ai`.
not-pull-requests:
  meaning: A file given to `--prs` holds something else.
  remedy: '[Export the pull requests](pull-requests.md) again.'
notes-not-found:
  meaning: The ref or commit that `--notes` names, or that a report pins for it, is not in the repository.
  remedy: A clone leaves notes out. Run `git fetch origin refs/notes/ai:refs/notes/ai`.
nothing-to-compare:
  meaning: The two reports have no metric in common.
  remedy: Audit both with the same kinds of evidence, and check `--only`.
nothing-to-merge:
  meaning: The folders given to `merge` hold no report of a single repository.
  remedy: Name the folders that `audit --out` wrote.
object-too-large:
  meaning: A git object is past the [size limit](git.md#limits).
  remedy: Choose commits that do not touch it, or leave out the analysis that reads it.
option-like-ref:
  meaning: A ref starts with `-`, so git could take it for an option.
  remedy: Give a commit id, or the full name, such as `refs/heads/main`.
out-of-memory:
  meaning: The command needed more memory than Node, or the system, allowed it.
  remedy: Allow more, as in `NODE_OPTIONS=--max-old-space-size=8192`, or give fewer files, or fewer analyzers with `--only`.
repository-missing:
  meaning: A repository in `merge --expect` has no report.
  remedy: Audit it, or give `--skip-missing` to get a warning instead.
repository-repeated:
  meaning: Two reports to merge are about one repository, but have different results.
  remedy: Keep one report for each repository, made from only that repository's records.
rows-missing:
  meaning: A report to merge has a median, but neither its rows nor its exports are there.
  remedy: Audit that repository with `--out`, and keep the folder's files together.
settings-undated:
  meaning: Some saved branch settings say when they were observed, and others do not.
  remedy: Add `observed_at` to the others, or give `--settings-observed-at`.
several-loops:
  meaning: The logs hold several loops, and `gate loop` judges one.
  remedy: Name one file, or give `--loop`.
too-many-periods:
  meaning: '`--every` would divide the window into more than 1,000 periods.'
  remedy: Give a longer period, or shorten the window with `--since` and `--cutoff`.
tree-too-deep:
  meaning: A git tree nests folders past the [limit](git.md#limits).
  remedy: Choose commits without that tree.
tree-too-large:
  meaning: A git tree or a change has more paths than the [limit](git.md#limits).
  remedy: Choose commits without that tree or change.
unit-mismatch:
  meaning: A figure in a claim or a target has a unit that its metric cannot have.
  remedy: Use the unit that [the metrics](metrics.md) list.
unknown-analyzer:
  meaning: '`--only` names an analyzer that does not exist.'
  remedy: Use one of those that the message lists.
unknown-encoding:
  meaning: '`--encoding` is not the name of an encoding.'
  remedy: Give a name such as `utf-8`, `utf-16le`, `windows-1252` or `shift_jis`.
unknown-format:
  meaning: A record's `schema` names a format or a version that this release does not read there.
  remedy: Check that it is the right kind of file. If a later release wrote it, upgrade.
unknown-input:
  meaning: A claim's `where.input` names a file that the audit did not read.
  remedy: Name one of the config's evidence files or folders.
unknown-metric:
  meaning: There is no metric with that id.
  remedy: Look it up in [the metrics](metrics.md).
unknown-name:
  meaning: A name given to `redact` is not in the export. For `--keep`, this is only a warning.
  remedy: Check the spelling.
unknown-ref:
  meaning: The repository has no such branch, tag or commit.
  remedy: Check the name, and fetch it if it is remote.
unknown-schema:
  meaning: A pull-request row has a version of recount's format that this release does not know.
  remedy: Upgrade recount.
unknown-sheet:
  meaning: A workbook has no sheet with the name that `--sheet` gives.
  remedy: Give one of the names that the message lists.
unknown-zone:
  meaning: '`--tz` is not a time zone.'
  remedy: Give an IANA name, such as `UTC` or `Asia/Tokyo`.
unmerged-index:
  meaning: A file in the index has a merge conflict.
  remedy: Resolve the conflict, and `git add` the file.
unreadable-working-tree:
  meaning: A file in the working tree cannot be read.
  remedy: Check its permissions, and run again while nothing is changing the tree.
unrecorded-commit:
  meaning: The worker's branch landed with a commit that was added after its result was recorded.
  remedy: Run `recount finish --retry` on that branch. If the commit is no part of the run, name the landing with `--sha`.
unrelated-reports:
  meaning: The two reports to compare are about unrelated repositories.
  remedy: Compare two reports of one repository. If it was renamed, give both audits its clone.
unsupported-format:
  meaning: A file is in a format that recount does not read.
  remedy: Convert it to one of [the formats](inputs.md). The message says how.
unsupported-repository:
  meaning: The isomorphic engine cannot read this kind of repository.
  remedy: Install git, and use `--engine git`.
unsupported-version:
  meaning: A contract or run report has a `schema_version` that this release does not read.
  remedy: Upgrade recount, or correct the version.
usage:
  meaning: The command line has an unknown command or flag, a flag without its value, or too many arguments.
  remedy: See `recount --help`, or the command's `--help`.
where-not-applicable:
  meaning: '`where` or `--by` names a field that the records do not have.'
  remedy: See [which records have which fields](config.md#selecting-records), or add the field to the export.
working-tree-changed:
  meaning: A file changed while the working tree was being read.
  remedy: Run again once nothing is writing to it.
