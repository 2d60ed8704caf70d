# Copy to .github/workflows/. It fails when a published report or claim no longer follows from its evidence.
name: reproduce
on: [push, pull_request]
permissions:
  contents: read
jobs:
  reproduce:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # Name your copy of recount, and pin it to a commit id.
      - uses: your-org/recount@main
        with:
          command: verify
          args: report/report.json --cross-check
      - uses: your-org/recount@main
        with:
          command: check
          args: recount.yml
