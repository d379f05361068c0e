"""Does each rewrite in tests/unit/test_opsets_*.c, test_patterns_*.c and test_workarounds_*.c compute the same?

    py adapters.py [--tool PATH] [--only SUBSTRING] [--verbose]

The unit tests beside the tool, which must be built, save each row's model before and after. Both then run on random
inputs, with each symbolic dimension at several sizes and at 0, in onnxruntime or else in onnx.reference. No pair may
differ. A row that neither runs is listed as unverified. It also fails if a test program does, or if a whole run
verifies fewer than LEAST_VERIFIED rows.
"""

import argparse
import os
import subprocess
import tempfile
import zlib
from collections import Counter
from pathlib import Path

import common
import convert
import numpy as np
import onnx

UNIT_TESTS = Path(__file__).resolve().parents[1] / "unit"
SOURCES = "test_opsets_*.c test_patterns_*.c test_workarounds_*.c"
ORACLES = (convert.run_onnxruntime, convert.run_reference)
NEWEST_RUNNABLE = 26
# Rows that stop being saved or run would otherwise pass unnoticed. Raise this as rows are added.
LEAST_VERIFIED = 878
# Rows whose source ONNX Runtime computes against the specification, so that onnx.reference gives the truth.
RUNTIME_FAULTS = {
    "capped scores": "it gives the scores from before softcap",
    "certain draws": "it draws 1 with the probability 1-p",
    "Erf at the edges": "on some processors it gives 1 for NaN",
    "a probability": "1.26 gives -p for 1-p, unlike 1.15 and scikit-learn",
    "wrapping a symbolic size": "it reads past an axis that is shorter than the pad",
    "16-bit floats": "it truncates",
    "a real signal from one side": "it takes onesided for a forward transform",
}
# Rows that are not tried on empty inputs.
EMPTY_FAULTS = {
    **dict.fromkeys(("bytes", "negative axes", "the last index"), "the runtime skips an empty tensor's negative axes"),
    **dict.fromkeys(("no axes", "no axes still square"), "the runtime reduces an empty tensor despite noop"),
    **dict.fromkeys(("saved statistics are computed", "training_mode is computed"), "an empty batch has no mean"),
    "sums of an open length": "the runtime leaves a sum of no products unset",
    "two forward layers": "the runtime leaves the states unset after no steps",
    "a batch of scans": "from opset 9 on, the runtime scans no empty axis",
    "zeros that could copy another size": "docs/converting.md lets it fail where two sizes are 0",
}


def random_value(rng, proto, size_of):
    if proto.HasField("sequence_type"):
        return [random_value(rng, proto.sequence_type.elem_type, size_of) for _ in range(3)]
    if proto.HasField("optional_type"):
        return random_value(rng, proto.optional_type.elem_type, size_of)
    shape = [d.dim_value if d.HasField("dim_value") else size_of(d.dim_param) for d in proto.tensor_type.shape.dim]
    dtype = onnx.helper.tensor_dtype_to_np_dtype(proto.tensor_type.elem_type)
    if dtype.kind == "O":
        return np.array(rng.choice(["a", "b", "c"], shape), object)
    if "float" in dtype.name:
        return np.array(rng.normal(0, 2, shape)).astype(dtype)
    # Wide integers are mostly indices, and narrow ones data.
    return np.array(rng.integers(0, 2 if dtype.itemsize > 2 or dtype.kind == "b" else 256, shape)).astype(dtype)


def make_runnable(path):
    """Import only what is used, and no newer an opset than the nodes need: the runtime refuses the very newest."""
    model = onnx.load(path)
    nodes = list(convert.nodes_of(model))
    used = [entry for entry in model.opset_import if entry.domain in {"", *(node.domain for node in nodes)}]
    for entry in used:
        if not entry.domain and all(n.domain or onnx.defs.has(n.op_type, NEWEST_RUNNABLE) for n in nodes):
            entry.version = min(entry.version, NEWEST_RUNNABLE)
    del model.opset_import[:]
    model.opset_import.extend(used)
    onnx.save(model, path)
    return model


