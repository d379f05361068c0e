- id: onnxvet
  name: onnxvet
  description: Validate ONNX models. It needs onnxvet on the PATH.
  entry: onnxvet check --quiet
  language: system
  files: \.onnx(txt)?$
- id: onnxvet-pip
  name: onnxvet (built by pip)
  description: Validate ONNX models. pre-commit builds onnxvet with pip, in an environment of its own.
  entry: onnxvet check --quiet
  language: python
  files: \.onnx(txt)?$
