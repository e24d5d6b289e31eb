import pytest

from mlrun.filters.words import words_in


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Corn, 2 TONNES;\nnew_crop.", ["corn", "2", "tonnes", "new", "crop"]),
        ("Café cafe\u0301 ﬁne", ["café", "café", "fine"]),
        ("Привет—мир", ["привет", "мир"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("玉米price", ["玉", "米", "price"]),
        ("har\u00advest\u200btime", ["harvest", "time"]),
        (" ... ", []),
    ],
)
def test_words_are_runs_of_letters_and_digits_in_any_script(text, words):
    assert words_in(text, lower_case=True) == words
