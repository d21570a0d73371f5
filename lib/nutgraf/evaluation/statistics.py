"""A bootstrap interval and a paired test, both fast for millions of clusters and independent of their order."""

from math import erfc, sqrt

import numpy as np

RESAMPLE_COUNT = 1000
CONFIDENCE = 0.95
_BIN_COUNT = 256
_MAX_EXACT_PAIRS = 50


def compute_bootstrap_interval(values: np.ndarray) -> tuple[float, float]:
    """Return the low and high limits of the 95% percentile bootstrap interval of the mean of `values`.

    A resample is a multinomial draw over 256 equal-width bins, each represented by the mean of its values, so its cost
    does not depend on the number of values.
    """
    values = np.sort(values).astype(np.float64)
    edges = np.linspace(values[0], values[-1], _BIN_COUNT, endpoint=False)
    bin_offsets = np.unique(np.searchsorted(values, edges))
    bin_sizes = np.diff(bin_offsets, append=len(values))
    resample_counts = np.random.default_rng(0).multinomial(len(values), bin_sizes / len(values), RESAMPLE_COUNT)
    means = resample_counts @ (np.add.reduceat(values, bin_offsets) / bin_sizes) / len(values)
    low, high = np.quantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


def compute_wilcoxon_p_value(differences: np.ndarray) -> float:
    """Return the two-sided p-value of the Wilcoxon signed-rank test on the paired `differences`.

    Zeros are dropped and ties get their mean rank; with only zeros the result is 1. The test is exact for up to
    _MAX_EXACT_PAIRS pairs, and a normal approximation above that. SciPy's implementation takes a second to import, and
    seconds more on a dozen pairs with a tie.
    """
    differences = differences[differences != 0]
    _, magnitude_indices, tie_counts = np.unique(np.abs(differences), return_inverse=True, return_counts=True)
    doubled_ranks = (2 * np.cumsum(tie_counts) - tie_counts + 1)[magnitude_indices]  # integers even with ties
    rank_sum = int(doubled_ranks.sum())
    positive_rank_sum = int(doubled_ranks[differences > 0].sum())
    statistic = min(positive_rank_sum, rank_sum - positive_rank_sum)
    if len(differences) <= _MAX_EXACT_PAIRS:
        return min(1.0, 2 * float(_compute_null_distribution(doubled_ranks)[: statistic + 1].sum()))
    standard_deviation = sqrt(np.square(doubled_ranks, dtype=np.float64).sum()) / 2
    return erfc((rank_sum / 2 - statistic) / standard_deviation / sqrt(2))


def _compute_null_distribution(ranks: np.ndarray) -> np.ndarray:
    """Return the probability of each rank sum, indexed by sum, if each of `ranks` is included with probability 1/2."""
    probabilities = np.ones(1)
    for rank in ranks:
        probabilities = (np.append(probabilities, np.zeros(rank)) + np.append(np.zeros(rank), probabilities)) / 2
    return probabilities
