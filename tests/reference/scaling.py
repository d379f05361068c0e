"""Does `inspect`, with its memory plan and fusions, grow linearly with the nodes?

    py scaling.py [--tool PATH]

It times speed.py's workloads of 10,000 and 100,000 nodes with their sizes bound, each at the least of 15 runs.
"""

import argparse

import common
import speed

MAX_GROWTH = 15
RUNS = 15


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=common.DEFAULT_TOOL)
    tool = parser.parse_args().tool
    costs = {"nodes_10k": speed.Cost(), "nodes_100k": speed.Cost()}
    for _ in range(RUNS):
        for name, cost in costs.items():
            status, lines = speed.measure(
                cost, tool, "inspect", *speed.workload(name), "--dim", "batch=1", "--dim", "sequence=16"
            )
            if status or not any("arena" in line for line in lines):
                raise SystemExit(f"inspect gave no memory plan for {name}")
    small, large = (1000 * cost.wall for cost in costs.values())
    summary = f"inspect: {small:.0f} ms on 10,000 nodes, {large:.0f} ms on 100,000"
    summary += f": {large / small:.1f} times (bar {MAX_GROWTH})"
    common.conclude(summary, large <= MAX_GROWTH * small)


if __name__ == "__main__":
    main()
