name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  ci:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, ./task routes]
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git bzip2
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
      - run: ${{ matrix.command }}

  campaign:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 240
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      # A cache cannot be rewritten, so each run saves its own and starts from the latest.
      - uses: actions/cache@v4
        with:
          path: build/campaign
          key: campaign-${{ github.run_id }}
          restore-keys: campaign-
      - run: ./task peer
      - run: build/tools/torch/bin/python examples/dump_registry.py > build/registry.txt
      - run: ./task fuzz --seconds 2400 --work build/campaign --registry build/registry.txt
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures
          path: |
            build/campaign/*/failures
            build/campaign/*/log
