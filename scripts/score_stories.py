"""B-cubed scores of story grouping against an archive's own cluster_id, in one run and a day at a time.

    scripts/score_stories.py CORPUS/documents.jsonl ...    groups each in this process, through the job's own steps
    scripts/score_stories.py OUTPUT                        scores what `nutgraf stories` made of a labelled archive

Bagga and Baldwin 1998, "Entity-Based Cross-Document Coreferencing Using the Vector Space Model".
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path

import pandas as pd

from nutgraf.cli import terminal
from nutgraf.clustering import rounds
from nutgraf.clustering.article_ids import hash_article, index_articles
from nutgraf.clustering.feed import Feed
from nutgraf.schema.dates import parse_date
from nutgraf.schema.records import Article, infer_outlet
from nutgraf.settings.update import UpdateSettings


def compute_b_cubed(labels: Sequence[Hashable], predictions: Sequence[Hashable]) -> tuple[float, float, float]:
    """Return the B-cubed precision, recall and F1 of `predictions` against `labels`, both indexed by article.

    An article's precision is the fraction of its predicted cluster that has its label.
    """
    pair_counts, label_counts, cluster_sizes = (
        Counter(zip(labels, predictions, strict=True)),
        Counter(labels),
        Counter(predictions),
    )
    precision = sum(count * count / cluster_sizes[cluster] for (_, cluster), count in pair_counts.items()) / len(labels)
    recall = sum(count * count / label_counts[label] for (label, _), count in pair_counts.items()) / len(labels)
    return precision, recall, 2 * precision * recall / (precision + recall)


def cluster_articles(articles: Sequence[Article]) -> list[int]:
    """Return the predicted story id of each of `articles`."""
    story_ids = rounds.cluster_in_memory(index_articles(articles).items())
    return [story_ids[hash_article(article)] for article in articles]


def cluster_by_day(articles: Sequence[Article], labels: Sequence[Hashable]) -> list[str]:
    """Return the final story id of each of `articles`, fed to `update` a day at a time with the default window.

    An undated article arrives with the last dated one that has its label in `labels`, or else after all the others.
    """
    last_dates = {
        label: date for date, label in sorted((a.date or "", label) for a, label in zip(articles, labels, strict=True))
    }
    articles_by_day = defaultdict(list)
    for article, label in zip(articles, labels, strict=True):
        articles_by_day[article.date or last_dates[label] or "last"].append(article)
    feed, ids_by_text = Feed(UpdateSettings.window), dict[str, str]()
    for _, day_articles in sorted(articles_by_day.items()):
        if new_articles := list({a.text: a for a in day_articles if a.text not in ids_by_text}.values()):
            ids_by_text |= zip((article.text for article in new_articles), feed.add_articles(new_articles), strict=True)
    return [feed.resolve_id(ids_by_text[article.text]) for article in articles]


def format_row(name: str, labels: Sequence[Hashable], predictions: Sequence[Hashable]) -> list[object]:
    """Return the table row `name`: counts of articles, distinct `labels` and distinct `predictions`, and B-cubed."""
    return [
        name,
        len(labels),
        len(set(labels)),
        len(set(predictions)),
        *(f"{100 * score:.1f}" for score in compute_b_cubed(labels, predictions)),
    ]


def score_path(path: Path) -> list[list[object]]:
    """Return the table rows for `path`: an output directory of `nutgraf stories`, or a labelled JSON Lines file."""
    if path.is_dir():
        table = pd.read_parquet(path / "articles", columns=["input_cluster_id", "cluster_id"])
        return [format_row(path.name, list(table.input_cluster_id), list(table.cluster_id))]
    with path.open(encoding="utf-8") as file:
        records = [json.loads(line) for line in file]
    labels = [record["cluster_id"] for record in records]
    dated = [
        Article(
            "",
            record["text"],
            record.get("title"),
            parse_date(record.get("date")),
            record.get("language"),
            outlet=infer_outlet(record.get("url")),
        )
        for record in records
    ]
    undated = [article._replace(date=None) for article in dated]
    return [
        format_row(path.parent.name, labels, cluster_articles(dated)),
        format_row("  a day at a time", labels, cluster_by_day(dated, labels)),
        format_row("  without dates", labels, cluster_articles(undated)),
    ]


def main() -> None:
    """Print the scores of the paths named on the command line."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    rows = [row for path in parser.parse_args().paths for row in score_path(path)]
    terminal.print_table(["set", "articles", "labelled", "found", "precision", "recall", "F1"], rows)


if __name__ == "__main__":
    main()
