# Reviews each pull request. It expects the skill in .claude/skills/jit-review, and a repository variable AGENT that
# holds a command which reads a prompt on standard input. Add that agent's installation and credentials to the step
# that runs it. Where the tests may change the job's database, add --shared-services to the start step.
name: JIT review

on: pull_request

permissions:
  actions: read # upload-sarif needs it in a private repository
  contents: read
  pull-requests: write
  security-events: write

jobs:
  review:
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    env:
      JIT: .claude/skills/jit-review/scripts/jit.mjs
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Install the project's dependencies
        run: npm ci
      - name: Start
        shell: bash
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: node "$JIT" start "$BASE..HEAD" --confirm-large --wait --json | jq -r '"REVIEW=\(.review // error(.error.message))"' >>"$GITHUB_ENV"
      - name: Plan, verify and judge
        env:
          AGENT: ${{ vars.AGENT }}
        run: |
          read -ra agent <<<"$AGENT"
          "${agent[@]}" <<<"Use the jit-review skill on the started review $REVIEW. Read its brief.md and diff.patch, do stages 3 to 8, then stop."
      - name: Post the review
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          node "$JIT" report "$REVIEW" --wait --format github >"$RUNNER_TEMP/review.json"
          jq -r .body "$RUNNER_TEMP/review.json" >>"$GITHUB_STEP_SUMMARY"
          post() { gh api "repos/$GITHUB_REPOSITORY/pulls/$NUMBER/reviews" --silent --input -; }
          # GitHub refuses the whole review for one comment that it cannot place. The body has every finding.
          post <"$RUNNER_TEMP/review.json" || jq 'del(.comments)' "$RUNNER_TEMP/review.json" | post
      - name: Write SARIF
        run: node "$JIT" report "$REVIEW" --format sarif >"$RUNNER_TEMP/jit-review.sarif"
      # A private repository has code scanning only with GitHub Code Security. Set the variable CODE_SECURITY if it does.
      - if: github.event.repository.visibility == 'public' || vars.CODE_SECURITY
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/jit-review.sarif
      - name: Fail on a bug
        run: node "$JIT" report "$REVIEW" --wait --fail-on bug
