"""Time and memory of the rewrites that stream weights, on speed.py's model of 1 GB, against cp.

    py streaming.py [--tool PATH]

The tool and cp take turns, and each figure is the median of its runs. A time is shown as wall/CPU, and holds as in
speed.py. A run counts only if its output passes `check`, and has shrunk as it should.
"""

from __future__ import annotations

import argparse
import statistics
from dataclasses import dataclass
from pathlib import Path

from common import DEFAULT_TOOL, conclude, run_tool
from speed import FOLDER, Cost, measure, scratch, workload

RUNS = 5


@dataclass(frozen=True)
class Job:
    options: tuple[str, ...]
    max_over_cp: float
    max_size: float  # Of the input's.
    max_mib: int = 100


JOBS = (
    Job(("--simplify",), 1.5, 1),
    Job(("--precision", "float16"), 2, 0.55),
    Job(("--fix",), 1.25, 1.001, 30),
    Job(("--inputs", "FIRST", "--outputs", "LAST"), 1.25, 1.001, 30),
)


def cut_names(tool: str, source: Path) -> dict[str, str]:
    """Values near the two ends, so that a cut between them copies nearly all weights."""
    values = run_tool(tool, "inspect", source)[1]["models"][0]["values"]
    hidden = [value["name"] for value in values if len(value["shape"] or ()) == 3]
    return {"FIRST": hidden[1], "LAST": hidden[-2]}


def median(costs: list[Cost]) -> Cost:
    return Cost(*(statistics.median(getattr(cost, key) for cost in costs) for key in ("wall", "cpu", "rss")))


def race(tool: str, job: Job) -> list[str]:
    [source], output, name = workload("inline_1gb"), scratch("output"), " ".join(job.options)
    names = cut_names(tool, source)
    options = [names.get(option, option) for option in job.options]
    copies, runs = [Cost() for _ in range(RUNS)], [Cost() for _ in range(RUNS)]
    try:
        for copy, run in zip(copies, runs):
            output.unlink(missing_ok=True)
            measure(copy, "cp", "--reflink=never", source, output)
            output.unlink()
            if measure(run, tool, "convert", source, *options, "-o", output)[0]:
                return [f"{name} failed"]
        if run_tool(tool, "check", output)[0] or output.stat().st_size >= job.max_size * source.stat().st_size:
            return [f"{name} wrote a model that fails its check, or is too large"]
    finally:
        output.unlink(missing_ok=True)
    ours, theirs = median(runs), median(copies)
    wall, cpu = ours.over(theirs)
    print(f"{name}: {ours} ms and {ours.rss:.1f} MiB; cp {theirs} ms; {wall:.2f}/{cpu:.2f} times cp")
    slow = min(wall, cpu) > job.max_over_cp or wall > 2 * job.max_over_cp
    misses = [f"{name} takes {wall:.2f}/{cpu:.2f} times cp, the bar is {job.max_over_cp}"] * slow
    return misses + [f"{name} takes {ours.rss:.0f} MiB, the bar is {job.max_mib}"] * (ours.rss >= job.max_mib)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=DEFAULT_TOOL)
    tool = parser.parse_args().tool
    FOLDER.mkdir(parents=True, exist_ok=True)
    misses = [miss for job in JOBS for miss in race(tool, job)]
    conclude(f"streaming: {len(misses)} bars missed", not misses, misses)


if __name__ == "__main__":
    main()
