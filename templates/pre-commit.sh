#!/bin/sh
# Stops a commit that breaks a test of the project. With AGENT set to a command that reads a prompt on standard input, it
# stops one in which a whole review finds a bug. A copy of this file needs jit-review on PATH.
set -eu

launcher=$(dirname "$0")/../scripts/jit.mjs
jit() {
  if [ -f "$launcher" ]; then node "$launcher" "$@"; else jit-review "$@"; fi
}

# There is nothing to review, as in an amended message. Any other stop holds the commit back.
if jit check staged --dry-run --json | grep -q '"code":"empty-diff"'; then exit 0; fi
if [ -z "${AGENT:-}" ]; then
  jit check staged "$@"
  exit
fi

started=$(jit start staged --confirm-large --wait "$@")
review=$(printf '%s\n' "$started" | sed -n '1s/^Review: //p')
trap 'jit discard "$review" >/dev/null' EXIT

echo "Use the jit-review skill on the started review $review. Read its brief.md and diff.patch, do stages 3 to 8, then stop." | $AGENT
jit report "$review" --fail-on bug --wait
