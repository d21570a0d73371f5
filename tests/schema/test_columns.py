import pytest

from nutgraf.errors import InputError
from nutgraf.schema import columns


def test_match_columns_ignores_case_and_separators_in_aliases():
    names = ["\ufeffStory ID", " BODY ", "Head-line", "publishedAt", "author"]
    assert columns.match_columns(names) == dict(zip(["cluster_id", "text", "title", "date"], names, strict=False))


def test_match_columns_prefers_canonical_name_in_any_order():
    names = ["_id", "id", "content", "doc_id", "text"]
    assert columns.match_columns(names) == columns.match_columns(names[::-1]) == {"doc_id": "doc_id", "text": "text"}
    assert columns.match_columns(["_id", "id", "text"])["doc_id"] == "id"


@pytest.mark.parametrize("names", [["body", "content"], ["Text", "text"]])
def test_match_columns_raises_when_text_column_is_ambiguous(names):
    with pytest.raises(InputError, match=r"both .* could be"):
        columns.match_columns(names)


def test_match_columns_uses_mapped_column_once_and_skips_empty_mapping():
    matches = columns.match_columns(["Headline", "text", "cluster_id"], {"text": "headline", "cluster_id": ""})
    assert matches == {"text": "Headline"}


def test_match_columns_names_missing_column_and_lists_existing_ones():
    with pytest.raises(InputError, match=r"no column 'text'.*'story'.*`columns` text=NAME"):
        columns.match_columns(["story"])
    with pytest.raises(InputError, match="no column 'tpoic'"):
        columns.match_columns(["text", "topic"], {"cluster_id": "tpoic"})
    with pytest.raises(InputError, match="did you mean 'title'"):
        columns.match_columns(["text"], {"titel": "x"})


def test_references_schema_treats_article_mapping_as_extra_alias():
    schema = columns.REFERENCES.with_overrides({"cluster_id": "topic", "text": "story"})
    assert schema.match_names(["topic", "story", "summary"]) == {"cluster_id": "topic", "text": "summary"}
    assert schema.match_names(["cluster_id", "text"]) == {"cluster_id": "cluster_id", "text": "text"}
    assert columns.REFERENCES.with_overrides({"references.text": "ideal"}).match_names(["text", "ideal"]) == {
        "text": "ideal"
    }


def test_normalize_identifier_converts_integral_floats_and_missing_values():
    values = ["007", 7, 7.0, 7.5, " a ", "nan", "", None, float("nan")]
    assert [columns.normalize_identifier(value) for value in values] == [
        "007",
        "7",
        "7",
        "7.5",
        "a",
        "nan",
        None,
        None,
        None,
    ]
