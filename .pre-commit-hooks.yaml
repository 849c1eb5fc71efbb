- id: jit-review
  name: jit-review check
  description: Stops a commit that breaks a test of the project, and lists the other differences that it can prove
  language: script
  entry: templates/pre-commit.sh
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
