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
    description: The commit to compare with, or "" for no comparison
    default: ${{ github.event.pull_request.base.sha }}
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
        PATHS: ${{ inputs.paths }}
      run: PATH="$RUNNER_TEMP/schemacheck/bin:$PATH" "$GITHUB_ACTION_PATH/check.sh"
