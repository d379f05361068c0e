"""Do real readers take each format, and does a hostile name stay text in it?

    py formats.py [--tool PATH]

JSON is held to its schema by jsonschema, JUnit read by Python's XML parser, DOT drawn by Graphviz, the Python module
parsed, and the HTML page run and used in Chromium. It needs `dot` and `chromium` on the PATH.
"""

import argparse
import ast
import json
import os
import re
import subprocess
import tempfile
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import common
import jsonschema
import onnx
from onnx import TensorProto, helper

ROOT = Path(__file__).parents[2]
NAME = "\"'\\<b id=pwned>&amp;</script><img src=x onerror=document.title='pwned'>"
NAME += "]]>\n::error::x\r\x1b[31m\x9b%0A##[x]{0}\uffff"
CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
# Uses the page as a reader would, and leaves what it saw in the title.
USE_THE_PAGE = """<script>addEventListener("load", () => {
    const rows = () => document.querySelectorAll("#nodes tbody tr").length, seen = [rows()];
    byId("more").click();
    seen.push(rows());
    byId("filter").value = "tanh";
    byId("filter").dispatchEvent(new Event("input"));
    seen.push(rows());
    const plot = byId("arena"), box = plot.getBoundingClientRect();
    plot.dispatchEvent(new MouseEvent("mousemove", { clientX: box.x + 400, clientY: box.y + 100 }));
    seen.push(byId("pointed").textContent.includes("at offset 0"));
    seen.push(plot.getContext("2d").getImageData(400, 100, 1, 1).data[3] > 0);
    document.title = JSON.stringify(seen);
})</script>"""


def save(path, nodes):
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [NAME]) for name in (NAME, nodes[-1].output[0]))
    graph = helper.make_graph(nodes, NAME, [x], [y])
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), path)
    return path


class Session:
    def __init__(self, tool, folder):
        self.tool, self.folder = tool, folder
        self.sound = save(folder / "sound.onnx", [helper.make_node("Relu", [NAME], [NAME + "y"], NAME)])
        self.faulty = save(folder / "fau,lty: <&>.onnx", [helper.make_node("Relu", [NAME], ["y"], NAME, **{NAME: 1})])

    def run(self, *arguments):
        printed = subprocess.run([self.tool, *map(str, arguments)], capture_output=True, check=False).stdout.decode()
        assert not CONTROL.search(printed), "it has a control character"
        return printed

    def check(self, form):
        return self.run("check", self.faulty, self.sound, "--format", form)

    def in_browser(self, page):
        (self.folder / "page.html").write_text(page)
        quiet = (
            "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
        )
        command = ["chromium", "--headless", "--disable-gpu", *quiet.split(), "--window-size=1200,900", "--dump-dom"]
        command += ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={self.folder / 'profile'}"]
        done = subprocess.run(
            [*command, (self.folder / "page.html").as_uri()], capture_output=True, timeout=120, check=True
        )
        return done.stdout.decode()


def text(session):
    lines = session.check("text").splitlines()
    assert len(lines) == 6 and not any(line.startswith("::") for line in lines)


def report(session):
    schema = json.loads((ROOT / "schemas/report.schema.json").read_text())
    found = json.loads(session.check("json"))
    assert found["models"][0]["findings"][0]["location"]["node_name"] == NAME
    inspected = session.run("inspect", session.sound, "--dim", f"{NAME}=3", "--format", "json")
    for document in (found, json.loads(inspected)):
        jsonschema.validate(document, schema)
    for path in ROOT.glob("schemas/*.schema.json"):
        jsonschema.Draft202012Validator.check_schema(json.loads(path.read_text()))


def github(session):
    command, summary = session.check("github").splitlines()
    properties, message = re.fullmatch(r"::error ([^:]*)::(.*)", command).groups()
    assert [part.split("=")[0] for part in properties.split(",")] == ["file", "title"]
    assert "%250A" in message and "##[" not in message and summary.startswith("2 models")


def junit(session):
    faulty, sound = ElementTree.fromstring(session.check("junit"))
    assert faulty.get("name") == str(session.faulty) and [child.tag for child in faulty[0]] == ["failure"]
    assert "<b id=pwned>&amp;</script>" in faulty[0].get("name") and not len(faulty[0][0])
    assert (sound.get("tests"), sound.get("failures"), len(sound[0])) == ("1", "0", 0)


def sarif(session):
    (result,) = json.loads(session.check("sarif"))["runs"][0]["results"]
    assert "\\[x\\]{{0}}" in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].endswith(
        "fau%2Clty%3A%20%3C%26%3E.onnx"
    )


def dot(session):
    source = session.run("inspect", session.faulty, "--format", "dot")
    drawn = json.loads(subprocess.run(["dot", "-Tjson"], input=source.encode(), capture_output=True, check=True).stdout)
    texts = [step["text"] for step in drawn["objects"][1]["_ldraw_"] if "text" in step]
    assert len(drawn["objects"]) == 3 and texts[1].startswith(NAME[:30]) and texts[2] == "attribute/unknown"


def python(session):
    session.run("annotate", session.sound, "--python", session.folder / "model.py")
    forward = ast.parse((session.folder / "model.py").read_text()).body[-1].body[-1]
    assert [type(statement) for statement in forward.body] == [ast.Expr, ast.Return]
    assert isinstance(forward.body[0].value, ast.Constant)


def page_with_hostile_names(session):
    page = session.in_browser(session.run("inspect", session.faulty, "--format", "html"))
    assert "<title>pwned" not in page and 'id="pwned"' not in page
    assert "<b id=pwned>&amp;</script>" in unescape(re.search(r"<tbody>.*</tbody>", page, re.S)[0])


def page_of_ten_thousand_nodes(session):
    names = [NAME, *map(str, range(10_000))]
    nodes = [helper.make_node("Relu" if i % 2000 else "Tanh", names[i : i + 1], [names[i + 1]]) for i in range(10_000)]
    page = session.run("inspect", save(session.folder / "long.onnx", nodes), "--dim", f"{NAME}=64", "--format", "html")
    seen = re.search(r"<title>(.*)</title>", session.in_browser(page + USE_THE_PAGE))[1]
    assert seen == "[200,400,5,true,true]", seen


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=common.DEFAULT_TOOL)
    tests = (text, report, github, junit, sarif, dot, python, page_with_hostile_names, page_of_ten_thousand_nodes)
    misses = []
    with tempfile.TemporaryDirectory() as folder:
        session = Session(parser.parse_args().tool, Path(folder))
        for test in tests:
            try:
                test(session)
            except Exception as error:
                misses.append(f"{test.__name__}: {error!r}"[:500])
    common.conclude(f"formats: {len(tests) - len(misses)}/{len(tests)} hold", not misses, misses)


if __name__ == "__main__":
    main()
