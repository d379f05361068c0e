- id: onnxvet
  name: onnxvet
  description: Validate ONNX models. It needs onnxvet on the PATH.
  entry: onnxvet check --quiet
  language: system
  files: \.onnx(txt)?$
