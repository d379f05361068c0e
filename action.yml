name: onnxvet
description: Validate ONNX models, compare them with the base branch's, and show each fault as an annotation.
inputs:
  paths:
    description: Models or folders, one a line.
    default: .
  targets:
    description: Built-in targets or target files, one a line.
    default: ""
  strict:
    description: Whether warnings fail too.
    default: "false"
  args:
    description: Further options of `onnxvet check`, separated by spaces.
    default: ""
  baseline:
    description: An earlier JSON report, whose findings do not fail.
    default: ""
  compare:
    description: Whether to compare each model that a pull request changed with the base branch's.
    default: "false"
  base:
    description: The commit or branch to compare with, if not the pull request's base.
    default: ""
  max-growth:
    description: The percentage by which a model's file, parameters and multiply-adds may grow.
    default: ""
  compare-args:
    description: Further options of `onnxvet compare`, separated by spaces.
    default: ""
  wheel:
    description: The path or address of a wheel of onnxvet, to install in place of building the program.
    default: ""
runs:
  using: composite
  steps:
    - name: Install onnxvet
      id: build
      shell: bash
      env:
        INPUT_WHEEL: ${{ inputs.wheel }}
      run: '"$GITHUB_ACTION_PATH/scripts/action-install"'
    - name: Check the models
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
    - name: Compare the models with the base branch's
      if: ${{ !cancelled() && steps.build.outcome == 'success' }}
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_COMPARE: ${{ inputs.compare }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_MAX_GROWTH: ${{ inputs.max-growth }}
        INPUT_COMPARE_ARGS: ${{ inputs.compare-args }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
      run: '"$GITHUB_ACTION_PATH/scripts/action-compare"'
