import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysed import make_cluster
from nutgraf.text.trimming import Trimmer


def get_variant_texts(sentence, language="en"):
    trimmer = Trimmer(make_cluster(sentence, language=language), 0)
    return [trimmer.get_text(cuts) for cuts in trimmer.generate_variants()]


def parse_marked_sentence(marked):
    """Return `marked` with and without the spans in braces."""
    trimmed = re.sub("{.*?}", "", marked)
    return re.sub("[{}]", "", marked), trimmed[0].upper() + trimmed[1:]


@pytest.mark.parametrize(
    "marked",
    [
        "{But }the dam held.",
        "{Meanwhile, }the council met in Marlbeck.",
        "The dam burst{ on Monday night}, police said.",
        "Police said{ Tuesday} that the dam may fail.",
        "{On Friday, }the council approved the levy.",
        "Ana Reis{, 54,} resigned.",
        "Ana Reis{, 54}, who led the council, may resign.",
        "Sen. Per Lund{, R-Ky.,} voted for the levy.",
        "The breach is 40 metres{ (130 feet)} wide.",
        "The mayor{, however,} resigned.",
        "The Senate{ on Tuesday} passed the levy.",
        "The council voted{ Tuesday} to raise the levy.",
        "Reis told reporters{ on Monday} that the dam was safe.",
        "A bomb killed 12 people{ on Monday} in Calder.",
        "Sen. Per Lund{ (R-Ky.)} voted for the levy.",
        "Her decision, announced Friday, gave the mayor a majority.",
        "Osby Mills{ (OSM.N)} told the United Nations (U.N) of the leak.",
        "Winds reached 100 mph{ (160 kph)} in Calder.",
    ],
)
def test_first_variant_omits_mandatory_cuts(marked):
    original, trimmed = parse_marked_sentence(marked)
    assert get_variant_texts(original)[0] == trimmed


@pytest.mark.parametrize(
    "marked",
    [
        "The old dam{, which was built in 1931,} burst during the storm.",
        "Velora{, based in Port Averil,} recalled all of its batteries.",
        "The river flooded the old town of Osby{, about 40 miles north of Calder}, police said.",
    ],
)
def test_variants_include_and_omit_optional_clause(marked):
    assert tuple(get_variant_texts(parse_marked_sentence(marked)[0])) == parse_marked_sentence(marked)


@pytest.mark.parametrize(
    "sentence",
    [
        "The council did not meet on Monday.",
        "The council will vote on Monday.",
        "The offer stood until Monday.",
        "Sales rose on Black Friday.",
        "The council met on Monday, March 3.",
        "Monday's flood closed the road.",
        "Four died on Monday and two died on Friday.",
        "Reis told Sunday Magazine that the dam was safe.",
        "But for the levee, the town would have flooded.",
        'Reis said: "But the dam (the old one) burst on Monday."',
        "The dam (allegedly unsafe) burst in the storm.",
        "The dam (not the levee) burst in the storm.",
        "The toll (according to police) rose to nine.",
        "The National Rivers Agency (NRA) closed the dam.",
        "She emptied her 401(k) account.",
        "The old dam, which police said was unsafe, burst during the storm.",
        "The old dam, which was never inspected, burst during the storm.",
        "The council will pay for the dam, assuming the levy passes.",
        "The old dam had been unsafe for years, a new study found.",
        "Ana Reis, a spokeswoman for the council, said the dam had been unsafe.",
        "Police arrested Per Lund, who robbed a bank, injured a guard and fled.",
        "Per Lund, who was arrested, tried and convicted, died in prison.",
        "Two years after the dam burst in Marlbeck, a public inquiry moves at a slow pace.",
        "The council has chosen a long, winding road to reform.",
        "Critics said it is the voters of the town, who pay for the dam.",
        "By dawn the villagers were homeless, clinging to roofs or wading to the hills.",
        "By dawn most villagers had fled to the hills, sleeping in barns or staying at home.",
        "The long interview was recorded on Thursday.",
        "The bodies were found Tuesday.",
        "Reis spent Sunday visiting the villages.",
        "Ana Reis, the mayor, meanwhile, planned to sue.",
        "The budget, released Monday, cut the levy.",
        "A poll published on Monday showed little change.",
        "Reis cited a poll released Monday that showed little change.",
        "The men arrested Monday were farmers.",
        "Ana Reis died on Saturday, her birthday, at home.",
        "Ana Reis, a paid consultant to Velora, praised the drug.",
        "The river flooded the old town, leaving 900 people homeless.",
        "The dose was 5 grams (50 grams) in the trial.",
        "The wall is 40 metres (130 feet underground) long.",
        "Ana Reis, 12, was sent to an adult prison.",
        "Ana Reis, 54, gave birth to twins.",
        "The virus killed 900 people on Monday in Calder.",
        "Calder on Monday reported 500 new cases.",
        "The council approved alcohol sales on Sunday in Calder.",
        "The council voted to close shops on Sunday in Calder.",
        "The bishop said Sunday services were cancelled.",
        "Asked when the vote would be held, Reis said Monday.",
        "On Sunday, parking was free in Calder.",
        "Separately, the two drugs are harmless.",
        "Yet, the app maker, raised millions.",
        "Officials announced Tuesday for the vote.",
        "Also, a parts supplier, cut 200 jobs.",
        "But one of the twelve climbers survived.",
        "The final count was Reis, 54, and Lund, 46.",
    ],
)
def test_sentence_is_unchanged_when_no_cut_is_safe(sentence):
    assert get_variant_texts(sentence) == [sentence]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("fr", "{Par ailleurs, }le barrage de 40 mètres{ (130 pieds)} a cédé lundi."),
        ("fr", "Le barrage (selon la police) a cédé."),
        ("zh", "{此外，}大坝（高40米）昨天决口。"),
        ("de", "But der Damm (nicht der Deich) brach on Monday."),
    ],
)
def test_english_rules_are_not_applied_to_other_languages(language, marked):
    original, trimmed = parse_marked_sentence(marked)
    assert get_variant_texts(original, language) == [trimmed]


_FRAGMENTS = [
    "But",
    "Ana Reis",
    ", 54,",
    "the dam",
    ", which burst,",
    "failed",
    "on Monday",
    "(a levee)",
    "said",
    "not",
]
_FRAGMENTS += ["—", "a relic", '"', ", killing nine people", "may", "if", "U.S.", ",", "(", "-"]


@given(st.lists(st.tuples(st.sampled_from(["", " "]), st.sampled_from(_FRAGMENTS)), min_size=1, max_size=14))
def test_variants_are_subsequences_with_protected_words_and_correct_length(fragments):
    cluster = make_cluster("".join(separator + fragment for separator, fragment in fragments) + ".")
    trimmer, source = Trimmer(cluster, 0), cluster.get_text(0).lower()
    for cuts in trimmer.generate_variants():
        text = trimmer.get_text(cuts).lower()
        remaining = iter(source)
        assert all(character in remaining for character in text.replace(" ", ""))
        protected_pattern = r'\b(?:not|may|if|said)\b|"'
        assert re.findall(protected_pattern, text) == re.findall(protected_pattern, source)
        assert trimmer.count_words(cuts) == len(text.split())
