"""These test the installed package, and need onnx and onnxruntime beside it. packaging/test runs them."""

import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
pytest_plugins = ["pytester"]


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    """Each test runs in a folder with the example models, and nothing points it to a runtime."""
    for model in (ROOT / "examples").glob("*.onnx"):
        shutil.copy(model, tmp_path)
    monkeypatch.chdir(tmp_path)
    for variable in ("ONNXVET_RUNTIME", "VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("PATH", "/nowhere")
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture
def root():
    return ROOT
