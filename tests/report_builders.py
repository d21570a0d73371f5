"""The contents of run.json and digest.json, built by the jobs' own code without Spark."""

import json

from nutgraf.evaluation import Score
from nutgraf.report.data import ReportData
from nutgraf.report.excerpts import build_story_header
from nutgraf.report.ranking import get_rank_key
from nutgraf.report.score_totals import ScoreAggregator
from nutgraf.schema.records import Article, Sentence, Summary
from nutgraf.tasks.scoring import build_report_entry

MARKUP = "</script></title><!--<img src=x onerror=alert(1)>\"'{{ 7 * 7 }}"


def make_entry(
    cluster_id,
    headline,
    sentence="It rained.",
    coverage=(("2025-03-11", "example.org"),),
    *,
    source=None,
    url="https://example.org/b",
    methods=("lead",),
    update=None,
    **header_fields,
):
    """Return the report entry of a story with one article for each (date, outlet) of `coverage`.

    Its summary is `sentence`, trimmed from `source`, which defaults to it. `update` is the text of its update summary.
    """
    source = source or sentence
    text = f"A ship hit it. {source} Ferries run."
    articles = [
        Article(f"{cluster_id}/{index}", text, headline, date, "en", url, outlet)
        for index, (date, outlet) in enumerate(coverage)
    ]
    dates = [date for date, _ in coverage if date]
    cited = Sentence(articles[0].doc_id, text.index(source), text.index(source) + len(source), sentence, url=url)
    fields = {
        "headline": headline,
        "articles": len(articles),
        "first_date": min(dates, default=None),
        "last_date": max(dates, default=None),
        "language": "en",
        "outlets": tuple(dict.fromkeys(outlet for _, outlet in coverage if outlet)),
    }
    summaries = [Summary(method, "ok", None, (cited,), 5, **fields) for method in methods]
    header = build_story_header(cluster_id, summaries, articles) | header_fields
    update_summary = update and Summary("lead", "ok", None, (cited._replace(text=update),), 5)
    return build_report_entry(cluster_id, summaries, articles, [text], 100, None, header, update_summary)


def make_run(entries, top_count=None, is_scored=False, **run_fields):
    """Return (run, digest) for `entries`. Only the first `top_count` by rank keep their summaries."""
    entries = sorted(entries, key=lambda entry: get_rank_key(json.loads(entry["header"])))
    run = {
        "format_version": 2,
        "nutgraf_version": "0.1.0",
        "job": "summarize",
        "started": "2025-03-12T08:30:00+00:00",
        "inputs": [{"path": "/private/my archive/articles.jsonl"}],
        "spark": {"version": "4.0.0", "cores": 2},
        "settings": {
            "words": 100,
            "query": None,
            "stats": "/private/my archive/counts-2024",
            "parameters": {"learned-coverage": {"repeat_weight": 0.26}},
        },
        "counts": {"records": 1200, "rejected": 7, "rejected_by_reason": {"the text is empty; set `encoding`": 7}},
        "timings": {"total": 1.25},
        "notes": ["/private/my archive/articles.jsonl has a title row", "passed over file:/private/notes.pdf"],
    }
    if is_scored:
        aggregator = ScoreAggregator(100)
        for entry in entries:
            columns = ([row[name] for row in entry["scores"]] for name in ("method", *Score._fields))
            aggregator.add_cluster(entry["cluster_id"], entry["unscored"], entry["rules"], *columns)
        run["evaluation"] = aggregator.build_evaluation()
    top_stories = [json.loads(entry["story"]) for entry in entries[:top_count]]
    headers = [json.loads(entry["header"]) for entry in entries[len(top_stories) :]]
    return run | run_fields, ReportData(len(entries), top_stories, [], None, headers).to_digest()
