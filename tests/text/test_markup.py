"""Markup and export artifacts inside text. The articles are invented and model-written."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nutgraf
from analysed import get_sentences, make_cluster
from nutgraf.text.markup.edits import EditedText
from nutgraf.text.markup.stripping import strip_markup

CASES = json.loads((Path(__file__).parents[1] / "fixtures/text_cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_summary_of_untidy_text_has_expected_content(case):
    text = nutgraf.summarize(case["texts"], words=case.get("words")).text
    assert [expected for expected in case["must_contain"] if expected not in text] == [], text
    assert [forbidden for forbidden in case["must_not_contain"] if forbidden in text] == [], text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('<P CLASS="a>b">It sank</P><script>if (a<b) go("x.")</script><!-- y --><p>Go.', ["It sank", "Go."]),
        (
            "<p>The ferry left\nSkarrow<br/>Nobody saw <del>12</del> 10<sup>6</sup> fish.</p>",
            ["The ferry left Skarrow Nobody saw 10^6 fish."],
        ),
        ("<![CDATA[<p>It is &lt;b&gt; &amp;amp; more&#x21;</p>]]><a href='htt", ["It is <b> & more!"]),
        (
            'A ![map](a.png)[ferry](https://example.org/A_(b) "t") _sank_, ***fast***, *he* said.',
            ["A ferry sank, fast, he said."],
        ),
        ("## Ferry sinks ##\nit was late.\n\n> Nobody saw it.", ["Ferry sinks it was late.", "Nobody saw it."]),
        ("Steps\n1. Divers went down\n2. They came up", ["Steps", "Divers went down", "They came up"]),
        ("• The dam burst\n• Roads closed", ["The dam burst", "Roads closed"]),
        (
            "The state-\nrun firm re-\nported pre-\nand post-\r\nBrexit losses.",
            ["The state-run firm reported pre- and post-Brexit losses."],
        ),
        ("It sank.\\r\\n\\r\\nSee C:\\news now.", ["It sank.", "See C:\\news now."]),
        ("It sank. Divers were sen... [1200 chars]", ["It sank.", "Divers were…"]),
        ("It sank.… [+12 chars]", ["It sank."]),
        ("They fined Yahoo! The fine was small.", ["They fined Yahoo!", "The fine was small."]),
    ],
)
def test_markup_is_removed_from_sentences(source, expected):
    assert get_sentences(source) == expected


@pytest.mark.parametrize(
    "text",
    [
        "AT&T and R&D; rose, as did Velora <VLR.N>, when x < 3 and y > 2, wrote <ana@example.org>.",
        "MARLBECK (AP) _ The dam _ built in 1950 _ burst, said @ana_reis_ and some_user_name.",
        "He said f**k and s**t, and that 2 * 3 * 4 is 24.* The note [sic](he meant 25) is wrong.",
        "The dam burst\n- Reis said - on\n3. Oktober, in the year\n1999. It held.",
        "The airline easyJet said no.\nThe LinkedIn page is gone.",
    ],
)
def test_plain_text_is_unchanged(text):
    assert strip_markup(text) == (text, ())


def test_offsets_index_text_as_supplied():
    sentences = ["Orvik &amp; <b>Dale</b> closed its **mill**.", "&pound;12 was lost by the oper-\nator&#33;"]
    source = "<p>{}</p>\\n<p>{}</p> [+20 chars]".format(*sentences)
    cluster = make_cluster("A plain article.", source)
    assert [source[slice(*cluster.get_source(index)[1:])] for index in (1, 2)] == sentences


def test_headline_has_no_markup():
    articles = [{"title": "Orvik &amp; <i>Dale</i> closes mill", "text": "Orvik & Dale has closed its mill."}]
    assert nutgraf.summarize(articles).headline == "Orvik & Dale closes mill"


def test_language_is_identified_without_tags():
    link = '<a href="/a" title="this is the link that they have and which you said was from there">Damm</a>'
    assert nutgraf.summarize([f"Der {link} oberhalb der Stadt ist am Montag gebrochen.</p>"]).language == "de"


@given(st.lists(st.tuples(st.text("ab", max_size=3), st.text("XY", max_size=3), st.text("12", max_size=3))), st.data())
def test_source_span_matches_per_character_mapping(steps, data):
    source, edits, spans = "z", [], [(0, 1)]
    for unchanged, removed, replacement in steps:
        spans += [(offset, offset + 1) for offset in range(len(source), len(source + unchanged))]
        edits.append((len(source + unchanged), len(source + unchanged + removed), replacement))
        spans += [edits[-1][:2]] * len(replacement)
        source += unchanged + removed
    edited = EditedText(source, edits)
    start = data.draw(st.integers(0, len(edited.text) - 1))
    end = data.draw(st.integers(start + 1, len(edited.text)))
    assert edited.get_source_span(start, end) == (spans[start][0], spans[end - 1][1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Are you a robot? Please enable JavaScript and reload. Make sure that your browser supports it.", True),
        ("We use cookies to personalise content. You can withdraw consent at any time.", True),
        ("The site set cookies without consent to personalise adverts, the regulator said.", False),
        ("The dam has burst. Roads are closed. We use cookies to personalise content.", False),
    ],
)
def test_interstitial_page_contributes_no_sentence(text, expected):
    assert (get_sentences(text) == []) == expected
