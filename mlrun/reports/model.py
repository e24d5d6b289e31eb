"""The result of `train` and `show`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.reports.report import Report, fields, joined, line_each, scheme_fields, section
from mlrun.saving.trained import TrainedModel
from mlrun.support.files import PathLike
from mlrun.support.text import aligned, counted, decimals, listed, one_line

_COLUMNS_LISTED = 100


class ModelReport(Report):
    trained: TrainedModel
    file: PathLike | None
    show_model: bool = True
    dataset: Dataset | None = None
    """The training data, where it has just been read."""

    @property
    def warnings(self) -> Sequence[str]:
        return self.dataset.warnings if self.dataset else ()

    @property
    def file_size(self) -> int | None:
        path = Path(self.file or "").expanduser()
        return path.stat().st_size if path.is_file() else None

    def text(self) -> str:
        from mlrun.spec.yaml_text import yaml_text

        trained = self.trained
        about = {
            **scheme_fields(trained.learner),
            "Relation": one_line(trained.data_name),
            "Instances": trained.instances,
            "Notes": line_each(self.dataset.notes if self.dataset else ()),
            "Task": f"{self._task} of '{one_line(trained.schema.target.name)}'",
            "Training": f"{decimals(trained.training_seconds, 3)} seconds, seed {trained.seed}, "
            f"mlrun {trained.version}",
            "Model size": trained.facts().get("size", ""),
            "File": "" if self.file_size is None else f"{self.file}, {self.file_size:,} bytes",
        }
        return joined(
            section("Model information", fields(about)),
            section("Spec", yaml_text(trained.learner.spec()).rstrip()),
            section("Schema", *self._schema_text()),
            section("Model", trained.describe() if self.show_model else ""),
        )

    def content(self) -> dict[str, Any]:
        trained = self.trained
        attributes = [
            {"name": each.name, "type": each.type, "role": role, "labels": _labels(each)}
            for each, role in self._schema()
        ]
        return {
            "task": self._task,
            "data": {
                "name": trained.data_name,
                "instances": trained.instances,
                "class": trained.schema.target.name,
                "attributes": attributes,
            },
            "learner": trained.learner.spec(),
            "seed": trained.seed,
            "training_seconds": trained.training_seconds,
            "mlrun_version": trained.version,
            "file_bytes": self.file_size,
            "facts": trained.facts(),
            "model": trained.describe() if self.show_model else None,
        }

    def columns(self) -> dict[str, Any]:
        attributes, roles = zip(*self._schema(), strict=True)
        names, types = [each.name for each in attributes], [each.type for each in attributes]
        return {"name": names, "type": types, "role": roles}

    @property
    def _task(self) -> str:
        return "classification" if self.trained.schema.target.is_nominal else "regression"

    def _schema(self) -> list[tuple[Attribute, str]]:
        schema = self.trained.schema
        return [
            (schema.target, "class"),
            *((Attribute(name, "string"), "id") for name in schema.ids),
            *((a, "error" if a.name in schema.optional else "predictor") for a in schema.features),
        ]

    def _schema_text(self) -> list[str]:
        rows = [
            (each.name, role, each.type, listed(_labels(each))) for each, role in self._schema()
        ]
        hidden = len(rows[_COLUMNS_LISTED:])
        more = f"And {counted(hidden, 'more column')}; --format csv has them all."
        return [aligned(rows[:_COLUMNS_LISTED], "<"), more if hidden else ""]


def _labels(attribute: Attribute) -> tuple[str, ...]:
    return attribute.labels if attribute.is_nominal else ()
