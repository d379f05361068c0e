"""Does convert --standard give models of standard operators alone that compute the same?

    py standard.py [--tool PATH] [--models FOLDER] [--only SUBSTRING] [--verbose]

It converts each export that has operators of ONNX Runtime's own and, with --models, each language model; llms.py says
what FOLDER holds. The output must pass onnx.checker, keep the inputs and outputs, and give the recorded outputs in
ONNX Runtime. A language model that this runtime runs is also held against it over a prompt and steps of decoding: for
one sample and for several of unequal length, with a cache that grows and with one that has room to spare.

No model may differ or be refused. Exports with a Tokenizer, and language models that no release loads, are left out.
"""

from __future__ import annotations

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from common import CACHE, DEFAULT_TOOL, conclude, run_tool
from convert import nodes_of
from llms import NOISE, ROUNDED_NOISE, Case, interface, read_cases
from reports import Miss, one_line, require, require_success

Tensors = dict[str, np.ndarray]

# Each sample's tokens in the prompt, the new tokens of each later step, and the length of a cache with room to spare.
DIALOGUES = (((5,), (1, 3, 1), 0), ((4,), (1, 2), 12), ((6, 2, 4), (1, 1), 0), ((1, 3), (1, 1), 9))
VOCABULARY = 50
WITHOUT_STANDARD_FORM = {"Tokenizer"}


def foreign_operators(model: onnx.ModelProto) -> set[str]:
    version = next((entry.version for entry in model.opset_import if not entry.domain), 1)
    return {
        node.op_type
        for node in nodes_of(model)
        if node.domain.startswith("com.microsoft") or not (node.domain or onnx.defs.has(node.op_type, version))
    }


def can_be_standard(path: Path) -> bool:
    operators = foreign_operators(onnx.load(path, load_external_data=False))
    return bool(operators) and not operators & WITHOUT_STANDARD_FORM


