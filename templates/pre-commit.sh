#!/bin/sh
# Stops a commit in which a JIT review finds a bug. Needs jit-review on PATH, and AGENT set to a command that reads a
# prompt on standard input.
set -eu

started=$(jit-review start staged --confirm-large --wait) || {
  status=$?
  # 2 is nothing to review, as in an amended message.
  [ "$status" -eq 2 ] && exit 0
  exit "$status"
}
review=$(printf '%s\n' "$started" | sed -n '1s/^Review: //p')
trap 'jit-review discard "$review" >/dev/null' EXIT

echo "Use the jit-review skill on the started review $review. Read its brief.md and diff.patch, do stages 3 to 8, then stop." | $AGENT
jit-review report "$review" --fail-on bug
