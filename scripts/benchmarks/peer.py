"""The peers, sumy and lede. As a script, this runs sumy's LexRank in applyInPandas, or an empty Spark job."""

import re
import sys
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from types import SimpleNamespace
from typing import Any

SUMY_CLASSES = {"lexrank": "lex_rank.LexRank", "lsa": "lsa.Lsa", "sumbasic": "sum_basic.SumBasic"}
_WORDS_PER_SENTENCE, _CHARACTERS_PER_WORD = 25, 6
_WORD = r"[^\W\d_]+(?:['-][^\W\d_]+)*"  # like sumy's own tokenizer, this drops numbers


def build_sumy_summarizer(name: str) -> Callable[[Iterable[str], int], str]:
    """Return a function from (article texts, word budget) to a summary by sumy's implementation of method `name`.

    sentencex and a regular expression replace sumy's slower tokenizers, which are NLTK's.
    """
    from sentencex import segment
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.utils import get_stop_words

    tokenizer = SimpleNamespace(to_sentences=lambda text: segment("en", text), to_words=re.compile(_WORD).findall)
    module, class_prefix = SUMY_CLASSES[name].split(".")
    method = getattr(import_module(f"sumy.summarizers.{module}"), f"{class_prefix}Summarizer")(Stemmer("english"))
    method.stop_words = get_stop_words("english")

    def summarize(texts: Iterable[str], word_budget: int) -> str:
        document = PlaintextParser.from_string("\n\n".join(texts), tokenizer).document
        return "\n".join(map(str, method(document, word_budget // _WORDS_PER_SENTENCE)))

    return summarize


def summarize_with_lede(texts: Iterable[str], word_budget: int) -> str:
    """Return lede's summary of the concatenated `texts`, in about `word_budget` words."""
    import lede

    return lede.summarize("\n\n".join(texts), max_length=_CHARACTERS_PER_WORD * word_budget).summary


def main() -> None:
    """Run an empty Spark job. With INPUT and OUTPUT arguments, also print sumy's seconds, excluding Spark start-up."""
    from pyspark.sql import SparkSession

    local_config = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
    }
    spark = SparkSession.builder.config(map=dict(local_config)).getOrCreate()
    spark.range(2).mapInPandas(lambda frames: frames, "id long").collect()
    if len(sys.argv) > 1:

        def summarize_cluster(frame: Any) -> Any:
            return frame[["cluster_id"]].head(1).assign(summary=build_sumy_summarizer("lexrank")(frame["text"], 100))

        rows = spark.read.json(sys.argv[1], schema="cluster_id string, text string")
        for is_warm_up in (True, False):
            start_time = time.perf_counter()
            partitioned_rows = (rows.limit(100) if is_warm_up else rows).repartition(
                4 * spark.sparkContext.defaultParallelism, "cluster_id"
            )
            summaries = partitioned_rows.groupBy("cluster_id").applyInPandas(
                summarize_cluster, "cluster_id string, summary string"
            )
            summaries.write.parquet(sys.argv[2], mode="overwrite")
        print(time.perf_counter() - start_time)
    spark.stop()


if __name__ == "__main__":
    main()
