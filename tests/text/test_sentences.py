import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysed import get_sentences, make_cluster
from nutgraf.text.cleaning import collapse_whitespace
from nutgraf.text.markup.stripping import strip_markup


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["The dam burst.", "Nobody was hurt!", "Why?"]),
        ("en", ["Gov. Ana M. Reis met Dr. Lund at 9 a.m. Tuesday in the U.S. Senate.", "It went well."]),
        ("en", ["Rep. Ana Reis (D-Minn.) Tuesday denied it.", "She left (for the U.S.)", "The firm stayed."]),
        ("en", ["She moved to the U.S.", "The firm followed."]),
        ("en", ["Shares of Velora Inc. fell 3.5 percent, to No. 2 in Jan. 2020.", "Others rose."]),
        ("en", ["The fault was Reis's.", "Lund agreed."]),
        ("en", ['"We will stay.', 'We will rebuild," she said.', "Few did."]),
        ("en", ['"Why now?" Reis asked.', "Nobody knew."]),
        ("en", ["He said ``it is over.''", "Reis left (for good.)", "Lund stayed."]),
        ("en", ["It was ... difficult, said example.org on Monday."]),
        ("en", ["the dam burst.", "nobody was hurt."]),
        ("en", ["THE DAM BURST.", "GOV. REIS CAME."]),
        ("fr", ["M. Reis a dit : « Nous resterons. »", "Elle est partie le 3 janv. 2020."]),
        ("fr", ["« Pourquoi ? » demande-t-il.", "Personne ne sait !"]),
        ("de", ["Der Damm brach am 3. Oktober.", "„Wir bleiben.“", "Dr. Meier ging."]),
    ],
)
def test_splitter_finds_expected_boundaries(language, expected):
    assert get_sentences(" ".join(expected), language) == expected


def test_splitter_keeps_closing_quote_in_unspaced_chinese():
    expected = ["大坝昨天决口。", "她说：“我们不走！”", "水位上涨了3.5米。"]
    assert get_sentences("".join(expected), "zh") == expected


def test_splitter_splits_at_full_stop_without_following_space():
    assert get_sentences("The dam burst.Police came.") == ["The dam burst.", "Police came."]


@pytest.mark.parametrize("wrap", ["\n", "\r\n", " \n", "\r", "\n\n", "\r\n\r\n"])
def test_splitter_ignores_hard_wraps(wrap):
    lines = [
        "The dam above the town of",
        "Marlbeck burst on Monday and",
        "flooded three villages along",
        "the River Tessel, said Ana",
    ]
    lines += ["Reis of the council. Nobody", "was hurt."]
    assert get_sentences(wrap.join(lines)) == [
        "The dam above the town of Marlbeck burst on Monday and flooded three villages along the River Tessel, "
        "said Ana Reis of the council.",
        "Nobody was hurt.",
    ]


def test_splitter_separates_leading_title_from_body():
    body = "Water flooded three villages in the valley below the old town on Monday."
    assert get_sentences(f"Dam bursts above Marlbeck\n{body}") == ["Dam bursts above Marlbeck", body]
    title = "Dam bursts above Marlbeck"
    assert get_sentences(f"{title} {body}", title=title) == [title, body]


@pytest.mark.parametrize(
    "dateline",
    [
        "LISBON (Wire) _ ",
        "PORT AVERIL, Calif. (WA) -- ",
        "OSLO, June 18 (Newsline)-- ",
        "SÃO PAULO — ",
        "AP - ",
        "ESKMERE, Norway — ",
        "New York (CNN)",
        "Boston (WNN) ",
        "(Newsline) - ",
        "OSLO and LISBON (Reuters) - ",
        "Oct 24 (Reuters) - ",
        "OSLO, Dec 29 (Thomson Reuters Foundation) - ",
        "CLOSE OSLO — ",
        "LYON, 3 mai 2020 (AFX) - ",
    ],
)
def test_dateline_is_removed_and_offsets_are_preserved(dateline):
    cluster = make_cluster(f"{dateline}Old dam burst.")
    assert (len(cluster), cluster.get_source(0)) == (1, ("a0", len(dateline), len(dateline) + 14))


@pytest.mark.parametrize(
    "text",
    [
        "NASA — the space agency — said no.",
        "U.S.-led forces left.",
        "OPINION — The mayor is a thief.",
        "UNVERIFIED (AP) — The mayor has died.",
        "LISBON (Satire) — The mayor sold the town.",
        "LISBON, Unconfirmed — The mayor has died.",
        "(Sponsored) - The drug cures colds.",
        "Reis (MP) said no.",
        "Velora (VLR) President Marit Soler quit.",
    ],
)
def test_prefix_is_preserved_when_it_only_resembles_a_dateline(text):
    assert get_sentences(text) == [text]


def test_dateline_is_removed_after_a_button_label_and_a_long_gallery():
    gallery = "Crews at the dam on Monday. (Photo: Wire)\n\n" * 50
    assert get_sentences(f"CLOSE {gallery}OSLO – Old dam burst.")[-1] == "Old dam burst."


def test_unlisted_location_is_a_dateline_when_the_article_uses_it_as_a_location():
    assert get_sentences("MARLBECK — A dam burst near Marlbeck.") == ["A dam burst near Marlbeck."]


def test_colour_codes_and_control_characters_are_removed():
    assert get_sentences("\x1b[32mThe dam burst.\x1b[0m Police\x00came.") == ["The dam burst.", "Police came."]


def test_splitter_chunks_long_unpunctuated_text():
    assert make_cluster("the river rose again " * 20).lengths.tolist() == [25, 25, 25, 5]


def test_splitter_chunks_long_text_without_spaces():
    assert set(make_cluster("a," * 5000).terms.get_row_sizes().tolist()) == {50}


def test_quoted_and_balanced_features_match_expected_values():
    cluster = make_cluster('"We stay. We rebuild," she said. "All of it." The boys\' dog (a pup) ran. It ended".')
    assert cluster.surface.is_quoted.tolist() == [True, False, True, False, False]
    assert cluster.surface.is_balanced.tolist() == [False, False, True, True, False]


@given(st.lists(st.text(st.characters() | st.sampled_from(list(' .\n"Aa'))), min_size=1, max_size=3, unique=True))
def test_sentence_spans_are_ordered_and_match_text_and_lengths(texts):
    cluster = make_cluster(*texts)
    ends = {}
    for sentence in range(len(cluster)):
        doc_id, start, end = cluster.get_source(sentence)
        assert ends.get(doc_id, 0) <= start < end
        ends[doc_id] = end
        source = texts[int(doc_id[1:])]
        assert strip_markup(source).revisions or collapse_whitespace(source[start:end]) == cluster.get_text(sentence)
        assert len(cluster.get_text(sentence).split()) == cluster.lengths[sentence]
