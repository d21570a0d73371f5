import json
from types import SimpleNamespace

from nutgraf.report.excerpts import CONTEXT_LENGTH, MAX_SENTENCES, build_story_entry
from nutgraf.schema.records import Sentence, Summary


def make_story_entry(text, spans, **fields):
    article = SimpleNamespace(**{"doc_id": "a", "text": text, "title": None, "date": None, "url": None} | fields)
    article.outlet = None
    sentences = tuple(Sentence("a", start, end, text[start:end]) for start, end in spans)
    return build_story_entry({}, [Summary("lead", "ok", sentences=sentences)], [article], [], {}, None)


def test_passage_is_unwrapped_and_truncated_at_word_boundaries():
    lead = "earlier " * 100 + "hard\r\nwrap.\r\n\r\n"
    story = make_story_entry(lead + "The\nbridge shut." + " afterward" * 100, [(len(lead), len(lead) + 16)])
    (sentence,) = story["summaries"][0]["sentences"]
    assert sentence["original"] == "The bridge shut."
    assert sentence["before"].startswith("… earlier ") and sentence["before"].endswith(" hard wrap.\n")
    assert sentence["after"].endswith(" afterward …") and len(sentence["after"]) <= CONTEXT_LENGTH + 1


def test_story_entry_size_is_bounded_for_large_input():
    story = make_story_entry("x" * 10**6, [(0, 10**6)] + [(0, 1)] * 999, title="t" * 10**6, url="u" * 10**6)
    assert len(json.dumps(story)) < 50_000
    assert story["summaries"][0]["more"] == 1000 - MAX_SENTENCES
