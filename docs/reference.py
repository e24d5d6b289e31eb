"""Writes reference.md from the declarations: `make docs`."""

from collections.abc import Iterator
from pathlib import Path

import click

from docs import weka_classes
from mlrun.cli.main import main
from mlrun.filters.filter import filters
from mlrun.mining.associations.apriori import associators
from mlrun.mining.clusters.clusterer import clusterers
from mlrun.mining.outliers.detector import detectors
from mlrun.mining.ratings.pearson import recommenders
from mlrun.reports.catalogue import Catalogue, default_text, preset_text
from mlrun.spec.options import options_of
from mlrun.spec.registry import Registry
from mlrun.validation.learner import learners
from mlrun.validation.schemes import schemes

PAGE = Path(__file__).with_suffix(".md")


REGISTRIES = {
    "Learners": learners,
    "Filters": filters,
    "Validation schemes": schemes,
    "Clusterers": clusterers,
    "Outlier detectors": detectors,
    "Association rule learners": associators,
    "Recommenders": recommenders,
}


def page() -> str:
    parts = ["# Reference", "`make docs` writes this page from the declarations.", *_commands()]
    for title, registry in REGISTRIES.items():
        parts += [f"## {title}", *_components(registry)]
    return "\n\n".join(parts) + "\n"


def _commands() -> Iterator[str]:
    """Options that several commands share are explained once."""
    root = click.Context(main, info_name="mlrun")
    shared: dict[str, dict[str, str]] = {}
    yield "## Commands"
    for name in main.list_commands(root):
        command = main.get_command(root, name)
        context = click.Context(command, root, name)
        own, sections = [], {}
        for option in command.params:
            if isinstance(option, click.Option) and (record := option.get_help_record(context)):
                section = getattr(option, "section", "Options")
                if section in ("Columns", "Validation", "Reading a table"):
                    shared.setdefault(section, {}).setdefault(*record)
                    sections[section] = f"[{section}](#{section.lower().replace(' ', '-')})"
                else:
                    own.append(record)
        yield f"### mlrun {' '.join([name, *command.collect_usage_pieces(context)[1:]])}"
        yield command.get_short_help_str(200)
        yield _table(["Option", "Meaning"], own)
        if sections:
            yield f"Also options from: {', '.join(sections.values())}."
    for section, records in shared.items():
        yield f"### {section}"
        yield _table(["Option", "Meaning"], list(records.items()))


def _components(registry: Registry) -> Iterator[str]:
    for entry in Catalogue(registry).entries:
        yield f"### {entry.declared.name}"
        yield f"{entry.description} {entry.abilities}".strip()
        rows = [
            (option.name, option.help, option.allowed, default_text(option))
            for option in options_of(entry.declared).values()
        ]
        if rows:
            yield _table(["Option", "Meaning", "Takes", "Default"], rows)
        yield from map(preset_text, entry.presets)


def _table(header: list[str], rows: list[tuple[str, ...]]) -> str:
    lines = [header, ["---"] * len(header), *([f"`{name}`", *rest] for name, *rest in rows)]
    cells = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    weka_classes.PAGE.write_text(weka_classes.page(), encoding="utf-8")
