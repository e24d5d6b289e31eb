"""The pages as Chromium lays them out, in frames of a phone's and a laptop's width."""

import html
import json
import os
import re
import shutil
import subprocess
from string import ascii_uppercase

import numpy as np
import pandas as pd
import pytest

import mlrun

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not (BROWSER or os.environ.get("CI")), reason="needs Chromium")

HOSTILE = ["<b>", "a & $b^$", "_x", "</svg><img src=absent.png>"]
LONG = ["W" * 60, "a label that goes on for much longer than any column or legend has room for"]
PAGES = ("two", "many", "labels", "regression", "description", "comparison")
VIEWS = [(page, width) for page in PAGES for width in (360, 1280)]
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
)
MEASURE = """<script>
function measure({contentWindow: view, contentDocument: page}) {
  const all = selector => [...page.querySelectorAll(selector)];
  const box = element => element.getBoundingClientRect();
  const lettering = all("svg text");
  return {
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    text: page.body.innerText,
    drawn: lettering.map(each => each.textContent).join("|"),
    smallest: Math.min(...lettering.map(each => {
      const {a, b} = each.getScreenCTM();
      return parseFloat(view.getComputedStyle(each).fontSize) * Math.hypot(a, b);
    })),
    cut: lettering.filter(each => {
      const inner = box(each), outer = box(each.ownerSVGElement);
      return inner.left < outer.left - 2 || inner.right > outer.right + 2;
    }).map(each => each.textContent),
    outside: [
      ...view.performance.getEntriesByType("resource").map(each => each.name),
      ...all("*").flatMap(each => [...each.attributes])
        .filter(each => ["src", "href"].includes(each.localName)).map(each => each.value),
    ].filter(address => !/^(#|data:)/.test(address)),
  };
}
onload = () => document.querySelector("output").textContent =
  JSON.stringify([...document.querySelectorAll("iframe")].map(measure));
</script><output></output>"""


def labelled(labels):
    codes = np.arange(10 * len(labels)) % len(labels)
    cells = codes[:, None] + np.random.default_rng(1).normal(size=(len(codes), 2))
    return pd.DataFrame(cells, columns=[HOSTILE[1], LONG[1]]).assign(c=np.array(labels)[codes])


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    assert BROWSER, "CI needs chromium on the PATH"
    folder, awkward = tmp_path_factory.mktemp("pages"), labelled(HOSTILE + LONG)
    mlrun.evaluate("diabetes.arff", "J48", html=folder / "two.html")
    mlrun.evaluate(labelled(list(ascii_uppercase)), "naive-bayes", html=folder / "many.html")
    mlrun.evaluate(awkward, "c45", html=folder / "labels.html")
    mlrun.evaluate("cpu.arff", "linear", html=folder / "regression.html")
    mlrun.describe(awkward, html=folder / "description.html")
    rivals = [{"learner": "knn", "k": k, "name": name} for k, name in enumerate(HOSTILE + LONG, 1)]
    mlrun.compare(["iris.arff", "glass.arff"], rivals, repeats=1, html=folder / "comparison.html")
    frames = (f'<iframe src="{page}.html" width="{width}"></iframe>' for page, width in VIEWS)
    (folder / "frames.html").write_text(MEASURE + "".join(frames))
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [BROWSER, *FLAGS.split(), *as_root, f"--user-data-dir={folder / 'profile'}"]
    command.append((folder / "frames.html").as_uri())
    dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    results = json.loads(html.unescape(re.search("<output>(.*)</output>", dom, re.S)[1]))
    return dict(zip(VIEWS, results, strict=True))


def test_pages_fit_are_legible_and_ask_for_nothing(measured):
    for view, found in measured.items():
        assert "Repeat this run" in found["text"], view
        assert (found["overflow"], found["cut"], found["outside"]) == (0, [], []), view
        assert found["smallest"] >= 8, view


def test_labels_show_as_typed(measured):
    for page in ("labels", "description", "comparison"):
        found = measured[page, 360]
        assert all(label in found["text"] for label in HOSTILE + LONG), page
        assert all(label in found["drawn"] for label in HOSTILE[:3]), page


def test_each_of_26_classes_has_its_curves(measured):
    drawn = measured["many", 1280]["drawn"]
    assert all(drawn.count(f"|{label} (area") == 2 for label in ascii_uppercase)