def results_of(path, feed):
    results = []
    for oracle in ORACLES:
        try:
            results.append(convert.SANDBOX.call(oracle, path, [feed]))
        except convert.Failed as error:
            results.append(error)
    return results


def random_feeds(inputs):
    for seed, sizes in enumerate(((4, 6), (1, 2), (5, 3), (8, 8), (0, 3), (3, 0), (0, 0))):
        rng = np.random.default_rng(seed)

        def size_of(name, sizes=sizes):
            return sizes[zlib.crc32(name.encode()) >> 3 & 1]

        yield sizes, {value.name: random_value(rng, value.type, size_of) for value in inputs}


def judge(_tool, before):
    after = before.with_suffix(".after")
    inputs = convert.fed_inputs(make_runnable(before))
    make_runnable(after)
    verdict = ("unverified", "")
    for sizes, feed in random_feeds(inputs):
        if 0 in sizes and before.stem in EMPTY_FAULTS:
            continue
        old, new = results_of(before, feed), results_of(after, feed)
        if before.stem in RUNTIME_FAULTS:
            old[0] = convert.Failed(RUNTIME_FAULTS[before.stem])
        ran_old, ran_new = ([r for r in side if not isinstance(r, Exception)] for side in (old, new))
        if ran_old and ran_new:
            # Where the runtime runs both, it alone decides.
            oracles = 1 if ran_old[0] is old[0] and ran_new[0] is new[0] else len(ORACLES)
            differences = [convert.difference(got, want, 5) for got in ran_new[:oracles] for want in ran_old[:oracles]]
            if all(differences):
                return "wrong", f"at sizes {sizes}: {differences[0]}"
            verdict = ("right", "")
        elif not isinstance(old[0], Exception) and not convert.RUNTIME_LIMIT.search(str(new[0])):
            return "wrong", f"at sizes {sizes}: {new[0]}"
        elif verdict[0] != "right":
            verdict = ("unverified", str((new if ran_old else old)[0]))
    return verdict


def save_models(program, folder):
    """Run a test program so that it saves its models. Give what went wrong, or None."""
    try:
        done = subprocess.run([program], env=os.environ | {"SAVE_MODELS_TO": folder}, capture_output=True, check=False)
    except OSError as error:
        return f"it cannot run: {error.strerror}"
    if done.returncode < 0:
        return f"it died of signal {-done.returncode}"
    return f"it ended with status {done.returncode}" if done.returncode else None


def score_rows(description, title, sources, files, judge, least_verified):
    """Have each test program save its models, and judge each."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=common.DEFAULT_TOOL)
    parser.add_argument("--only", default="", metavar="SUBSTRING", help="of the test program's name")
    parser.add_argument("--verbose", action="store_true")
    args = parser.parse_args()
    counts, misses = Counter(), []
    # Going by the sources catches a program that is not built, and skips one that is left from a deleted test.
    for source in sorted(path for pattern in sources.split() for path in UNIT_TESTS.glob(pattern)):
        if args.only not in source.stem:
            continue
        program = Path(args.tool).parent / "tests/unit" / source.stem
        with tempfile.TemporaryDirectory() as folder:
            if fault := save_models(program, folder):
                misses.append(f"failed: {program.name}: {fault}")
            for path in sorted(Path(folder).glob(files)):
                kind, reason = judge(args.tool, path)
                counts[kind] += 1
                line = f"{kind}: {program.name}: {path.stem}: {reason[:300]}"
                if kind == "wrong":
                    misses.append(line)
                elif kind == "unverified" and args.verbose:
                    print(line)
    least = 1 if args.only else least_verified
    if counts["right"] < least:
        misses.insert(0, f"too few rows were verified: {counts['right']}, of at least {least}")
    summary = f"{title}: {counts['right']} right, {counts['unverified']} unverified, {counts['wrong']} wrong"
    common.conclude(summary, not misses, misses)


if __name__ == "__main__":
    score_rows(__doc__, "adapters", SOURCES, "*.before", judge, LEAST_VERIFIED)
