import pytest

from analysed import make_cluster
from nutgraf.discourse import mentions

LEAD = "Mayor Ana Reis published a report."


@pytest.mark.parametrize(
    ("sentence", "word"),
    [
        ("Reis denied any fault.", "Reis"),
        ("Nine people were named in the report.", "report"),
        ("Nine people saw the report in May.", "report"),
        ("Velora denied the claim on Monday.", "claim"),
        ("Police have questioned the two engineers.", "engineers"),
        ("The ad uses pictures of farms.", "ad"),
        ("The costly study was late.", "study"),
    ],
)
def test_surname_or_definite_noun_is_unresolved_unless_its_term_is_known(sentence, word):
    cluster = make_cluster(f"{LEAD} {sentence}")
    assert mentions.has_unresolved_reference(cluster, 1, set())
    assert not mentions.has_unresolved_reference(cluster, 1, set(cluster.look_up_terms(word).tolist()))


@pytest.mark.parametrize(
    "sentence",
    [
        "Nine people saw the report of an engineer.",
        "Rain has flooded the region.",
        "Velora had warned of leaks before the 2019 flood.",
        "Farmers said Velora had lied, but Velora denied the claim.",
    ],
)
def test_self_contained_sentence_has_no_unresolved_reference(sentence):
    assert not mentions.has_unresolved_reference(make_cluster(f"{LEAD} {sentence}"), 1, set())


def test_shell_noun_is_resolved_when_sentence_follows_its_predecessor():
    assert not mentions.has_unresolved_reference(
        make_cluster(f"{LEAD} The move angered farmers."), 1, set(), follows=True
    )


def test_location_name_needs_no_antecedent():
    assert not mentions.has_unresolved_reference(
        make_cluster("Rain fell in Marlbeck. Nine people left Marlbeck by boat."), 1, set()
    )
