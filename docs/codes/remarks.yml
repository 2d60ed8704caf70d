# Warnings and notes about the evidence, in a report or a verdict.
# docs/codes.md is generated from this file. Keep it in alphabetical order.
after-cutoff:
  meaning: Some pull requests were created or merged after the cutoff, and that is not counted.
  remedy: None needed.
attempts-after-cutoff:
  meaning: Attempts that started after the cutoff are left out.
  remedy: None needed.
attempts-merged:
  meaning: Some attempts are in two kinds of record, and count once.
  remedy: None needed.
attempts-without-task:
  meaning: '`gate stall` left out attempts that name no task.'
  remedy: Give `--task-pattern` or `--default-task`.
commits-not-checked:
  meaning: '`gate stall` had no repository, so an empty commit may count as progress.'
  remedy: Run it in the repository, or name the repository.
commits-not-found:
  meaning: The repository lacks the commits of some attempts, so git cannot show their progress.
  remedy: Fetch the branches that they were made on.
deployments-unused:
  meaning: Deployments were given, but none of them counts as evidence.
  remedy: Export the deployments with their statuses, and mark the production environment.
direction-overruled:
  meaning: '`--direction` differs from what the log says, and was used.'
  remedy: Leave it out if the log is right.
earlier-snapshot-unknown:
  meaning: A fast-forward hides which commit the branch was on at the end of a period, so its commits are not measured.
  remedy: Use an export with commit counts, such as the GraphQL one.
dates-out-of-order:
  meaning: The snapshot of a period reaches a commit that is dated after that period, so the series counts it more than once.
  remedy: Check the clock of the committer. `flow.commits` counts each commit once.
empty-range:
  meaning: The commit given as `--from` reaches the snapshot, so no commit is counted.
  remedy: Give the earlier commit as `--from`, and the later one as `--ref` or `--snapshot`.
empty-series:
  meaning: '`--every` found no period with a dated figure.'
  remedy: Give `--since` and `--cutoff`, or evidence with dates in the window.
files-skipped:
  meaning: A folder of attempts holds files in no known format, which were skipped.
  remedy: If they hold attempts, name one directly to see why it is not read.
from-limits-only-commits:
  meaning: '`--from` was given with files of records, which it does not limit.'
  remedy: Add `--since` with the time at which the range starts.
from-on-other-branch:
  meaning: The snapshot does not reach the commit given as `--from`.
  remedy: Check that it is the commit you meant. The count is that of `git log from..snapshot`.
half-written-line:
  meaning: A ledger has a line that a writer did not finish, which was skipped.
  remedy: Record it again if it matters.
iterations-after-cutoff:
  meaning: Iterations after the cutoff are left out.
  remedy: None needed.
iterations-missing:
  meaning: A log skips some iteration numbers, and what happened between them is not judged.
  remedy: Give the rest of the log.
iterations-undated:
  meaning: Iterations with no time are counted, although they may lie outside the window.
  remedy: Record a time for each, or give no window.
likely-truncated:
  meaning: The export was probably cut short, as by a limit of 30, 100 or 1,000 rows.
  remedy: Export again without a limit or a search.
merged-only:
  meaning: Every pull request in the export is merged, so the others may have been left out.
  remedy: Export all states.
names-hidden:
  meaning: The export is redacted, so the report also hides the names in the commits.
  remedy: Give `--name-authors` to show them.
no-commit-by-cutoff:
  meaning: The branch had no commit yet at the cutoff.
  remedy: Check `--cutoff` and `--ref`.
no-iterations:
  meaning: The logs hold no iteration.
  remedy: Check that these are the right files.
no-keys:
  meaning: Some rows have no number, URL or id, so repeats among them cannot be found.
  remedy: Export the number or the URL too.
no-run-reports:
  meaning: '`--runs` holds no run report.'
  remedy: Add the ledger that `recount record` wrote.
no-such-account:
  meaning: A declared account matches nobody in the commits or the export.
  remedy: Check the spelling.
no-such-author:
  meaning: No pull request in the export is by `--pr-author`.
  remedy: Check the spelling.
