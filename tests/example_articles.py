"""The example articles, for the tests of whole-archive jobs."""

import json
from collections import defaultdict
from pathlib import Path

from nutgraf.schema.records import Article

_EXAMPLES = Path(__file__).parents[1] / "examples"


def read_records(*suffixes):
    """Return the records of examples/articles{suffix}.jsonl for each of `suffixes`, by default all three files."""
    files = [_EXAMPLES / f"articles{suffix}.jsonl" for suffix in suffixes or ("", "-fr", "-zh")]
    return [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]


def make_article(record):
    """Return the Article for the input `record`."""
    return Article(record["doc_id"], record["text"], record.get("title"), record.get("date"))


def group_by_cluster(input_records):
    """Return the Articles of `input_records`, keyed by cluster id."""
    articles_by_cluster = defaultdict(list)
    for record in input_records:
        articles_by_cluster[record["cluster_id"]].append(make_article(record))
    return dict(articles_by_cluster)


def get_partition(labels):
    """Return the sorted lists of indices that have the same element of `labels`."""
    indices_by_label = defaultdict(set)
    for index, label in enumerate(labels):
        indices_by_label[label].add(index)
    return sorted(map(sorted, indices_by_label.values()))


def write_records(path, input_records):
    """Write `input_records` to `path` as JSON Lines, a string as a raw line, and return the path as a string."""
    path.write_text("".join((r if isinstance(r, str) else json.dumps(r)) + "\n" for r in input_records))
    return str(path)
