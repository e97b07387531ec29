#!/usr/bin/env bash
# Checks $PATHS, then compares them with the commit $BASE. It exits with the worse of the two statuses.
set -uo pipefail

mapfile -t named < <(grep . <<<"$PATHS")
schemacheck check --format=github -- "${named[@]}"
checked=$?
[[ $BASE ]] || exit "$checked"

# A checkout in a workflow has only one commit.
git rev-parse --quiet --verify --end-of-options "$BASE^{commit}" >/dev/null || {
  git fetch --quiet --no-tags --depth=1 -- origin "$BASE" || exit 2
  BASE=FETCH_HEAD
}
schemacheck diff --format=markdown --against="$BASE" -- "${named[@]}" >>"$GITHUB_STEP_SUMMARY"
schemacheck diff --format=github --against="$BASE" -- "${named[@]}"
compared=$?
exit $((checked > compared ? checked : compared))
