name: schemacheck
description: Annotates a pull request with faults in PyTorch operators, and with breaks against its base
inputs:
  package:
    description: What pip installs, such as a wheel's path or URL. By default this source is compiled.
    default: ""
  paths:
    description: The files and folders to check, one a line
    default: .
  base:
    description: >-
      The commit to compare with, `BRANCH...` for the merge base with a branch, or "" for no
      comparison. By default it is the commit that the pull request is merged into.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
runs:
  using: composite
  steps:
    - if: inputs.package == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/../../../task" dependencies'
    - shell: bash
      env:
        PACKAGE: ${{ inputs.package || format('{0}/../../..', github.action_path) }}
      run: |
        python3 -m venv "$RUNNER_TEMP/schemacheck"
        "$RUNNER_TEMP/schemacheck/bin/pip" install --quiet "$PACKAGE"
    - shell: bash
      env:
        BASE: ${{ inputs.base }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        PATHS: ${{ inputs.paths }}
      run: PATH="$RUNNER_TEMP/schemacheck/bin:$PATH" "$GITHUB_ACTION_PATH/check.sh"
