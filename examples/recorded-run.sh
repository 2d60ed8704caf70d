#!/bin/sh
# One run from its contract to VERIFIED, in a folder of its own. Run it in an empty folder: sh recorded-run.sh
#
# A bare repository stands in for the remote, and a folder for production. With STALE=1 the deploy
# exits 0 and changes nothing, and the gate says so.
set -eu
export GIT_AUTHOR_NAME=worker GIT_AUTHOR_EMAIL=worker@example.test
export GIT_COMMITTER_NAME=worker GIT_COMMITTER_EMAIL=worker@example.test

git init -q --bare origin.git
git init -q work
git -C work checkout -q -b main
git -C work remote add origin ../origin.git
mkdir work/site production
echo 'Hello' > work/site/index.html
git -C work add . && git -C work commit -q -m 'Start the site' && git -C work push -q origin main
base=$(git -C work rev-parse HEAD)
echo "$base" > production/REVISION

# The contract comes first, and lies outside the worker's checkout.
cat > contract.json <<END
{
  "schema_version": "1.0",
  "run_id": "run-1",
  "base_sha": "$base",
  "goal": "Welcome the visitor",
  "write_scope": ["site/**"],
  "deny_scope": ["site/.well-known/**"],
  "acceptance": [{ "name": "greeting", "command": "grep -q Welcome site/index.html" }],
  "timeout_seconds": 600,
  "production_readback": { "predicate": "response.status == 200" },
  "require_signed": ["readback"]
}
END

# The probe has a key that the worker does not.
openssl genpkey -algorithm ed25519 -out probe.pem
cat > keys.yml <<END
schema: recount.keys/1
keys:
  - identity: probe
    stages: [readback]
    public_key: $(openssl pkey -in probe.pem -pubout | grep -v '^-')
END

worker() {
  git -C work checkout -q -b run-1
  echo 'Welcome' > work/site/index.html
  git -C work commit -q -a -m 'Welcome the visitor'
}

recount record accepted --worker worker
code=0
worker || code=$?
recount record result --repo work --exit-code "$code"
recount record acceptance --repo work --name greeting -- grep -q Welcome site/index.html
recount gate done work --contract contract.json --report runs.jsonl --require LANDING_READY > /dev/null

git -C work push -q origin run-1:main
recount record landing --repo work --sha origin/main --by merge-queue

landed=$(git -C work rev-parse origin/main)
git -C work archive -o ../site.tar "$landed" site
recount record build --source-sha "$landed" --artifact-file site.tar

[ -n "${STALE:-}" ] || { tar -xf site.tar -C production && echo "$landed" > production/REVISION; }
recount record deploy --revision "$landed" --artifact-file site.tar
recount record claim --state VERIFIED

# Ask production itself. With a real site: curl -s -o body.json -w '%{http_code}' https://...
if [ -f production/site/index.html ]; then status=200; else status=404; fi
recount record readback --serving-revision "$(cat production/REVISION)" --status "$status"
recount attest readback --key probe.pem

recount gate done work --contract contract.json --report runs.jsonl --keys keys.yml --target origin/main
