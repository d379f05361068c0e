"""Does the module that `annotate --python` writes load the checkpoints that its users have, and train as they expect?

    py checkpoints.py [--tool PATH] [--only SUBSTRING]      # from the project's root

release   The last release writes a module for each export and each awkward graph. Its parameters are changed and
          saved. Today's module must load that file, and then compute what the changed one does.
original  A network is built anew, with other weights than were exported. The module must load its state_dict()
          strictly and compute the same, and have the same parameters.
training  A network is exported with its BatchNorm and Dropout in either mode. The module must start in that mode,
          and follow the original in both.
refusals  A checkpoint that does not fit must not load.
"""

import argparse
import contextlib
import io
import logging
import runpy
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import common
import compatible
import make_models
import modules
import onnx
import pytest
import pytorch
import torch
from safetensors.torch import save_file
from torch import nn

# The exports in which no layer was folded into another, and no weight was quantized or left out.
ORIGINALS = {
    "bert_dynamo20": make_models.bert,
    "bert_script17": make_models.bert,
    "gpt2_dynamo18_unoptimized": make_models.gpt2,
    "gpt2_script14": make_models.gpt2,
    "llama_dynamo18_external": make_models.llama,
    "llama_dynamo23": make_models.llama,
    "llama_script17": make_models.llama,
    "mixer_script17_functions": make_models.mixer,
    "recurrence_script13": make_models.recurrence,
    "resnet10_script9": make_models.resnet10,
    "router_dynamo18": make_models.router,
    "stylizer_dynamo22": make_models.stylizer,
    "stylizer_script9": make_models.stylizer,
    "vit_dynamo20": make_models.vit,
    "vit_script17": make_models.vit,
}
CLOSE = {"rtol": 1e-3, "atol": 1e-4}


def model_class(tool, model, source):
    """None if the tool refuses."""
    common.run_tool(tool, "annotate", model, "--python", source)
    return runpy.run_path(str(source))["Model"] if source.exists() else None


def as_list(results):
    return list(results) if isinstance(results, tuple | list) else [results]


@torch.no_grad()
def judge_release(tool, release, path, inputs, folder):
    try:
        old_class = model_class(release, path, folder / "old.py")
    except SyntaxError:  # Nobody has weights from a module that never ran.
        return False
    if not old_class:
        return False
    old = old_class()
    for parameter in old.parameters():
        parameter *= 1 + 0.05 * torch.randn_like(parameter)
    save_file(old.state_dict(), folder / "tuned.safetensors")
    new = model_class(tool, path, folder / "new.py")(folder / "tuned.safetensors")
    pytorch.compare(as_list(new(*inputs)), as_list(old(*inputs)), pytorch.noise_of(onnx.load(path), {}))
    return True


@torch.no_grad()
def judge_original(tool, case, folder):
    net = ORIGINALS[case.name]().settle()
    module = model_class(tool, case / "model.onnx", folder / "new.py")()
    module.load_state_dict(net.module.state_dict())
    inputs = net.sample(1)
    torch.testing.assert_close(as_list(module(*inputs)), as_list(net.module(*inputs)), **CLOSE)
    learned = dict(net.module.named_parameters(remove_duplicate=False))
    tables = [name for name, _ in module.named_parameters() if name not in learned]
    frozen = [name for name, _ in module.named_buffers() if name in learned]
    assert not tables and not frozen, f"parameters that the original lacks: {tables}; buffers that it learns: {frozen}"
    return True


class Twins(nn.Module):
    """Calls one tower twice. Its weights are as PyTorch first sets them, so that exporters store equal ones once."""

    def __init__(self):
        super().__init__()
        self.tower = nn.Sequential(nn.Linear(4, 6), nn.BatchNorm1d(6, momentum=0.25), nn.ReLU(), nn.Dropout(0.25))
        self.norms = nn.ModuleList(nn.LayerNorm(6) for _ in range(2))
        self.register_buffer("mask", torch.ones(6, 6).tril())

    def forward(self, left, right):
        return (self.norms[0](self.tower(left)) * self.norms[1](self.tower(right))) @ self.mask


