name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: all, command: .ci/run }
          - { name: routes, command: ./task peer && ./task routes }
          - { name: wheel, command: ./task wheel }
          - { name: libcxx, command: ./task libcxx }
          - { name: aarch64, command: ./task aarch64 }
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git bzip2
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v3
      # A cache cannot be rewritten, so each run saves its own and starts from the latest.
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/schemacheck/ccache
            ~/.cache/schemacheck/tidy
          key: build-${{ matrix.name }}-${{ github.run_id }}
          restore-keys: build-${{ matrix.name }}-
      - run: ${{ matrix.command }}
