# The helper for cases that run a command line. `probe` loads it before a script whose name ends in .sh.

# The labels of the cases to run, a line each, unless all are to run. A case must not see it.
jit_only=$JIT_ONLY
unset JIT_ONLY

# jit_case LABEL 'COMMAND' [SECONDS] runs COMMAND in an empty folder, and leaves what it did in a folder of $JIT_CASES.
jit_case() {
  if [ $# -lt 2 ] || [ $# -gt 3 ] || [[ ! ${3:-10} =~ ^[0-9.]+$ ]]; then
    echo "error: write jit_case LABEL 'COMMAND' [SECONDS], with the command in one pair of quotes, not: jit_case $*" >&2
    exit 2
  fi
  local jit_number=1 jit_pid jit_watch jit_status=0
  while [ -e "$JIT_CASES/$jit_number" ]; do jit_number=$((jit_number + 1)); done
  local jit_folder=$JIT_CASES/$jit_number jit_command=$2
  if [[ -n $jit_only && $'\n'$jit_only$'\n' != *$'\n'"$1"$'\n'* ]]; then
    # It keeps its number, so that the others run in the same folders as before.
    mkdir -p "$JIT_CASES" && : >"$jit_folder"
    return
  fi
  mkdir -p "$jit_folder"/{work,home,tmp}
  printf %s "$1" >"$jit_folder/label"
  # With job control each of the two gets a process group, which can be ended with all that it started.
  set -m
  (
    set +meu
    set --
    # Endless output must not fill the disk. The unit is a kibibyte.
    ulimit -f 524288 2>/dev/null
    cd "$jit_folder/work" || exit
    export HOME=$jit_folder/home TMPDIR=$jit_folder/tmp JIT_CASE=$jit_number
    eval "$jit_command"
  ) </dev/null >"$jit_folder/stdout" 2>"$jit_folder/stderr" &
  jit_pid=$!
  (sleep "${3:-10}" && : >"$jit_folder/hang" && kill -KILL -- "-$jit_pid") >/dev/null 2>&1 &
  jit_watch=$!
  set +m
  { wait "$jit_pid" || jit_status=$?; } 2>/dev/null
  { kill -KILL -- "-$jit_watch" "-$jit_pid" || :; wait "$jit_watch" || :; } 2>/dev/null
  printf %s "$jit_status" >"$jit_folder/exit"
}
