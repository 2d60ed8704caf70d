#!/bin/sh
# Fixes failing tests, one commit at a time, until the gate says to stop:
# converged (0), budget (10), stalled (11) or violated (12). Any other code is an error.
#
#   WORKER=./worker.sh SUITE='node --test --test-reporter=tap' sh loop.sh
#
# WORKER finds the failing tests in $FAILING, one a line, and edits files. SUITE prints TAP.
# Keep LEDGER where the worker cannot write, and start each run with a new one.
set -eu
: "${WORKER:?}" "${SUITE:?}" "${BUDGET:=20}" "${LEDGER:=../iterations.jsonl}"
[ -z "$(git status --porcelain)" ] || { echo 'Commit your work first: a rollback would lose it.' >&2; exit 2; }

run_suite() {
  exit_code=0
  output=$(sh -c "$SUITE" 2>&1) || exit_code=$?
  failing=$(printf '%s\n' "$output" | sed -n 's/^ *not ok [0-9]* - //p')
  count=$(printf '%s' "$failing" | grep -c . || true)
}
record() {
  recount record iteration --iterations "$LEDGER" --commit "$(git rev-parse HEAD)" \
    --exit-code "$exit_code" --failing="$failing" "$@"
}
gate() {
  recount gate loop --pattern test-and-fix --keep-partial-fixes \
    --iterations "$LEDGER" --max-iterations "$BUDGET" "$@"
}

run_suite
record --iteration 0
FAILING=$failing
left=$count

while gate >/dev/null; do
  before=$(git rev-parse HEAD)
  FAILING=$FAILING sh -c "$WORKER" || true
  git add --all
  git commit --quiet --allow-empty --message 'Fix a failing test'
  run_suite
  # A red suite that names no test did not run at all.
  if [ "$exit_code" -eq 0 ] || { [ "$count" -gt 0 ] && [ "$count" -lt "$left" ]; }; then
    record --action keep
    FAILING=$failing
    left=$count
  else
    record --action revert
    git reset --quiet --hard "$before"
  fi
done

# Exit 1 is a decision. A higher code is an error.
gate || [ $? -eq 1 ]
case $(gate --format json | node -p 'JSON.parse(fs.readFileSync(0)).decision') in
  converged) exit 0 ;;
  budget) exit 10 ;;
  stalled) exit 11 ;;
  violated) exit 12 ;;
  *) exit 2 ;;
esac
