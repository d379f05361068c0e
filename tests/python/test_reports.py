import dataclasses
import json
import pickle
import subprocess
import sys
from pathlib import Path

import onnx
import onnxvet
import pytest

FORMS = {"str": str, "Path": Path, "bytes": lambda path: Path(path).read_bytes(), "ModelProto": onnx.load}
each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


@each_form
def test_a_sound_model_is_ok(form):
    report = onnxvet.check(form("encoder.onnx"))
    assert report.ok and report
    assert report.errors == []


@each_form
def test_findings_name_their_place(form):
    report = onnxvet.check(form("broken.onnx"))
    assert not report.ok and not report
    (finding,) = (error for error in report.errors if error.rule == "shape/mismatch")
    assert finding.severity == "error"
    assert finding.message.startswith("Conv needs 16 input channels")
    assert finding.help.startswith("change the channels")
    assert (finding.location.node_index, finding.location.op_type, finding.location.graph) == (4, "Conv", "")
    assert str(finding) == f"error: {finding.message} [shape/mismatch]"


def test_a_report_prints_as_the_command_does(capsys):
    print(onnxvet.check("broken.onnx", "encoder.onnx"))
    command = [sys.executable, "-m", "onnxvet", "check", "broken.onnx", "encoder.onnx"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, capsys.readouterr().out)


def test_pytest_shows_a_failed_report_whole(pytester, root):
    path = root / "examples" / "broken.onnx"
    pytester.makepyfile(f"""
        import onnxvet
        def test_model():
            report = onnxvet.check({str(path)!r})
            assert report.ok, report
    """)
    shown = pytester.runpytest_inprocess().stdout.str()
    assert all(line in shown for line in onnxvet.check(path).splitlines())
    assert "where False = <onnxvet.Report: failed, 3 findings>.ok" in shown


def test_a_model_in_memory_and_a_folder_go_into_one_report():
    model = onnx.load("broken.onnx")
    report = onnxvet.check(model, ".")
    assert [entry["ok"] for entry in report.models] == [False, False, True, True]
    assert {Path(error.path).name for error in report.errors} == {"-", "broken.onnx"}
    with pytest.raises(TypeError, match="one model in memory"):
        onnxvet.check(model, model)


def test_both_models_in_memory_are_read_with_the_configuration(root, monkeypatch):
    monkeypatch.chdir(root / "examples" / "custom")
    (model,) = (path.read_bytes() for path in Path().glob("*.onnx*"))
    assert onnxvet.compare(model, model).findings == []
    assert "operator/" in onnxvet.check(model, no_config=True)


@pytest.mark.parametrize("data", [b"", b"not a model", b"\xff" * 5_000_000], ids=len)
def test_bytes_that_are_no_model_fail(data):
    assert [error.rule.split("/")[0] for error in onnxvet.check(data).errors] == ["file"]


@pytest.mark.parametrize("name", ["-", "--strict", "a b=c.onnx", "caf\udce9\n.onnx"])
def test_any_name_is_a_path(name):
    Path("broken.onnx").rename(name)
    assert len(onnxvet.check(name).errors) == 3


@each_form
def test_inspect_gives_shapes_and_requirements(form):
    (model,) = onnxvet.inspect(form("encoder.onnx")).models
    assert {value["name"]: value["shape"] for value in model["values"]}["tokens"] == ["batch", "sequence"]
    assert "sequence <= 64" in [need["condition"] for need in model["requires"]]


@pytest.mark.parametrize("old_form", FORMS.values(), ids=FORMS)
@each_form
def test_compare_tells_the_old_model_from_the_new(old_form, form):
    onnxvet.convert("encoder.onnx", "short.onnx", shape={"tokens": ["batch", 16]})
    assert onnxvet.compare(old_form("encoder.onnx"), form("encoder.onnx")).ok
    narrowed = onnxvet.compare(old_form("encoder.onnx"), form("short.onnx"))
    assert "compare/input" in [error.rule for error in narrowed.errors]
    assert "compare/input" not in onnxvet.compare(old_form("short.onnx"), form("encoder.onnx"))


def test_a_configuration_holds_but_for_its_format():
    Path("onnxvet.json").write_text('{"config_version": 1, "targets": ["onnxruntime-1.15"], "format": "json"}')
    report = onnxvet.check(onnx.load("encoder.onnx"))
    assert not report.ok and "-: failed, 2 errors" in report
    assert onnxvet.check("encoder.onnx", no_config=True).ok
    assert onnxvet.check("encoder.onnx", format="junit").startswith("<?xml")


def test_a_stored_report_serves_as_a_baseline():
    assert not onnxvet.check("broken.onnx", baseline="known.json", report="known.json").ok
    report = onnxvet.check("broken.onnx", baseline="known.json")
    assert report.ok and all(finding.known for finding in report.findings)


def test_results_cross_to_another_process():
    report = onnxvet.check("broken.onnx")
    refusal = pickle.loads(pickle.dumps(onnxvet.Refused(report)))
    assert (refusal.report, refusal.report.findings, str(refusal)) == (report, report.findings, str(report))


@pytest.mark.parametrize("kind", [onnxvet.Finding, onnxvet.Location])
def test_every_key_of_the_schema_is_a_field(kind, root):
    schema = json.loads((root / "schemas" / "report.schema.json").read_text())
    keys = schema["$defs"][kind.__name__.lower()]["properties"].keys()
    assert {field.name for field in dataclasses.fields(kind)} - {"path"} == keys
