import nutgraf
from nutgraf.text.keywords import MAX_KEYWORDS


def test_keywords_rank_rare_leading_terms_first_in_their_most_frequent_form():
    articles = [
        "Floods cut off Marlbeck on Monday, people said. The floods reached the school. A bridge was flooded.",
        "People left Marlbeck as floods rose on Monday. A spillway had cracked. Click here to subscribe.",
    ]
    keywords = nutgraf.summarize(articles).keywords
    assert set(keywords[:2]) == {"Marlbeck", "floods"}
    assert keywords.index("spillway") < keywords.index("Monday")
    assert keywords[-1] in ("Click", "subscribe")
    assert not {"the", "The", "said", "flooded", "Floods", "."} & set(keywords)


def test_keyword_count_is_limited():
    text = " ".join(f"The valve{index} failed at noon." for index in range(MAX_KEYWORDS + 10))
    assert len(nutgraf.summarize([text]).keywords) == MAX_KEYWORDS