class Runner:
    """A model in ONNX Runtime, whose optimizers would fuse the standard operators again."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        # Reuse goes by the declared shapes, which some language models have wrong.
        options.enable_mem_reuse = False
        try:
            self.session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise Miss(f"it does not load: {one_line(error)[-200:]}") from None

    def run(self, feeds: Tensors) -> Tensors:
        try:
            results = self.session.run(None, feeds)
        except Exception as error:
            raise Miss(f"it does not run: {one_line(error)[-200:]}") from None
        return {value.name: result for value, result in zip(self.session.get_outputs(), results, strict=True)}


def require_close(name: str, got: np.ndarray, want: np.ndarray, noise: float) -> None:
    found = f"'{name}' is {got.dtype}{list(got.shape)}, not {want.dtype}{list(want.shape)}"
    require((got.dtype, got.shape) == (want.dtype, want.shape), found)
    gap = np.abs(got.astype(float) - want).max(initial=0) / (np.abs(want).max(initial=0) or 1)
    require(gap <= noise, f"'{name}' differs by up to {gap:.1%}")


def as_caches(outputs: Tensors) -> Tensors:
    """The present states, under the names of the inputs that take them back."""
    return {
        name.replace("present.", "past_key_values.").replace("present_", "past_"): tensor
        for name, tensor in outputs.items()
        if name.startswith("present")
    }


def first_caches(case: Case, batch: int, room: int) -> Tensors:
    """The recorded states for each sample, but zeros for those that grow."""
    later, caches = as_caches(case.recorded("output")), {}
    for name, tensor in case.recorded("input").items():
        if name in later and later[name].shape != tensor.shape:
            caches[name] = np.zeros((batch, tensor.shape[1], room, *tensor.shape[3:]), tensor.dtype)
        elif name.startswith("past"):
            caches[name] = tensor[:1].repeat(batch, 0)
    return caches


def fitted(feeds: Tensors, recorded: Tensors) -> Tensors:
    """Those that the model takes, in its types and layouts."""
    if "inputs_embeds" in recorded:
        table = np.random.default_rng(0).normal(size=(VOCABULARY, recorded["inputs_embeds"].shape[-1]))
        feeds = feeds | {"inputs_embeds": table[feeds["input_ids"]]}
    if "position_ids" in recorded and recorded["position_ids"].ndim == 3:
        feeds = feeds | {"position_ids": np.stack([feeds["position_ids"]] * len(recorded["position_ids"]))}
    return {name: tensor.astype(recorded[name].dtype) for name, tensor in feeds.items() if name in recorded}


def steps_of(prompt: tuple[int, ...], later: tuple[int, ...]) -> Iterator[tuple[Tensors, np.ndarray]]:
    """The inputs of each step but the caches, and which of its tokens are not padding."""
    rng = np.random.default_rng(0)
    before, lengths = np.zeros(len(prompt), np.int64), np.array(prompt)
    for count in (*later, 0):
        positions = before[:, None] + np.arange((lengths - before).max())
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = rng.integers(0, VOCABULARY, positions.shape)
        feeds = {"input_ids": ids, "position_ids": positions, "attention_mask": mask.astype(np.int64)}
        yield feeds, positions < lengths[:, None]
        before, lengths = lengths, lengths + count


def require_same_dialogues(case: Case, converted: Runner, noise: float) -> int:
    """Give the count of steps that were compared. Each model goes on from its own caches."""
    recorded = case.recorded("input")
    try:
        original = Runner(case.path)
    except Miss:
        return 0
    compared = 0
    for prompt, later, room in DIALOGUES:
        old = new = first_caches(case, len(prompt), room)
        for feeds, is_token in steps_of(prompt, later):
            try:
                want = original.run(fitted(feeds, recorded) | old)
            except Miss:  # Not every model takes a cache with room to spare.
                break
            got = converted.run(fitted(feeds, recorded) | new)
            # What the runtime computes for padding comes from memory that it has not set.
            require_close(f"logits after {prompt}", got["logits"][is_token], want["logits"][is_token], noise)
            old, new = old | as_caches(want), new | as_caches(got)
            compared += 1
    return compared


def judge(tool: str, case: Case, counts: Counter[str]) -> None:
    before = onnx.load(case.path, load_external_data=False)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "standard.onnx"
        require_success(run_tool(tool, "convert", "--standard", case.path, "-o", output), "convert --standard")
        after = onnx.load(output, load_external_data=False)
        require(not foreign_operators(after), f"it keeps {sorted(foreign_operators(after))}")
        require(interface(after) == interface(before), "its inputs or outputs have changed")
        try:
            # The language models declare wrong shapes, which a full check would find in the output too.
            onnx.checker.check_model(output, full_check=not case.refusals)
        except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
            raise Miss(f"onnx.checker rejects it: {one_line(error)[:200]}") from None
        if not (feeds := case.recorded("input")):
            return
        exact = (onnx.TensorProto.FLOAT, onnx.TensorProto.INT64)
        noise = NOISE if all(tensor.data_type in exact for tensor in before.graph.initializer) else ROUNDED_NOISE
        converted = Runner(output)
        got = converted.run(feeds)
        for name, want in case.recorded("output").items():
            require_close(name, got[name], want, noise)
        counts["recorded"] += 1
        if "logits" in got and any(name.startswith("past") for name in feeds):
            counts["steps"] += require_same_dialogues(case, converted, noise)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=DEFAULT_TOOL, metavar="PATH")
    parser.add_argument("--models", type=Path, metavar="FOLDER")
    parser.add_argument("--only", default="", metavar="SUBSTRING")
    parser.add_argument("--verbose", action="store_true")
    args = parser.parse_args()
    cases = {
        path.parent.name: Case(path, {})
        for path in sorted((CACHE / "models").glob("*/model.onnx"))
        if args.only in path.parent.name and can_be_standard(path)
    }
    if args.models:
        cases |= {name: case for name, case in read_cases(args.models).items() if args.only in name and case.sound}
    if not cases:
        parser.error("no model matches")

    misses, counts = [], Counter[str]()
    for name, case in cases.items():
        own = Counter[str]()
        try:
            judge(args.tool, case, own)
        except Miss as miss:
            misses.append(f"{name}: {miss}")
        counts += own
        if args.verbose:
            print(f"{name}: {dict(own)}")
    summary = (
        f"standard: {len(cases) - len(misses)}/{len(cases)} right; {counts['recorded']} give their recorded outputs, "
        f"and {counts['steps']} steps of decoding agree"
    )
    conclude(summary, not misses, misses)


if __name__ == "__main__":
    main()
