"""The extra features of an update summary's concepts: how often the previous articles already had each."""

import numpy as np

from nutgraf.numeric.arrays import FloatArray, IntArray, RaggedArray
from nutgraf.text.cluster import Cluster
from nutgraf.text.novelty import compute_novelty

UPDATE_AGGREGATE_COUNT = 5
_LEAD_SENTENCE_COUNT = 3


def compute_update_aggregates(
    cluster: Cluster, stream: IntArray, previous_stream: IntArray, concept_count: int
) -> FloatArray:
    """Return a `concept_count` x UPDATE_AGGREGATE_COUNT table for `cluster`, whose `previous` is not None.

    `stream` and `previous_stream` have a concept id or -1 for each word of `cluster` and of `cluster.previous`. The
    columns are: whether the concept is unseen, the fractions of the previous articles and of their leads that contain
    it, its frequency there, and the mean novelty of its sentences in `cluster`.
    """
    previous = cluster.previous
    assert previous is not None
    previous_rows = previous.terms.get_row_indices()
    body_ids = np.where(previous.boilerplate[previous_rows], 0, previous_stream + 1)  # 0 is no concept
    lead_ids = np.where(previous.body_position[previous_rows] < _LEAD_SENTENCE_COUNT, body_ids, 0)
    article_fractions, lead_fractions = (
        RaggedArray(ids, previous.terms.offsets).count_rows_per_id(concept_count + 1, previous.article)
        / len(previous.articles)
        for ids in (body_ids, lead_ids)
    )
    frequencies = np.bincount(body_ids, minlength=concept_count + 1) / len(previous.articles)
    word_novelty = cluster.get_cached(compute_novelty).scores[cluster.terms.get_row_indices()]
    ids = stream[: len(word_novelty)] + 1
    novelty_sums = np.bincount(ids, word_novelty, concept_count + 1)
    mean_novelty = novelty_sums / np.maximum(np.bincount(ids, minlength=concept_count + 1), 1)
    columns = frequencies == 0, np.sqrt(article_fractions), np.sqrt(lead_fractions), np.sqrt(np.sqrt(frequencies))
    return np.column_stack((*columns, mean_novelty))[1:].astype(np.float32)
