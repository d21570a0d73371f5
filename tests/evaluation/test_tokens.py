import pytest

from nutgraf.evaluation.tokens import get_rouge_tokenizer


@pytest.mark.parametrize(
    ("languages", "expected_name"),
    [
        (["fr", "French", " FR-ca", "fra"], "fr(snowball)"),
        (["no", "nb", "nn_NO"], "no(snowball)"),
        (["ja", "japanese"], "ja(unicode)"),
        (["en", "eng", "English"], "en(1.5.5)"),
        (["zh", "zho", "chi", "cmn", "cmn-Hans", "chinese"], "zh(jieba)"),
        (["porter"], "porter(snowball)"),
    ],
)
def test_get_rouge_tokenizer_gives_same_name_for_aliases_of_language(languages, expected_name):
    assert {get_rouge_tokenizer(language).name for language in languages} == {expected_name}


def test_tokenizer_stems_norwegian_when_language_is_nb():
    assert get_rouge_tokenizer("nb").tokenize_lines("Bilene bilen", None) == [["bil", "bil"]]


@pytest.mark.parametrize("code", ["xh", "haw"])
def test_tokenizer_does_not_stem_when_short_code_is_unknown(code):
    tokenizer = get_rouge_tokenizer(code)
    assert tokenizer.name == f"{code}(unicode)"
    assert tokenizer.tokenize_lines("Bridges closed", None) == [["bridges", "closed"]]
