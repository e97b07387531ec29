name: Fuzz

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  campaign:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 300
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git bzip2
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/cache/restore@v5
        with:
          path: build/campaign
          key: campaign-${{ github.run_id }}
          restore-keys: campaign-
      - run: ./task peer
      - run: ~/.cache/schemacheck/tools/torch/bin/python examples/dump_registry.py > registry.txt
      - run: ./task fuzz --seconds 1800 --work build/campaign --registry registry.txt
      # A night that finds a fault has grown the corpus too.
      - if: always()
        uses: actions/cache/save@v5
        with:
          path: build/campaign
          key: campaign-${{ github.run_id }}
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: failures
          path: |
            build/campaign/*/failures
            build/campaign/*/log

  against-pytorch:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git bzip2
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
      - run: ./task peer
      # libtorch leaks, so each run is a process of its own.
      - run: for _ in 1 2 3 4; do ./task differential --runs 5000000 --seconds 1200; done
      - run: SCHEMACHECK_SIGNATURES=200000 ./task test -R peer.inferred_schemas

  coverage:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git
      - uses: actions/checkout@v5
      - run: ./task coverage
