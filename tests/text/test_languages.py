import numpy as np
import pytest
from py3langid import langid

import nutgraf
from analysed import get_sentences
from nutgraf.schema.records import Article
from nutgraf.text import languages
from nutgraf.text.languages import classifier
from nutgraf.text.stemming import normalize_word

TEXTS = {
    "en": "The dam above the town burst on Monday and flooded three villages in the valley.",
    "fr": "Le barrage situé au-dessus de la ville a cédé lundi et a inondé trois villages de la vallée.",
    "de": "Der Damm oberhalb der Stadt ist am Montag gebrochen und hat drei Dörfer im Tal überflutet.",
    "es": "La presa situada sobre la ciudad se rompió el lunes e inundó tres pueblos del valle.",
    "ru": "Плотина над городом прорвалась в понедельник и затопила три деревни в долине. Полиция сообщила, что "
    "никто не пострадал, и жителей эвакуировали в соседний город.",
    "zh": "大坝周一决口，山谷中的三个村庄被淹。",
}


@pytest.mark.parametrize("code", TEXTS)
def test_summarize_identifies_language_when_none_is_set(code):
    summary = nutgraf.summarize([TEXTS[code]], "lead")
    assert (summary.language, summary.text.replace("\n", " ")) == (code, TEXTS[code])


@pytest.mark.parametrize("text", ["Dogs bark.", "12 34", "", "a\x01b\ud800"])
def test_identify_language_defaults_to_english_for_short_latin_text(text):
    assert languages.identify_language([Article("a", text)]) == "en"


def test_identify_language_is_not_english_for_short_cyrillic_text():
    assert languages.identify_language([Article("a", "Плотина прорвалась.")]) in ("ru", "und")


def test_language_setting_overrides_column_which_overrides_detection():
    articles = [{"text": TEXTS["en"], "language": "fr-CA"}]
    assert nutgraf.summarize(articles).language == "fr"
    assert nutgraf.summarize(articles, language="German").language == "de"


def test_chinese_word_budget_excludes_punctuation():
    assert languages.load_language("zh").split_words("今天下雨，我们回家。") == ["今天", "下雨", "我们", "回家"]
    assert nutgraf.summarize(["今天下雨，我们回家。"], words=4).status == "ok"
    assert nutgraf.summarize(["今天下雨，我们回家。"], words=3).status == "empty"


@pytest.mark.parametrize(
    ("expected", "text"),
    [
        ("en", "DAM BURSTS ABOVE TOWN, FLOODING THREE VILLAGES"),
        ("en", "Oh, yes."),
        ("nl", "Het is niet bekend of de dam was gebroken of dat het water over de rand was gestroomd."),
        ("fr", "Le film « The Bridge and the River that Burned » sort lundi dans toutes les salles de la ville, "
               "après trois années de tournage dans la vallée et plusieurs mois de retard dus aux inondations."),
        ("ja", "月曜日に町の上流のダムが決壊し、三つの村が浸水した。"),
        ("zh", "水壩週一決堤，山谷中的三個村莊被淹沒。"),
        ("he", "הסכר שמעל העיר קרס ביום שני והציף שלושה כפרים בעמק."),
        ("yi", "דער טײַך איז אַריבער די ברעגן און האָט פֿאַרפֿלייצט דרײַ דערפֿער."),
        ("und", "Stíflan fyrir ofan bæinn brast á mánudaginn og það flæddi yfir þrjú þorp í dalnum."),
    ],
)  # fmt: skip
def test_identify_returns_the_expected_code(expected, text):
    assert languages.identify_language([Article("a", text)]) == expected


def test_identify_language_skips_classifier_for_english_text(monkeypatch):
    monkeypatch.delattr(classifier, "compute_probabilities")
    assert languages.identify_language([Article("a", "Police said that the dam had burst after the storm.")]) == "en"


def test_classifier_probabilities_match_py3langid():
    reference = langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
    labels = np.array(classifier.get_labels())
    words = " ".join(TEXTS.values()).split()
    generator = np.random.default_rng(0)
    for word_count in (3, 5, 10, 30, 100, 300):
        text = " ".join(generator.choice(words, word_count))
        probabilities = classifier.compute_probabilities(text)
        actual = {label: probabilities[labels == label].sum() for label in reference.labels}
        assert actual == pytest.approx(dict(reference.rank(text)), abs=1e-3)


def test_the_model_cache_is_written_once_and_memory_mapped(tmp_path, monkeypatch):
    monkeypatch.setattr("nutgraf.numeric.package_data.get_cache_directory", lambda: tmp_path)
    monkeypatch.setattr("nutgraf.cache_directory.PRECOMPILED_DIRECTORY", tmp_path / "absent")
    load_model = classifier._load_model.__wrapped__
    labels, _ = load_model()
    assert [path.suffix for path in tmp_path.iterdir()] == [".npy"]
    monkeypatch.setattr(classifier, "_write_model", None)
    cached_labels, arrays = load_model()
    assert cached_labels == labels
    assert not any(array.flags.writeable or array.flags.owndata for array in arrays)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("th", "ตำรวจ กล่าว ว่า น้ำ ท่วม สาม หมู่บ้าน"),
        ("ja", "ニュース で ダム が 映る"),
    ],
)
def test_word_budget_counts_dictionary_words(code, expected):
    words = expected.split()
    assert languages.load_language(code).split_words("".join(words)) == words
    assert nutgraf.summarize(["".join(words)], words=len(words)).words == len(words)
    assert nutgraf.summarize(["".join(words)], words=len(words) - 1).status == "empty"


def test_thai_sentence_ends_at_space_but_not_beside_number():
    expected = [
        "เขื่อนเหนือเมืองแตกเมื่อวันจันทร์ทำให้น้ำท่วมหมู่บ้านในหุบเขา 3 แห่งตลอดทั้งคืน",
        "ตำรวจกล่าวว่า ไม่มีผู้บาดเจ็บ",
    ]
    assert get_sentences(" ".join(expected), "th") == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("es", ["Dña. Reis vive en la Avda. Central.", "Lund vive en su casa.", "Reis no."]),
        ("es", ["Las FF. AA. de EE. UU. llegaron."]),
        ("nl", ["Hij sprak met drs. Reis.", "Lund ging."]),
        ("pt", ["Falou o Exmo. Senhor Reis.", "Lund saiu."]),
        ("de", ["Er nannte Abs. 3 hier.", "Reis ging."]),
    ],
)
def test_abbreviation_of_language_does_not_end_sentence(code, expected):
    assert get_sentences(" ".join(expected), code) == expected


def test_long_run_of_combining_marks_is_not_normalized():
    word = "a" + "\u0301\u0316" * 1000
    assert normalize_word(word) == word
    assert normalize_word("e\u0301") == "é"
