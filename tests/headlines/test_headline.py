import pytest
from hypothesis import given
from hypothesis import strategies as st

import nutgraf
from analysed import make_cluster
from nutgraf.headlines.selection import select_headline
from nutgraf.headlines.titles import clean_title
from nutgraf.schema.records import Article

HEADLINE = "Dam burst floods Marlbeck"
LEAD = "A dam burst and flooded Marlbeck, killing 12 people."


@pytest.mark.parametrize(
    "title",
    [
        f"3rd LD Writethru: {HEADLINE}",
        f"URGENT {HEADLINE}",
        f"UPDATE 2-{HEADLINE}",
        f"{HEADLINE} ATTENTION - ADDS quotes ///",
        f"{HEADLINE} by Ana Reis = (PICTURES) =",
        f"{HEADLINE} (2)",
        f"{HEADLINE} - The Calder Herald",
        f"{HEADLINE} | World | Calder Online",
    ],
)
def test_wire_tags_and_publishers_are_removed(title):
    assert clean_title(title, Article("a", LEAD)) == HEADLINE


@pytest.mark.parametrize("title", [f"SATIRE: {HEADLINE}", f"{HEADLINE} - False", f"{HEADLINE} - Report"])
def test_qualifying_label_is_kept(title):
    assert clean_title(title, Article("a", LEAD)) == title


@pytest.mark.parametrize(
    "title",
    ["BC-DAM-BURST", "Did the dam burst?", "Why the dam burst", "Opinion: Dam was doomed", "What you must know"],
)
def test_non_headline_title_is_rejected(title):
    assert clean_title(title, Article("a", LEAD)) is None


def test_uppercase_title_keeps_acronyms():
    article = Article("a", "Engineers of the NRA closed the dam.")
    assert clean_title("NRA CLOSES TOWN'S DAM FOR REPAIRS", article) == "NRA Closes Town's Dam for Repairs"


def test_headline_follows_the_opener_and_its_figures():
    articles = [
        {"title": "Dam burst floods Marlbeck, killing three", "text": "Three died at a dam."},
        {"title": "Marlbeck dam burst kills 12", "text": LEAD},
        {"title": "Mayor resigns after long inquiry", "text": "The mayor resigned after a long inquiry."},
    ]
    cluster = nutgraf.pipeline.analyse_cluster([Article(str(i), **fields) for i, fields in enumerate(articles)])
    assert select_headline(cluster, [1]) == "Marlbeck dam burst kills 12"
    assert select_headline(cluster, [2]) == "Mayor resigns after long inquiry"


def test_first_line_is_the_headline_without_titles():
    assert nutgraf.summarize([f"{HEADLINE}\n\n{LEAD}"]).headline == HEADLINE


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "As rain fell across the north, the Calder council approved a new flood levy for all riverside homes, "
            "ending a long and bitter dispute between councillors, residents and insurers.",
            "Calder council approved new flood levy for all riverside homes",
        ),
        (
            "Government troops killed forty civilians in the northern village of Osby during a raid that lasted "
            "through the night and most of the morning, rebels said.",
            "Government troops killed forty civilians in northern village of Osby, rebels said",
        ),
        ("The mayor did not resign because of the flood.", "Mayor did not resign because of flood"),
    ],
)
def test_opener_is_compressed_without_titles(sentence, expected):
    assert select_headline(make_cluster(sentence), [0]) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "Police in Osby, Ore., declared that the protest was a riot.",
            "Police in Osby declared that protest was a riot",
        ),
        ("The council settled several of the spending issues.", "Council settled several of the spending issues"),
        ("Ana Reis met the striking dockers here on Monday.", "Ana Reis met striking dockers"),
        ("Gunmen abducted three engineers in Osby, police said.", "Gunmen abducted three engineers in Osby"),
        ("Gunmen abducted three engineers, rebels said.", "Gunmen abducted three engineers, rebels said"),
        ("Per Lund poisoned the reservoir, police said.", "Per Lund poisoned reservoir: police"),
        ("Per Lund took large bribes, senior Calder officials said.", "Per Lund took large bribes: Calder officials"),
        ("Per Lund took large bribes, the Calder Post reported.", "Per Lund took large bribes: report"),
        ("Per Lund took large bribes, state media reported.", "Per Lund took large bribes, state media reported"),
        ("Per Lund said in a statement that the dam was safe.", "Per Lund said dam was safe"),
        ("Per Lund said under oath that the dam was safe.", "Per Lund said under oath that dam was safe"),
        ("The mayor has limited powers over the council.", "Mayor has limited powers over council"),
        ("Six people were killed by troops, officials said.", "Six people were killed by troops, officials said"),
        (
            "Per Lund deserves to be convicted of fraud, a prosecutor told jurors as she closed her case.",
            "Per Lund deserves to be convicted of fraud, prosecutor told jurors",
        ),
    ],
)
def test_deletions_preserve_grammar_and_contested_attributions(sentence, expected):
    assert select_headline(make_cluster(sentence), [0]) == expected


