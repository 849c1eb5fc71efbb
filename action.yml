name: jit-review check
description: Proves what a pull request breaks or changes, with no model and no secret
branding:
  icon: check-circle
  color: green

inputs:
  target:
    description: What to check. The checkout needs the history of both ends (fetch-depth 0).
    default: ${{ github.event.pull_request.base.sha || 'HEAD~' }}..HEAD
  test-command:
    description: The command that runs the tests, where the project declares none or several
  fail-on:
    description: bug fails the job for a failing test of the project, and catch for any proven difference
    default: bug
  seconds:
    description: A budget. The summary says what it left out.
  shared-services:
    description: Set to true where the tests may change the job's database
    default: "false"
  working-directory:
    description: The project's folder
    default: .

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        JIT_TARGET: ${{ inputs.target }}
        JIT_COMMAND: ${{ inputs.test-command }}
        JIT_FAIL_ON: ${{ inputs.fail-on }}
        JIT_SECONDS: ${{ inputs.seconds }}
        JIT_SHARED: ${{ inputs.shared-services }}
      run: |
        flags=(--format actions --fail-on "$JIT_FAIL_ON")
        [ -z "$JIT_COMMAND" ] || flags+=(--test-command "$JIT_COMMAND")
        [ -z "$JIT_SECONDS" ] || flags+=(--seconds "$JIT_SECONDS")
        [ "$JIT_SHARED" != true ] || flags+=(--shared-services)
        status=0
        report=$(node "$GITHUB_ACTION_PATH/scripts/jit.mjs" check "$JIT_TARGET" "${flags[@]}") || status=$?
        # Only the annotations go to the log, where a line of a test's output could pass for a command.
        sed '/^$/q' <<<"$report"
        sed '1,/^$/d' <<<"$report" >>"$GITHUB_STEP_SUMMARY"
        exit "$status"
