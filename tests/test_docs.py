"""The manual's examples print what it quotes, its links work, and its reference is up to date."""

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
    """Each example's language and code, and the output that is quoted right below it."""
    block = r"^```(sh|python)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?"
    return re.findall(block, page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def unprinted(quoted, printed):
    """The quoted lines that were not printed in that order. `...` stands for what is left out."""
    remaining = iter(line.strip() for line in printed.splitlines())
    for line in filter(None, map(str.strip, quoted.splitlines())):
        pattern = ".*".join(map(re.escape, line.split("...")))
        if line != "..." and not any(re.fullmatch(pattern, each) for each in remaining):
            yield line


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.stem)
def test_the_examples_run_in_an_empty_folder_and_print_what_is_quoted(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code, quoted in examples(page):
        shell = ["bash", "-e"] if language == "sh" else [sys.executable]
        done = subprocess.run(
            [*shell, "-c", code],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == 0, code + done.stdout
        assert not re.search(r"^(Error:|Traceback)", done.stdout, re.MULTILINE), done.stdout
        assert next(unprinted(quoted, done.stdout), None) is None, done.stdout


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], anchor


def test_the_index_lists_every_page():
    index = ROOT / "docs/index.md"
    links = re.findall(r"\]\(([^)#]+)", index.read_text(encoding="utf-8"))
    assert set(PAGES[1:]) - {index, *(index.parent / link for link in links)} == set()


def test_the_reference_is_what_the_declarations_give():
    assert reference.PAGE.read_text() == reference.page(), "run: make docs"


def test_the_table_of_wekas_classes_is_what_the_presets_give():
    assert weka_classes.PAGE.read_text() == weka_classes.page(), "run: make docs"


def test_every_metric_has_its_formula():
    page = (ROOT / "docs/metrics.md").read_text()
    assert [metric.name for metric in SUMMARY + COSTS if f"`{metric.name}`" not in page] == []
