"""Score `convert --verify` on sound conversions: it must pass whatever `convert` writes without it.

    tests/reference/py tests/reference/verify.py [--tool PATH] [--only SUBSTRING] [--seed N]

Each export goes through each of CONVERSIONS. convert.py, simplify.py and precision.py judge the same results with the
exports' own data, so a refusal here is a false alarm. The score has the largest error for each class of precision.
"""

from __future__ import annotations

import os
import tempfile
from collections import defaultdict
from pathlib import Path

from common import conclude, errors_of, exported_cases, run_tool
from compare import runtime_library
from repairs import option_parser

CONVERSIONS = ("--opset 13", "--simplify", "--precision float16")


def main() -> None:
    options = option_parser(__doc__).parse_args()
    os.environ["ONNXVET_RUNTIME"] = str(runtime_library())
    misses, errors, written, ties = [], defaultdict(list), 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        for folder in (case for case in exported_cases(options.models) if options.only in case.name):
            for conversion in CONVERSIONS:
                command = ["convert", folder / "model.onnx", *conversion.split(), "-o", Path(scratch) / "out.onnx"]
                if run_tool(options.tool, *command)[0]:
                    continue
                written += 1
                status, report = run_tool(options.tool, *command, "--verify", "--seed", options.seed)
                if status:
                    misses.append(f"{folder.name}, {conversion}: {[e['message'] for e in errors_of(report)] or status}")
                    continue
                model = report["models"][0]
                ties += any(finding["rule"] == "compare/tie" for finding in model["findings"])
                measured = (output for output in model["run"]["outputs"] if "near_ties" not in output)
                errors[model["run"]["precision"]] += [output["relative_error"] for output in measured]
    largest = ", ".join(f"{precision} {max(found):.2g}" for precision, found in sorted(errors.items()))
    score = f"verify: {written - len(misses)}/{written} conversions pass, {ties} with ties; largest errors: {largest}"
    conclude(score, written > 0 and not misses, misses)


if __name__ == "__main__":
    main()
