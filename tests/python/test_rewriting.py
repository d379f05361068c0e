import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import onnxruntime
import onnxvet
import pytest


def opset_of(model):
    return next(entry.version for entry in model.opset_import if entry.domain == "")


def test_each_form_of_a_model_gives_its_like():
    model = onnx.load("encoder.onnx")
    untouched = model.SerializeToString()
    older = onnxvet.convert(model, opset=13, simplify=True)
    data = onnxvet.convert(untouched, opset=13, simplify=True)
    report = onnxvet.convert("encoder.onnx", output=Path("older.onnx"), opset=13, simplify=True)
    assert opset_of(older) == 13 and model.SerializeToString() == untouched
    assert type(data) is bytes and onnx.load_from_string(data) == older == onnx.load("older.onnx")
    assert report.ok and report.models[0]["output"] == "older.onnx"


def test_a_model_in_memory_can_go_to_a_file():
    report = onnxvet.convert(onnx.load("encoder.onnx"), "-", opset=13)
    assert report.ok and opset_of(onnx.load("-")) == 13


def test_a_returned_model_does_not_hide_its_warnings():
    model = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["": 17]> g (float[2] x, float[2] idle) => (float[2] y) { y = Relu(x) }'
    )
    with pytest.warns(onnxvet.ModelWarning, match="'idle'.*lint/unused-input") as caught:
        onnxvet.convert(model, opset=18)
    assert [warning.filename for warning in caught] == [__file__]


def test_a_path_needs_an_output():
    with pytest.raises(TypeError, match="needs output="):
        onnxvet.convert("encoder.onnx", opset=13)
    with pytest.raises(TypeError, match="needs output="):
        onnxvet.annotate("encoder.onnx")


@pytest.mark.parametrize(("function", "options"), [(onnxvet.convert, {"simplify": True}), (onnxvet.annotate, {})])
@pytest.mark.parametrize("output", [None, "out.onnx"])
def test_a_refusal_holds_the_report(function, options, output):
    with pytest.raises(onnxvet.Refused, match="Conv needs 16 input channels") as refusal:
        function(onnx.load("broken.onnx"), output, **options)
    assert len(refusal.value.report.errors) == 3
    assert not Path("out.onnx").exists()


def test_external_weights_are_never_dropped():
    onnxvet.convert("encoder.onnx", "split.onnx", external_data=True)
    hollow = onnx.load("split.onnx", load_external_data=False)
    with pytest.raises(onnxvet.Refused, match="give the model by its path"):
        onnxvet.convert(hollow, opset=21)
    assert onnxvet.compare("encoder.onnx", onnxvet.convert(onnx.load("split.onnx"), opset=21), run=True).ok


def test_annotate_gives_calls_and_a_module():
    annotated = onnxvet.annotate(onnx.load("classifier.onnx"))
    assert "torch.nn.Conv2d" in [entry.value for entry in annotated.graph.node[0].metadata_props]
    assert onnxvet.annotate("classifier.onnx", python="net.py").ok
    assert "nn.Conv2d" in Path("net.py").read_text()


def test_verify_runs_in_the_runtime_of_this_python():
    report = onnxvet.convert("encoder.onnx", "small.onnx", simplify=True, verify=True)
    assert report.models[0]["run"]["runtime"] == onnxruntime.__version__


@pytest.mark.parametrize("command", [[sys.executable, "-m", "onnxvet"], [Path(sys.executable).with_name("onnxvet")]])
def test_the_command_finds_it_too_in_an_environment_that_is_not_active(command):
    arguments = [*command, "convert", "encoder.onnx", "--simplify", "--verify", "-o", "small.onnx"]
    assert f"ONNX Runtime {onnxruntime.__version__}" in subprocess.check_output(arguments, text=True)


def test_a_named_runtime_comes_first(monkeypatch):
    monkeypatch.setenv("ONNXVET_RUNTIME", "missing.so")
    with pytest.raises(onnxvet.Error, match="missing.so"):
        onnxvet.compare("encoder.onnx", "encoder.onnx", run=True)


def test_an_input_is_an_array_or_a_file():
    tokens = np.ones((3, 7), np.int64)
    np.save("tokens.npy", tokens)
    for given in (tokens, "tokens.npy"):
        run = onnxvet.compare("encoder.onnx", "encoder.onnx", run=True, input={"tokens": given}).models[1]["run"]
        assert run["given_inputs"] == ["tokens"]
    with pytest.raises(onnxvet.Error, match=r"holds int64\[7\]"):
        onnxvet.compare("encoder.onnx", "encoder.onnx", run=True, input={"tokens": tokens[0]})
