#!/bin/sh
# Works on one task until one of three exits: success (0), budget (10) or stall (11). Any other code is an error.
#
#   WORKER=./worker.sh AUDITOR=./auditor.sh CHECK='npm test' sh stall-loop.sh T-12
#
# WORKER and AUDITOR are commands that find the task in $TASK. AUDITOR reads the task's history on
# stdin, and exits 0 only if it saw real progress. Keep LEDGER where the worker cannot write.
set -eu
export TASK="${1:?give a task id}"
: "${WORKER:?}" "${AUDITOR:?}" "${CHECK:?}" "${BUDGET:=20}" "${LEDGER:=../attempts.jsonl}"

# Attempts are ordered by their times, so whole seconds are too coarse.
now() { node -p 'new Date().toISOString()'; }
record() { recount record attempt --attempts "$LEDGER" --task "$TASK" --started-at "$started" --ended-at "$(now)" "$@"; }

# The gate refuses a ledger that is missing.
touch "$LEDGER"

opened=0
until sh -c "$CHECK"; do
  [ "$opened" -lt "$BUDGET" ] || exit 10
  opened=$((opened + 1))

  # Exit 1 is a decision. A higher code is an error, and must stop the loop.
  code=0
  verdict=$(recount gate stall --task "$TASK" --attempts "$LEDGER" --format json) || code=$?
  [ "$code" -le 1 ] || exit "$code"
  decision=$(printf '%s' "$verdict" | node -p 'JSON.parse(fs.readFileSync(0)).decision')

  started=$(now)
  case $decision in
    continue)
      before=$(git rev-parse HEAD)
      sh -c "$WORKER" || true
      record --base-sha "$before" --result-sha "$(git rev-parse HEAD)"
      ;;
    audit)
      if printf '%s' "$verdict" | sh -c "$AUDITOR"; then progress=yes; else progress=no; fi
      record --role auditor --progress "$progress"
      ;;
    *)
      printf '%s\n' "$verdict"
      exit 11
      ;;
  esac
done
