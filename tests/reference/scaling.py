"""Does each command's time grow linearly with the nodes?

    py scaling.py [--tool PATH] [--only JOB,...]

It runs each of the JOBS on speed.py's workloads of 10,000 and 100,000 nodes, by turns, as a machine's speed drifts.
A figure is the median CPU time of 3 runs.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import common
import onnx
import speed

MAX_GROWTH = 15
RUNS = 3
LAYERS = {"nodes_10k": 110, "nodes_100k": 1100}
Maker = Callable[[str, Path, Path], None]


def converted(options: str) -> Maker:
    def make(tool: str, model: Path, made: Path) -> None:
        if common.run_tool(tool, "convert", model, "-o", made, *options.split())[0]:
            raise SystemExit(f"convert {options} failed on {model}")

    return make


def damaged(_tool: str, model: Path, made: Path) -> None:
    """Every node is out of order, and has the name of many others."""
    proto = onnx.load(model)
    proto.graph.node.reverse()
    for node in proto.graph.node:
        node.name = node.op_type
    onnx.save(proto, made)


@dataclass(frozen=True)
class Job:
    line: str
    proof: str  # Words of the report that show that the work was done.
    make: Maker | None = None  # Writes {made} from the workload.


WRITE = "convert {model} -o {out}.onnx"
JOBS = {
    "inspect": Job("inspect {model} --dim batch=1 --dim sequence=16", "arena"),
    "simplify": Job(f"{WRITE} --simplify", "fuse-layer-norm"),
    "float16": Job(f"{WRITE} --precision float16", "float16"),
    "fix": Job("convert {made} -o {out}.onnx --fix", "graph/", damaged),
    "cut": Job(f"{WRITE} --outputs {{middle}}", "written"),
    "shape": Job(
        "convert {made} -o {out}.onnx --shape inputs_embeds=n,16,8 --shape attention_mask=n,1,1,16",
        "[n,16,2]",
        converted("--dim batch=1 --dim sequence=16 --simplify"),
    ),
    "target": Job(f"{WRITE} --target opencv-4.13", "as the target would not take it otherwise"),
    "compare": Job("compare {model} {made}", "LayerNormalization", converted("--simplify")),
    "weights": Job("check {model} --weights", "ok"),
    "python": Job("annotate {model} --python {out}.py", "written"),
}


def prepared_line(tool: str, job: Job, workload: str, folder: Path) -> list[str]:
    (model,) = speed.workload(workload)
    fields = {
        "model": model,
        "made": folder / f"{workload}.onnx",
        "out": folder / "out",
        "middle": f"/model/encoder/layers.{LAYERS[workload] // 2}/Add_output_0",
    }
    if job.make:
        job.make(tool, model, fields["made"])
    return [word.format(**fields) for word in job.line.split()]


def seconds(tool: str, job: Job, line: list[str]) -> float:
    cost = speed.Cost()
    status, printed = speed.measure(cost, tool, *line)
    if status or not any(job.proof in each for each in printed):
        raise SystemExit(f"{' '.join(line)}: exit status {status}, or no {job.proof!r} in {printed[-8:]}")
    return cost.cpu


def median_seconds(tool: str, job: Job) -> list[float]:
    """One figure for each workload."""
    with tempfile.TemporaryDirectory() as folder:
        lines = [prepared_line(tool, job, workload, Path(folder)) for workload in LAYERS]
        rounds = [[seconds(tool, job, line) for line in lines] for _ in range(RUNS)]
    return [statistics.median(times) for times in zip(*rounds)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=common.DEFAULT_TOOL)
    parser.add_argument("--only", type=lambda text: text.split(","), default=list(JOBS), metavar="JOB,...")
    args = parser.parse_args()
    if not set(args.only) <= set(JOBS):
        parser.error(f"the jobs are {', '.join(JOBS)}")
    speed.FOLDER.mkdir(parents=True, exist_ok=True)
    print(f"{'CPU ms':10}{'10,000':>10}{'100,000':>10}{'growth':>10}")
    misses = []
    for name in args.only:
        small, large = (1000 * each for each in median_seconds(args.tool, JOBS[name]))
        print(f"{name:10}{small:10.0f}{large:10.0f}{large / small:10.1f}", flush=True)
        if large > MAX_GROWTH * small:
            misses.append(f"{name} grows {large / small:.1f} times")
    within = len(args.only) - len(misses)
    common.conclude(f"scaling: {within}/{len(args.only)} jobs grow at most {MAX_GROWTH} times", not misses, misses)


if __name__ == "__main__":
    main()