@pytest.mark.parametrize(
    "opener",
    [
        "The dam that flooded Marlbeck will be rebuilt by the council at some point during the next two or three years "
        "if the ministry agrees.",
        "OSBY/CALDER, A dam burst and flooded Marlbeck.",
        "It burst and flooded Marlbeck after the dam failed.",
    ],
)
def test_another_lead_replaces_an_unusable_opener(opener):
    cluster = make_cluster(opener, "A dam burst and flooded the town of Marlbeck.")
    assert select_headline(cluster, [0]) == "Dam burst and flooded town of Marlbeck"


@pytest.mark.parametrize("limit", ["among", "excluding", "depending on"])
def test_headline_does_not_end_before_a_limiting_phrase(limit):
    sentence = f"Support for the new Calder flood levy rose by ten points {limit} voters in the upper valley."
    assert limit in select_headline(make_cluster(sentence), [0])


def test_deleting_an_aside_between_unspaced_dashes_keeps_a_space():
    text = "Mayor Ana Lund—a former banker, and a keen tennis player—signed a deal to repair a dam in Osby."
    assert nutgraf.summarize([text]).headline == "Mayor Ana Lund signed deal to repair dam in Osby"


def test_job_title_is_dropped_only_from_a_long_headline():
    subject = "Calder Water Board Director Ana Reis"
    predicate = "resigned over secret payments that three large building firms made to senior board engineers"
    assert select_headline(make_cluster(f"{subject} resigned."), [0]) == f"{subject} resigned"
    assert select_headline(make_cluster(f"{subject} {predicate}."), [0]) == f"Ana Reis {predicate}"


def test_job_title_is_never_dropped_in_part():
    sentence = "Roads and Water Secretary Ana Reis resigned over secret payments that three building firms made to her."
    assert not select_headline(make_cluster(sentence), [0]).startswith("Roads and Ana")


def test_main_event_outranks_a_reaction_that_opens_the_summary():
    cluster = make_cluster(
        "Her office said she was saddened by the Marlbeck dam burst.",
        "A dam burst and flooded the town of Marlbeck on Monday.",
        "The town of Marlbeck was flooded when a dam burst on Monday.",
    )
    assert "flooded" in select_headline(cluster, [0, 1])


def test_headline_does_not_end_before_a_reversal():
    sentence = "Ana Reis was arrested over the theft of funds from the Calder treasury, but she was later released."
    assert select_headline(make_cluster(sentence), [0]).endswith("released")


def test_sentence_is_marked_as_truncated_when_no_prefix_keeps_its_condition():
    sentence = (
        "The council will close all schools in the northern half of the valley for the rest of the winter term if the "
        "river rises again."
    )
    assert select_headline(make_cluster(sentence), [0]) == " ".join(sentence.split()[:18]) + "…"


@pytest.mark.parametrize("qualifier", ["(per rebel sources)", "in a novel", "in a report that was false"])
def test_compression_never_drops_a_qualifier_silently(qualifier):
    sentence = f"The army killed forty civilians in Osby during a long night of heavy fighting up north {qualifier}."
    headline = select_headline(make_cluster(sentence), [0])
    assert headline.endswith(("…", qualifier.split()[-1]))


_FRAGMENTS = ["The dam", "burst", "on Monday", ",", "police said", "in Calder", "—", "(R)", '"', "that", "if", "a", "."]


@given(st.lists(st.sampled_from(_FRAGMENTS), min_size=1, max_size=30), st.booleans())
def test_headline_never_exceeds_the_word_limit(fragments, has_title):
    text = " ".join(fragments)
    headline = select_headline(make_cluster(text, title=text if has_title else None))
    assert len((headline or "").split()) <= 18
