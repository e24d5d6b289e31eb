"""The tags and stored field names are the file format, so a Python rename must not change them.

After a deliberate change, add a migration and run: python -m tests.saving.test_tags
"""

from pathlib import Path

from mlrun.experiments import layout  # noqa: F401
from mlrun.filters.filter import Transform
from mlrun.saving import model_file  # noqa: F401
from mlrun.saving.tags import import_stored_classes, is_packed, subclasses
from mlrun.support.stored import CLASSES, TAGS, stored_fields
from mlrun.validation.learner import Model

PINNED = Path(__file__).with_name("tags.txt")


def declared_format():
    import_stored_classes()
    return [
        " ".join([f"{tag}:", *(["(packed)"] if is_packed(each) else sorted(stored_fields(each)))])
        for tag, each in sorted(CLASSES.items())
        if each.__module__.startswith("mlrun.")
    ]


def test_tags_and_stored_field_names_are_as_pinned():
    assert declared_format() == PINNED.read_text().splitlines()


def test_every_model_and_transform_of_ours_has_a_tag():
    import_stored_classes()
    ours = ("mlrun.learners.", "mlrun.filters.")
    fitted = [*subclasses(Model), *subclasses(Transform)]
    leaves = [
        each for each in fitted if each.__module__.startswith(ours) and not each.__subclasses__()
    ]
    assert leaves
    assert [each for each in leaves if each not in TAGS] == []


if __name__ == "__main__":
    PINNED.write_text("\n".join(declared_format()) + "\n")
