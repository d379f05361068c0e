"""Does the module that `annotate --python` writes compute what its model does, and can it be trained?

    py modules.py [--tool PATH] [--only SUBSTRING]

Each exported model, and each conformance case with a subgraph, is written out, imported and run on its data sets.
None may be wrong; nine in ten of the exports in ONNX's own domain must be written; a ResNet's first weight must get
a gradient. Models with types that PyTorch cannot hold are left out.
"""

import argparse
import importlib.util
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import common
import onnx
import pytorch
import torch

MIN_WRITTEN = 0.9


def written_module(tool, case, folder):
    status, report = common.run_tool(tool, "annotate", case / "model.onnx", "--python", folder / "model.py")
    if status == 1 and not list(folder.iterdir()):
        raise pytorch.NoCall(common.errors_of(report)[0]["message"])
    spec = importlib.util.spec_from_file_location("written", folder / "model.py")
    source = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(source)
    return source.Model()


def has_gradient(module, case, model):
    inputs = [info for info in model.graph.input if info.name not in {t.name for t in model.graph.initializer}]
    result = module(*pytorch.load_values(case / "test_data_set_0", "input", inputs))
    result.square().sum().backward()
    first = next(weight for weight in module.parameters() if weight.dim() == 4)
    return first.grad is not None and bool(first.grad.abs().sum() > 0)


def judge(tool, case):
    model = onnx.load(case / "model.onnx")
    with tempfile.TemporaryDirectory() as folder:
        modules = []

        def run(feeds):
            modules[:] = modules or [written_module(tool, case, Path(folder))]
            result = modules[0](*feeds.values())
            return list(result) if len(model.graph.output) > 1 else [result]

        kind, why = pytorch.verdict(case, model, run)
        trainable = kind == "right" and case.name.startswith("resnet") and "qdq" not in case.name
        if trainable and not has_gradient(modules[0], case, model):
            return "wrong", "its first weight gets no gradient"
    return kind, why


def has_subgraph(case):
    return any(a.HasField("g") for node in onnx.load(case / "model.onnx").graph.node for a in node.attribute)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=common.DEFAULT_TOOL)
    parser.add_argument("--only", default="", metavar="SUBSTRING")
    args = parser.parse_args()
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    suites = {"exported": common.exported_cases(), "subgraphs": list(filter(has_subgraph, common.conformance_cases()))}
    tallies, misses = {}, []
    for suite, cases in suites.items():
        tally = tallies[suite] = Counter()
        for case in (case for case in cases if args.only in case.name):
            kind, why = judge(args.tool, case)
            tally[kind] += 1
            misses += [f"{kind}: {case.name}: {why}"] if kind in ("wrong", "no call") else []
    exported = tallies["exported"]
    holds = exported["right"] >= MIN_WRITTEN * (exported["right"] + exported["no call"])
    holds &= not any(tally["wrong"] for tally in tallies.values())
    common.conclude(
        "modules: " + "; ".join(f"{s} {pytorch.score(t)}" for s, t in tallies.items()),
        holds,
        sorted(misses, reverse=True),
    )


if __name__ == "__main__":
    main()
