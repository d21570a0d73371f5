import pytest

from nutgraf.corpus import boilerplate
from nutgraf.schema.records import Article
from nutgraf.text import languages
from nutgraf.text.cluster import Cluster

REPEATED_SENTENCE = "Loyal readers everywhere fund our independent local reporting through small monthly gifts."
UNRELATED = [
    "A ferry ran aground. Divers checked the ferry.",
    "Nurses began a strike. Wards closed.",
    "The orchestra named a conductor.",
    "Frost ruined apple orchards.",
]
RELATED = [f"{text} The dam held, and the dam is old." for text in UNRELATED]


def find_boilerplate_texts(texts, clusters):
    batch = Cluster([Article("", text) for text in texts], languages.load_language("en"))
    keys = boilerplate.find_boilerplate_hashes([boilerplate.extract_sentence_occurrences(batch, clusters)])[
        "key"
    ].to_pylist()
    return {batch.get_text(s) for s, key in enumerate(batch.sentence_hashes.view("int64")) if key in keys}


@pytest.mark.parametrize("layout", ["{text} {shared}", "{shared} {text}"])
def test_sentence_is_boilerplate_in_four_unrelated_stories(layout):
    assert find_boilerplate_texts(
        [layout.format(text=text, shared=REPEATED_SENTENCE) for text in UNRELATED], "abcd"
    ) == {REPEATED_SENTENCE}


@pytest.mark.parametrize(
    ("texts", "clusters"),
    [
        pytest.param(UNRELATED[:3] * 3, "abcdefghi", id="three stories"),
        pytest.param(UNRELATED, "aabc", id="three clusters"),
        pytest.param(RELATED, "abcd", id="related stories"),
        pytest.param(UNRELATED[:1] * 6, "abcdef", id="one article filed six times"),
        pytest.param([""] * 6, "abcdef", id="one sentence filed six times"),
    ],
)
def test_sentence_is_not_boilerplate_without_four_unrelated_stories(texts, clusters):
    assert find_boilerplate_texts([f"{text} {REPEATED_SENTENCE}" for text in texts], clusters) == set()
