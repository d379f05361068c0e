"""Runs inside one release of ONNX Runtime, for derive_runtimes.py. It needs nothing else.

With the argument `kernels`, prints the CPU provider's kernels, or null if the release does not list them.
Else reads one model a line, in hexadecimal, and prints for each why it does not load: "" if it does.
"""

import json
import sys

import onnxruntime
from onnxruntime.capi import _pybind_state


def print_kernels() -> None:
    listed = getattr(_pybind_state, "get_all_opkernel_def", None)
    kernels = [k for k in listed() if k.provider == "CPUExecutionProvider"] if listed else []
    print(json.dumps([(k.domain, k.op_name, *k.version_range, k.type_constraints) for k in kernels] or None))


def refusal(model: bytes) -> str:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"], enable_fallback=0)
    except Exception as error:
        return str(error) or "refused"
    return ""


if __name__ == "__main__":
    onnxruntime.set_default_logger_severity(4)
    if sys.argv[1:] == ["kernels"]:
        print_kernels()
    else:
        for line in sys.stdin:
            print("verdict", json.dumps(refusal(bytes.fromhex(line))), flush=True)
