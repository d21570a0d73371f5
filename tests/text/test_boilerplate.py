import numpy as np
import pytest

from analysed import make_cluster
from nutgraf.text.cluster import Cluster
from nutgraf.text.corpus_statistics import CorpusStatistics

BODY_TEXT = {
    "en": "The dam burst and flooded three villages.",
    "fr": "Le barrage a cédé lundi.",
    "zh": "大坝昨天决口。",
}


def get_boilerplate_mask(paragraph, language="en"):
    cluster = make_cluster(f"{BODY_TEXT[language]}\n\n{paragraph}\n\n{BODY_TEXT[language]}", language=language)
    mask = cluster.boilerplate.tolist()
    assert not mask[0] and not mask[-1]
    return mask[1:-1]


@pytest.mark.parametrize(
    ("language", "paragraph"),
    [
        ("en", "By Ana Reis and Per Lund"),
        ("en", "Share this article on your favourite network."),
        ("en", "Sign up for our daily newsletter and never miss a story."),
        ("en", "Copyright 2024 The Calder Herald. All rights reserved."),
        ("en", "© Calder Herald, 2024."),
        ("en", "Image caption The dam stood for ninety years before it gave way."),
        ("en", "Water pours through the dam. The town lies below it. (Photo: Ana Reis/Herald)"),
        ("en", "Mayor Ana Reis speaks to reporters at the town hall in Marlbeck, Tuesday, March 3, 2020."),
        ("en", "Ana Reis, left, and Per Lund inspected the dam."),
        ("en", "Water pours through the dam (Ana Reis/Getty Images)."),
        ("en", "Per Lund contributed to this report."),
        ("en", "MAYOR QUITS AS FLOOD ANGER GROWS."),
        ("en", "The letter went to Mayor Ana Reis Ana Maria ReisCouncil backs levy MORE on Monday."),
        ("en", "Read the report at https://example.org/report today."),
        ("en", "The mayor is to blame. Everyone knows it. — Per Lund (@perlund) May 3, 2020"),
        ("fr", "Abonnez-vous pour lire la suite."),
        ("fr", "Lire aussi : le maire démissionne."),
        ("zh", "责任编辑：林一。"),
        ("zh", "图为救援人员在现场转移群众。"),
    ],
)
def test_boilerplate_is_detected_between_body_paragraphs(language, paragraph):
    assert all(get_boilerplate_mask(paragraph, language))


@pytest.mark.parametrize(
    "paragraph",
    [
        "The attack on Sept. 11, 2001, killed thousands.",
        "Shares fell after the company sold a 20 percent share to a rival.",
        "The court said the photos did not infringe the copyright.",
        "Senator McAllister left the centre of the town, WikiLeaks reported.",
        "Getty Images sued a software company for copying millions of photos.",
        "A judge ruled against Getty Images.",
        "A photo by the mayor won the prize.",
        "Tap water in Calder is unsafe.",
        "The views expressed by the minister angered farmers.",
        "Voters must sign up by Monday.",
    ],
)
def test_body_text_is_not_boilerplate_when_it_contains_cue_words(paragraph):
    assert not any(get_boilerplate_mask(paragraph))


def test_recurring_sentence_is_boilerplate_unless_it_states_news():
    news = ["Police said that nobody was injured or killed.", "The cause of the fire is under investigation."]
    notices = ["Loyal readers have funded our work.", "Ana Reis joined the Courier in 2010.", "Support local news."]
    cluster = make_cluster(" ".join(news + notices))
    statistics = CorpusStatistics(5, np.zeros(0, np.uint64), np.zeros(0, int), np.sort(cluster.sentence_hashes))
    assert not cluster.boilerplate.any()
    assert Cluster(cluster.articles, cluster.language, statistics).boilerplate.tolist() == [False] * 2 + [True] * 3
