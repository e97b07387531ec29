# A version tag makes a draft release with the wheels. Nothing is uploaded to a package index.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git bzip2
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
      - run: ./task wheel 3.10 3.11 3.12
      - uses: actions/upload-artifact@v6
        with:
          name: wheels-${{ matrix.runner }}
          path: dist/*.whl

  macos:
    runs-on: macos-26
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: brew install boost cli11 fmt libyaml nlohmann-json pkgconf tomlplusplus utf8proc
      - run: pipx run cibuildwheel --output-dir dist
        env:
          CIBW_BUILD: cp310-* cp311-* cp312-*
          CIBW_ENVIRONMENT: MACOSX_DEPLOYMENT_TARGET=13.0
          CIBW_TEST_COMMAND: >-
            PYTHONPATH={project}/tests/support SCHEMACHECK_PYTHON=python
            SCHEMACHECK_BUILD_DIR="$(dirname "$(command -v schemacheck)")"
            python {project}/tests/package/test_schemas.py
      - uses: actions/upload-artifact@v6
        with:
          name: wheels-macos
          path: dist/*.whl

  draft:
    if: github.ref_type == 'tag'
    needs: [linux, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft ./*.whl
        env:
          GH_TOKEN: ${{ github.token }}