def judge_training(tool, trains, folder):
    net, inputs = Twins().train(trains), (torch.randn(5, 4), torch.randn(5, 4))
    with contextlib.redirect_stdout(io.StringIO()):
        torch.onnx.export(
            net, inputs, folder / "twins.onnx", dynamo=False, opset_version=17, do_constant_folding=False,
            training=torch.onnx.TrainingMode.PRESERVE,
        )  # fmt: skip
    module = model_class(tool, folder / "twins.onnx", folder / "new.py")()
    assert module.training == trains, "it starts in the other mode"
    module.load_state_dict(net.state_dict())
    assert dict(module.named_parameters()).keys() == dict(net.named_parameters()).keys()
    # An export for inference has no Dropout.
    net.tower[3].p *= trains
    for mode in (True, False):
        results = []
        for each in (net, module):
            torch.manual_seed(0)
            results.append(each.train(mode)(*inputs))
        torch.testing.assert_close(*results, **CLOSE)
    torch.testing.assert_close(module.tower[1].running_var, net.tower[1].running_var, **CLOSE)
    return True


def judge_refusals(tool, folder):
    """A key too many, and tied weights that differ, are errors."""
    model = modules.awkward_model(
        """(float[3,2] y) <float[2,2] "a.weight" = {2, 3, 4, 5}, float[2] gain = {6, 7}, float half = {0.5}> {
        ["/a/Gemm"] t = Gemm<transB = 1>(x, "a.weight")  ["/b/Gemm"] u = Gemm<transB = 1>(t, "a.weight")
        v = Mul(u, gain)  y = Mul(v, half) }"""
    )
    onnx.save(model, folder / "model.onnx")
    module = model_class(tool, folder / "model.onnx", folder / "new.py")()
    weight, gain = torch.ones(2, 2), torch.ones(2)
    module.load_state_dict({"a.weight": weight, "b.weight": weight, "gain": gain})
    module.load_state_dict({"a_weight": weight, "gain": gain, "half_1": torch.tensor(0.5)})
    with pytest.raises(AssertionError, match="b.weight is not a.weight"):
        module.load_state_dict({"a.weight": weight, "b.weight": -weight, "gain": gain})
    with pytest.raises(RuntimeError, match="junk"):
        module.load_state_dict({"a_weight": weight, "gain": gain, "junk": gain})
    return True


def judge_export(tool, release, case, folder):
    model = onnx.load(case / "model.onnx", load_external_data=False)
    try:
        inputs = modules.first_inputs(case, model)
    except pytorch.ForeignType:
        return False
    return judge_release(tool, release, case / "model.onnx", inputs, folder)


def judge_awkward(tool, release, graph, folder):
    onnx.save(modules.awkward_model(graph), folder / "model.onnx")
    return judge_release(tool, release, folder / "model.onnx", (torch.randn(3, 2), torch.tensor(3)), folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=common.DEFAULT_TOOL)
    parser.add_argument("--only", default="", metavar="SUBSTRING")
    args = parser.parse_args()
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    release = str(compatible.build(compatible.RELEASE) / common.DEFAULT_TOOL)
    exports = common.exported_cases()
    trials = [("release", case.name, judge_export, (release, case)) for case in exports]
    trials += [("release", name, judge_awkward, (release, graph)) for name, graph in modules.AWKWARD.items()]
    trials += [("original", case.name, judge_original, (case,)) for case in exports if case.name in ORIGINALS]
    trials += [("training", f"twins, training={mode}", judge_training, (mode,)) for mode in (True, False)]
    trials += [("refusals", "odd checkpoints", judge_refusals, ())]
    right, tried, misses = Counter(), Counter(), []
    for part, name, judge, operands in trials:
        if args.only not in f"{part} {name}":
            continue
        torch.manual_seed(0)
        try:
            with tempfile.TemporaryDirectory() as folder:
                counts = judge(args.tool, *operands, Path(folder))
            right[part] += counts
            tried[part] += counts
        except Exception as error:
            tried[part] += 1
            misses.append(f"{part}: {name}: {' '.join(repr(error).split())[:400]}")
    summary = ", ".join(f"{part} {right[part]}/{count}" for part, count in tried.items())
    common.conclude(f"checkpoints: {summary}", bool(tried) and not misses, misses)


if __name__ == "__main__":
    main()
