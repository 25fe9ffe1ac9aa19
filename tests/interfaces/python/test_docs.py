"""The examples in the docs, and the notebook. test_package.py runs those that install."""

import re
import sys

import nbclient
import nbformat
import pytest
from support import ROOT, examples, lines, run, with_tools


@pytest.mark.parametrize("page", ["python.md", "dask.md"])
def test_python_examples(page, folder):
    blocks = examples(page, "python")
    (folder / "page.py").write_text("".join(f"{code}print('\\f')\n" for code, _ in blocks))
    printed = run(sys.executable, "page.py", cwd=folder).split("\f\n")
    assert len(printed) > len(blocks) > 0
    for (_, expected), output in zip(blocks, printed):
        assert expected is None or lines(output) == lines(expected)


@pytest.mark.parametrize("page", ["datasette.md", "ci.md"])
def test_shell_examples(page, folder):
    blocks = examples(page, "sh")
    assert blocks
    for commands, expected in blocks:
        output = run("sh", "-ec", commands, cwd=folder, env=with_tools())
        assert lines(output.strip()) == lines(expected or "")


def test_notebook(folder, monkeypatch):
    monkeypatch.setenv("PATH", with_tools()["PATH"])
    (folder / "docs").mkdir()
    notebook = nbformat.read(ROOT / "docs/notebook.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=folder / "docs")
    shown = {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}
    assert all(len(outputs) == 1 for outputs in shown.values())  # A warning would be another.
    text = {name: outputs[0].data["text/plain"] for name, outputs in shown.items()}
    seconds = [float(line.split()[-1]) for line in lines(text["runs"])[1:]]
    assert len(seconds) == 10 and min(seconds[5:]) > 2 * max(seconds[:5])
    name, _, share, *_ = lines(text["hot"])[2].split()
    assert name.startswith("runtime.") and float(share) < 10
    assert text["changes"].count("grew") == 1 and "branch/1.pb.gz" in text["changes"]
    assert "main.validateCoupon grew" in shown["history"][0].data["image/svg+xml"]
    assert "main.validateCoupon" in shown["graph"][0].data["text/html"]
    assert re.search(
        r"caller +main.checkout .*callee +regexp.MustCompile +\d+ +9", text["calls"], re.S
    )
    assert re.search(
        r"70 +\S+ +validateCoupon.*\n +65 +\S+ +return regexp.MustCompile", text["lines"]
    )
