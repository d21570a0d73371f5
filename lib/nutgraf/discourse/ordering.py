"""The order of the selected sentences in a summary."""

from collections.abc import Sequence

from nutgraf.text.cluster import Cluster


def order_sentences(cluster: Cluster, sentences: Sequence[int], opener: int | None = None) -> list[int]:
    """Return the sentence indices `sentences` with `opener` first, then by article date and position in the article.

    `opener` defaults to the sentence with the lowest position, because news articles state the main event first. It is
    in the result even if it is not one of `sentences`.
    """

    def get_sentence_position(sentence: int) -> int:
        return cluster.body_position.item(sentence)

    def get_sort_key(sentence: int) -> tuple[str, int, int]:
        return cluster.articles[cluster.article.item(sentence)].date or "", get_sentence_position(sentence), sentence

    sorted_sentences = sorted(sentences, key=get_sort_key)
    lead_sentence = min(sorted_sentences, key=get_sentence_position) if opener is None else opener
    return [lead_sentence, *(sentence for sentence in sorted_sentences if sentence != lead_sentence)]
