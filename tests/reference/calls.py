"""Does the call of each row in tests/unit/test_calls_*.c compute what its node does?

    py calls.py [--tool PATH] [--only SUBSTRING] [--verbose]

The unit tests beside the tool, which must be built, save each row's model. It is annotated and run from its calls on
random inputs, at several sizes, against onnxruntime or else onnx.reference. A row that neither runs is unverified.
It fails if a test program does, or if a whole run verifies fewer than LEAST_VERIFIED rows.

Some of the sizes are 0. There a call may raise an error, as docs/pytorch.md says, but a result must be that of one of
the two: the runtime departs from the specification when it reduces an empty tensor.
"""

import warnings

import adapters
import convert
import onnx
import pytorch
import torch

# Rows that stop being saved or run would otherwise pass unnoticed. Raise this as rows are added.
LEAST_VERIFIED = 425


def gives_float8(model):
    outputs = onnx.shape_inference.infer_shapes(model).graph.output
    return any("FLOAT8" in onnx.TensorProto.DataType.Name(info.type.tensor_type.elem_type) for info in outputs)


def difference(got, want, noise):
    try:
        pytorch.compare(got, pytorch.to_torch(want), noise)
    except ValueError as error:
        return error
    return None


def judge(tool, path):
    inputs = convert.fed_inputs(adapters.make_runnable(path))
    model = pytorch.annotate(tool, path, path.with_suffix(".annotated"))
    verdict = ("unverified", "")
    for sizes, feed in adapters.random_feeds(inputs):
        results = adapters.results_of(path, feed)
        # The runtime hands float8 back as bytes.
        results = results[1:] if gives_float8(model) else results
        expected = [result[0] for result in results if not isinstance(result, Exception)]
        if not expected:
            verdict = verdict if verdict[0] == "right" else ("unverified", str(results[0]))
            continue
        empty = any(getattr(value, "size", 1) == 0 for value in feed.values())
        try:
            tensors = {name: pytorch.to_torch(value) for name, value in feed.items()}
            with torch.no_grad():
                got = pytorch.run_graph(model, model.graph, tensors)
            noise = pytorch.noise_of(model, tensors)
            differences = [difference(got, want, noise) for want in (expected if empty else expected[:1])]
        except (pytorch.ForeignType, pytorch.NoCall, onnx.checker.ValidationError) as error:
            return "unverified", repr(error)
        except ValueError as error:
            if empty:
                continue
            differences = [error]
        if all(differences):
            return "wrong", f"at sizes {sizes}: {differences[0]}"
        verdict = ("right", "")
    return verdict


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    adapters.score_rows(__doc__, "calls", "test_calls_*.c", "*.onnx", judge, LEAST_VERIFIED)
