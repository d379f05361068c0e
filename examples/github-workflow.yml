# With this repository as a submodule in the folder onnxvet. `uses: OWNER/onnxvet@REF` works too.
name: Models
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true
          submodules: true
      - uses: ./onnxvet
        with:
          paths: models
          targets: onnxruntime-1.20
          compare: true
          max-growth: 10
