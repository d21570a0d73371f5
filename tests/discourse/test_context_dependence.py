import pytest

from analysed import make_cluster
from nutgraf.discourse import context_dependence


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("He has been linked to the flood.", True),
        ("This evidence reached the court.", True),
        ("Officials doubt this account.", True),
        ("Such floods are rare.", True),
        ("The dam was unsafe, she said.", True),
        ("In March, they left the town.", True),
        ("The mayor, however, stayed.", True),
        ("We never saw the water coming.", True),
        ("Who will pay for the dam?", True),
        ("As a result, the council closed the dam.", True),
        ("Two days later, the dam burst.", True),
        ("The council was informed of that decision.", True),
        ("A few owners broke these laws.", True),
        ("The two other victims were farmers.", True),
        ("In a debate with Ana Reis, he attacked the levy.", True),
        ("As the founder of the flooded farm, he sued Velora.", True),
        ("Together they would cover the cost.", True),
        ("Three days earlier, the dam had cracked.", True),
        ("Why it matters: the dam is old.", True),
        ("Ana Reis, mayor of Marlbeck.", True),
        ("Floods ruin the harvest.", False),
        ("The dam burst, and the council has denied that claim by Velora since May.", False),
        ("When Ana Reis arrived, she closed the dam.", False),
        ("Ana Reis said she would resign.", False),
        ("This week the council approved a levy.", False),
        ('"We will rebuild," Ana Reis said.', False),
        ("Residents returned to their homes.", False),
    ],
)
def test_is_context_dependent_matches_expected_labels(sentence, expected):
    assert context_dependence.is_context_dependent(make_cluster(sentence), 0) == expected


def test_is_context_dependent_ignores_tokens_before_start():
    cluster = make_cluster("However, the dam held.")
    assert context_dependence.is_context_dependent(cluster, 0)
    assert not context_dependence.is_context_dependent(cluster, 0, start=2)


def test_french_anaphoric_prefix_is_context_dependent():
    cluster = make_cluster("Par exemple, le barrage a cédé. Le barrage a cédé lundi.", language="fr")
    assert [context_dependence.is_context_dependent(cluster, sentence) for sentence in (0, 1)] == [True, False]
