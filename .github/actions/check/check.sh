#!/usr/bin/env bash
# Compares $PATHS with $BASE, then checks them. It exits with the worse of the two statuses.
set -uo pipefail

# A checkout in a workflow has only one commit. This prints the id of another, fetched if need be.
commit_of() {
  git rev-parse --quiet --verify --end-of-options "$1^{commit}" ||
    { git fetch --quiet --no-tags --depth=1 -- origin "$1" && git rev-parse 'FETCH_HEAD^{commit}'; }
}

# The same with the history of both, which it takes to find where they parted.
merge_base_with() {
  local id
  id=$(commit_of "$1") || return
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    git fetch --quiet --no-tags --unshallow -- origin "$id" "$(git rev-parse HEAD)" || return
  fi
  echo "$id..."
}

old_version() {
  local parents
  # Unlike `HEAD^1`, the commit's own text has its parents in a shallow clone too.
  mapfile -t parents < <(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p')
  if [[ $BASE == *... ]]; then
    merge_base_with "${BASE%...}"
  elif [[ $BASE != "${PULL_REQUEST_BASE-$BASE}" ]]; then
    commit_of "$BASE"
  elif ((${#parents[@]} == 2)) && [[ ${parents[1]} == "${PULL_REQUEST_HEAD-${parents[1]}}" ]]; then
    # The event's base may be older than the commit that GitHub merged the branch into.
    commit_of "${parents[0]}"
  else
    merge_base_with "$BASE"
  fi
}

mapfile -t named < <(grep . <<<"$PATHS")
compared=0
# GitHub shows ten errors for a step, so the breaks go first.
if [[ $BASE ]]; then
  compared=2
  if old=$(old_version); then
    schemacheck diff --format=github --against="$old" -- "${named[@]}"
    compared=$?
  fi
fi
schemacheck check --format=github -- "${named[@]}"
checked=$?
exit $((checked > compared ? checked : compared))
