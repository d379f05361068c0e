name: onnxvet
description: Validate ONNX models, and show each fault as an annotation.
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
runs:
  using: composite
  steps:
    - name: Build onnxvet
      shell: bash
      run: |
        make -C "$GITHUB_ACTION_PATH" setup >/dev/null
        make -C "$GITHUB_ACTION_PATH" -j "$(nproc)" >/dev/null
        echo "$GITHUB_ACTION_PATH/build" >>"$GITHUB_PATH"
    - name: Check the models
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
