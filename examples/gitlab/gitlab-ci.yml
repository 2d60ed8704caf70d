# Add to .gitlab-ci.yml. It enforces nothing until "Pipelines must succeed" is on. A merge request can edit
# that file, so keep it in a protected project, and name it as this project's CI/CD configuration file.
#
# GitLab's export has no approvals, so a finding passes only where the base's test policy trusts Reviewed-by.
recount:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: '0'
    # Name your copy of recount, and pin it to a commit id.
    RECOUNT_SOURCE: git+https://gitlab.example.com/your-org/recount.git#main
  before_script:
    # Away from the checkout, so that the merge request's .npmrc is not read.
    - mkdir /tmp/recount && (cd /tmp/recount && npm install "$RECOUNT_SOURCE")
    - export PATH="/tmp/recount/node_modules/.bin:$PATH"
  script:
    - git fetch --no-tags origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - recount gate tests --base FETCH_HEAD --head "$CI_COMMIT_SHA"
