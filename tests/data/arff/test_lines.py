import pytest

from mlrun.data.arff.lines import unescaped


@pytest.mark.parametrize(
    ("quoted", "text"),
    [
        (r"é€😀\n\t\r\'\"\%", "é€😀\n\t\r'\"%"),
        (r"\\n\\\n\134n", "\\n\\\n\\n"),
        (r"\u00e9\x41\101\477", "u00e9x41A'7"),
        ("a\\\nb", "a\nb"),
    ],
)
def test_escapes(quoted, text):
    assert unescaped(quoted) == text
