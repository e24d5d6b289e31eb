"""The manual's examples run, its links lead somewhere, and its reference is up to date."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs import reference, weka_classes
from mlrun.validation.metrics import COSTS, SUMMARY

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.stem)
def test_the_examples_run_in_order_in_an_empty_folder(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in examples(page):
        shell = ["bash", "-e"] if language == "sh" else [sys.executable]
        done = subprocess.run(
            [*shell, "-c", code], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
        )
        assert done.returncode == 0, code + done.stderr.decode()
        assert not re.search(rb"^(Error:|Traceback)", done.stderr, re.MULTILINE), done.stderr


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], anchor


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if str(page.relative_to(ROOT)) not in readme] == []


def test_the_reference_is_what_the_declarations_give():
    assert reference.PAGE.read_text() == reference.page(), "run: make docs"


def test_the_table_of_wekas_classes_is_what_the_presets_give():
    assert weka_classes.PAGE.read_text() == weka_classes.page(), "run: make docs"


def test_every_metric_has_its_formula():
    page = (ROOT / "docs/metrics.md").read_text()
    assert [metric.name for metric in SUMMARY + COSTS if f"`{metric.name}`" not in page] == []
