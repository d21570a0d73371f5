import numpy as np
import pytest
from scipy import stats

from nutgraf.evaluation.statistics import compute_bootstrap_interval, compute_wilcoxon_p_value


@pytest.mark.parametrize("size", [8, 50, 3000])
def test_bootstrap_interval_matches_naive_resampling(size):
    rng = np.random.default_rng(1)
    values = rng.beta(1, 8, size)
    expected = np.quantile([rng.choice(values, size).mean() for _ in range(4000)], [0.025, 0.975])
    assert compute_bootstrap_interval(values) == pytest.approx(expected, abs=0.06 * np.ptp(expected))
    assert compute_bootstrap_interval(values) == compute_bootstrap_interval(values[::-1])


def test_bootstrap_interval_matches_normal_interval_for_million_values():
    values = np.random.default_rng(1).beta(1, 8, 1_000_000).astype(np.float32)
    standard_error = float(values.std()) / 1000
    assert compute_bootstrap_interval(values) == pytest.approx(
        values.mean() + np.array([-1.96, 1.96]) * standard_error, abs=standard_error / 4
    )


@pytest.mark.parametrize("size", [1, 5])
def test_bootstrap_interval_has_zero_width_for_equal_values(size):
    assert compute_bootstrap_interval(np.full(size, 0.25)) == (0.25, 0.25)


@pytest.mark.parametrize(("size", "decimals"), [(6, 9), (8, 0), (50, 9), (51, 9), (400, 0), (20_000, 1)])
def test_wilcoxon_p_value_matches_scipy(size, decimals):
    differences = np.random.default_rng(size).normal(2 / size**0.5, 1.5, size).round(decimals)
    assert compute_wilcoxon_p_value(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)


def test_wilcoxon_p_values_match_expected_values():
    assert compute_wilcoxon_p_value(np.array([1.0, 2, 3, 4, 5, 0])) == 2 / 32
    assert compute_wilcoxon_p_value(np.zeros(9)) == 1
