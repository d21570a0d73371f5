"""Paraphrase groups, from "Integrating sentence similarity as a constraint for multi-document summarization"."""

import numpy as np

from nutgraf.numeric.arrays import HASH_MULTIPLIER, FloatArray, IntArray
from nutgraf.numeric.kernels import kernel
from nutgraf.text.cluster import Cluster


def get_visiting_order(cluster: Cluster, sentence_indices: IntArray, seed: int) -> IntArray:
    """Return a pseudo-random permutation of the positions in `sentence_indices`.

    It depends only on `seed` and on the words of those sentences of `cluster`.
    """
    return (
        (cluster.sentence_hashes[sentence_indices] ^ np.uint64(seed * int(HASH_MULTIPLIER) % 2**64)) * HASH_MULTIPLIER
    ).argsort(kind="stable")


@kernel
def group_paraphrases(similarities: FloatArray, order: IntArray, threshold: float) -> IntArray:
    """Return a group id for each row of the square matrix `similarities`, by greedy complete linkage.

    Each sentence, in `order`, joins the group whose least similar member is most similar, if that similarity reaches
    `threshold`. Otherwise it starts a group.
    """
    groups = np.empty(len(order), np.int64)
    min_similarities = np.empty(len(order))
    group_count = 0
    for visited_count, sentence in enumerate(order):
        for group in range(group_count):
            min_similarities[group] = np.inf
        row = similarities[sentence]
        for member in order[:visited_count]:
            min_similarities[groups[member]] = min(min_similarities[groups[member]], row[member])
        closest_group = group_count
        for group in range(group_count):
            if min_similarities[group] >= threshold and (
                closest_group == group_count or min_similarities[group] > min_similarities[closest_group]
            ):
                closest_group = group
        groups[sentence] = closest_group
        group_count += closest_group == group_count
    return groups