no-such-loop:
  meaning: No iteration belongs to the loop that `--loop` names.
  remedy: Check the spelling. A loop that has not started yet also gives this.
open-only:
  meaning: Every pull request in the export is open, which is all that most forges list by default.
  remedy: Export all states.
own-column-not-used:
  meaning: "`where` or `--by` names `agent` or `class`, and the export has a column of that name. Those keys go by accounts and agents' marks, not by that column."
  remedy: To use the column, write `column.agent` or `column.class`.
paths-without-lines:
  meaning: '`--paths` or `--exclude-paths` was given without `--lines`, so it changed no figure.'
  remedy: Add `--lines`.
records-of-several-repositories:
  meaning: GitHub's records in `--runs` are about several repositories.
  remedy: Set `repository` in the contracts, or give `--prs`, to show which is audited.
records-skipped:
  meaning: Records that are not pull requests, such as issues, are left out.
  remedy: None needed.
report-repeated:
  meaning: Two reports to merge have the same results, which count once.
  remedy: None needed.
repository-renamed:
  meaning: The export names one repository in two ways. It counts once, under its first name.
  remedy: None needed.
reviews-joined:
  meaning: Says how many reviews of `--reviews` joined a pull request. It is a warning if some did not.
  remedy: Check that the others are of pull requests that you meant to leave out.
row-skipped:
  meaning: A row could not be read, and `--skip-missing` left it out.
  remedy: Correct the row.
rows-not-started:
  meaning: Rows with a task, but no start and no outcome, are not counted as attempts.
  remedy: Fill in the start of those that were attempted.
runs-after-cutoff:
  meaning: Runs with nothing dated by the cutoff are left out.
  remedy: None needed.
settings-after-cutoff:
  meaning: Branch settings were saved after the cutoff, so they affect no figure.
  remedy: Give settings that were saved by the cutoff.
settings-error:
  meaning: A saved response is an error from GitHub, so what was asked for stays unknown.
  remedy: Save it again with a token that may read it.
settings-undated:
  meaning: Branch settings have no date, so under a cutoff they affect no figure.
  remedy: Give `--settings-observed-at`.
several-sources:
  meaning: Attempts come from several kinds of record.
  remedy: If they name one task in different ways, give `--task-pattern`.
shared-history:
  meaning: Merged repositories start from the same commit, and what they share counts in each.
  remedy: Leave out the fork if that is not wanted.
shared-input:
  meaning: Merged reports have an input file in common, and its records count in each.
  remedy: Give each audit only its own repository's records.
similar-task:
  meaning: No attempt has exactly the task that `gate stall` was asked about, but some have a similar one.
  remedy: Check the spelling, or give `--task-pattern`.
sizes-unreadable:
  meaning: A pull request's lines added or removed are not a whole number, so no size is taken from its file.
  remedy: Correct the value, or empty the cell.
snapshot-after-cutoff:
  meaning: The pinned snapshot is dated after the cutoff, and all its commits are counted.
  remedy: Use `--ref` to rewind to the cutoff, or pin an earlier commit.
states-only:
  meaning: The export has states but lacks times, so the figures that need those times are unknown.
  remedy: Export the times too. See [states without times](pull-requests.md#states-without-times).
table-not-merged:
  meaning: Some tables are not in the merged report.
  remedy: Read them in each repository's own report.
undated-stages:
  meaning: Some stages or claims of runs have no time, so the cutoff leaves them out.
  remedy: Record a time for each.
unknown-contract-keys:
  meaning: Some contracts have keys that set no rule. `gate done` would refuse them.
  remedy: Correct them, or start them with `x_`.
unused-attestation:
  meaning: An attestation names no run of the ledger.
  remedy: Add provenance to its run with `recount record build`.
unused-column:
  meaning: '`--columns` names a header or a field that no input has.'
  remedy: Check the spelling.
where-matches-nothing:
  meaning: No record of the window has a value that `--where` names, so that value selects nothing.
  remedy: Check its spelling. `--by` lists the values that the records have.
window-after-snapshot:
  meaning: The window starts after the pinned snapshot, so commits are not measured.
  remedy: Pin a later commit, or name the branch with `--ref`.
