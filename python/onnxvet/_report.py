"""What a command gives back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Location:
    """Where a finding is. What does not apply is None, and `graph` is empty for the main graph."""

    graph: str | None = None
    node_index: int | None = None
    node_name: str | None = None
    op_type: str | None = None
    value: str | None = None
    module: str | None = None
    module_class: str | None = None
    source: str | None = None
    line: int | None = None
    column: int | None = None


@dataclass(frozen=True)
class Finding:
    """One error, warning or note, in the model at `path`."""

    path: str
    rule: str
    severity: Literal["error", "warning", "note"]
    message: str
    location: Location
    help: str | None = None
    count: int = 1
    fixable: bool = False
    known: bool = False

    def __str__(self) -> str:
        return f"{self.severity}: {self.message} [{self.rule}]"


def _finding(path: str, entry: dict[str, Any]) -> Finding:
    return Finding(**entry | {"path": path, "location": Location(**entry["location"])})


# pytest shows a string in full after `assert report.ok, report`, and only 240 characters of any other object.
class Report(str):
    """The text that the command printed, with its JSON report as `data`. It is true if it is `ok`."""

    data: dict[str, Any]

    @property
    def ok(self) -> bool:
        """Whether the command's exit status was 0."""
        return bool(self.data["ok"])

    @property
    def models(self) -> list[dict[str, Any]]:
        """The JSON report's entry for each model, as onnxvet-report(5) describes it."""
        return list(self.data["models"])

    @property
    def findings(self) -> list[Finding]:
        return [_finding(model["path"], entry) for model in self.models for entry in model["findings"]]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        count = len(self.findings)
        return f"<onnxvet.Report: {'ok' if self.ok else 'failed'}, {count} finding{'' if count == 1 else 's'}>"


class ModelWarning(UserWarning):
    """A warning about a model that is returned without its report."""

    __module__ = "onnxvet"


class Error(Exception):
    """The command could not do its job: an option is wrong, or a file cannot be read or written."""

    __module__ = "onnxvet"


class Refused(Error):
    """The model has an error, or cannot be rewritten as asked. Nothing was written, and `report` says why."""

    __module__ = "onnxvet"

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report
