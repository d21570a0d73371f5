"""Rebuild the packaged document frequencies of common English words, which rank keywords and weigh query terms.

    .venv/bin/python scripts/rebuild_common_words.py CORPORA

CORPORA is as for benchmark.py. Names are not counted, so that the people in these corpora stay distinctive.
"""

import argparse
from collections import Counter
from math import exp
from pathlib import Path

import numpy as np
from benchmarks.inputs import read_table

from nutgraf.text import keywords, lexicon
from nutgraf.text.corpus_statistics import COMMON_WORDS_FILE, CorpusStatistics
from nutgraf.text.languages import load_language
from nutgraf.text.tokens import tokenize_texts

CORPUS_NAMES = ("duc2003", "duc2006", "tac2009", "tac2010", "allsides_stories")


def main() -> None:
    """Count the corpora that the command line names, and write the file into the package."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    corpora, english = parser.parse_args().corpora, load_language("en")
    rows = [row for name in CORPUS_NAMES for row in read_table(corpora, name)]
    texts = [row["text"] for row in rows if not row["cluster_id"].startswith("test")]
    counts: Counter[int] = Counter()
    for text in texts:
        entries = lexicon.look_up_token_types(tokenize_texts([text], english), english)
        is_counted = entries.flags & (lexicon.LOWER | lexicon.CALENDAR | lexicon.DIGIT) != 0
        counts.update(set(entries.stem_keys[is_counted].tolist()))
    keys = sorted(key for key, count in counts.items() if count > len(texts) / exp(keywords.MAX_IDF))
    frequencies = np.array([counts[key] for key in keys], np.int32)
    with COMMON_WORDS_FILE.open("wb") as file:
        CorpusStatistics(len(texts), np.array(keys, np.uint64), frequencies, np.zeros(0, np.uint64)).save(file)
    print(f"{len(keys):,} stems from {len(texts):,} articles")


if __name__ == "__main__":
    main()
