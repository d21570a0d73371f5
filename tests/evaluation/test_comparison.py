import pytest

from nutgraf.evaluation.comparison import Comparison


def make_comparison(clusters):
    comparison = Comparison()
    for cluster_id, f1 in clusters.items():
        comparison.add_cluster(cluster_id, {method: [value / 2, value / 4, value] * 5 for method, value in f1.items()})
    return comparison


def test_summarize_methods_ranks_by_f1_and_tests_on_common_clusters():
    clusters = {"alone": {"good": 0.0}, "apart": {"stray": 0.1}}
    clusters |= {f"c{n}": {"poor": n / 10 - 0.05, "good": n / 10 + 0.05} for n in range(1, 7)}
    good, poor, stray = make_comparison(clusters).summarize_methods()
    assert [(entry["method"], entry["clusters"]) for entry in (good, poor, stray)] == [
        ("good", 7),
        ("poor", 6),
        ("stray", 1),
    ]
    assert [poor["rouge-2"][name]["mean"] for name in ("recall", "precision", "f1")] == pytest.approx(
        [0.15, 0.075, 0.3]
    )
    significance = [(entry["rouge-2"]["best"], entry["rouge-2"]["p"]) for entry in (good, poor, stray)]
    assert significance == [(True, None), (False, 2 / 64), (False, None)]
    assert make_comparison(dict(reversed(clusters.items()))).summarize_methods() == [good, poor, stray]


def test_find_extreme_clusters_returns_disjoint_lists_when_clusters_are_few():
    comparison = make_comparison(
        {name: {"m": f1} for name, f1 in {"a": 0.5, "b": 0.5, "c": 0.75, "d": 0, "e": 0.5}.items()}
    )
    ids = {
        name: [cluster["cluster_id"] for cluster in entries]
        for name, entries in comparison.find_extreme_clusters(5).items()
    }
    assert ids == {"best": ["c", "e", "b"], "worst": ["d", "a"]}
