import importlib.metadata
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxvet
import pytest
from onnxvet import _flags, _options


def printed(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True)


@pytest.mark.parametrize("command", ["check", "inspect", "convert", "annotate", "compare"])
def test_every_option_of_a_command_is_a_keyword(command):
    options = set(re.findall(r"^ +(?:-\w, )?--([\w-]+)", printed("-m", "onnxvet", command, "--help"), re.MULTILINE))
    keywords = getattr(_options, f"{command.title()}Options").__annotations__.keys() - _flags.PLURALS.keys()
    assert {keyword.replace("_", "-") for keyword in keywords} == options - {"output", "help", "version"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"ir_version": 8, "fix": True, "simplify": False, "opset": None}, ["--ir-version=8", "--fix"]),
        ({"strict": 0, "fix": np.True_, "config": "-"}, ["--fix", "--config=./-"]),
        ({"seed": 0, "tolerance": 1e-5, "timeout": np.int64(9)}, ["--seed=0", "--tolerance=1e-05", "--timeout=9"]),
        ({"targets": ("a", Path("b.json")), "target": "c"}, ["--target=a", "--target=b.json", "--target=c"]),
        ({"outputs": ["--a", "b,c"], "inputs": []}, ["--outputs=--a", "--outputs=b,c"]),
        ({"opset": {"ai.onnx.ml": 3}, "dims": {"a + b": 9}}, ["--opset=ai.onnx.ml=3", "--dim=a + b=9"]),
        ({"shape": {"x": ["n", 3, None], "scalar": []}}, ["--shape=x=n,3,?", "--shape=scalar="]),
    ],
)
def test_values_become_flags(options, expected, tmp_path):
    assert list(_flags.flags(options, _options.ConvertOptions, tmp_path)) == expected


def test_a_target_is_checked():
    assert not onnxvet.check("encoder.onnx", targets=["onnxruntime-1.15"]).ok
    assert onnxvet.check(
        onnxvet.convert(onnx.load("encoder.onnx"), target="onnxruntime-1.15"), target="onnxruntime-1.15"
    )


def test_mistakes_name_their_cause():
    with pytest.raises(TypeError, match="unexpected keyword argument 'simplify'"):
        onnxvet.check("encoder.onnx", simplify=True)
    with pytest.raises(TypeError, match="not list"):
        onnxvet.check(["encoder.onnx"])
    with pytest.raises(onnxvet.Error, match="no built-in target 'onnxruntime-0.1'"):
        onnxvet.check("encoder.onnx", target="onnxruntime-0.1")
    with pytest.raises(onnxvet.Error, match="cannot read missing.onnx") as error:
        onnxvet.convert("missing.onnx", "out.onnx", fix=True)
    assert not isinstance(error.value, onnxvet.Refused)


@pytest.mark.parametrize("options", [{"target": True}, {"config": False}, {"inputs": {"tokens": np.ones(3)}}])
def test_a_value_of_the_wrong_kind_is_refused(options):
    with pytest.raises(TypeError, match=f"{next(iter(options))}= cannot be a"):
        onnxvet.convert("encoder.onnx", "out.onnx", fix=True, **options)


def test_a_report_is_no_model():
    with pytest.raises(TypeError, match="a report is no model"):
        onnxvet.check(onnxvet.convert("encoder.onnx", "out.onnx", fix=True))


def test_the_package_needs_nothing_else():
    assert not importlib.metadata.requires("onnxvet")
    modules = printed("-c", "import onnxvet, sys; onnxvet.check('encoder.onnx'); print(*sys.modules)").split()
    assert not {"onnx", "onnxruntime", "numpy", "typing_extensions"} & set(modules)


def test_the_package_and_the_program_have_one_version():
    assert printed("-m", "onnxvet", "--version") == f"onnxvet {onnxvet.__version__}\n"


def test_the_manual_runs(root):
    blocks = [
        block
        for page in ("README.md", "docs/python.md")
        for block in re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
    ]
    Path("examples").symlink_to(root / "examples")
    assert blocks
    exec("\n".join(blocks), {})
