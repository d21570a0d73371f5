from nutgraf.report.timelines import Marker, plot_timeline


def make_digest(days, entry_dates):
    return {"days": days, "entries": [{"date": entry_date, "score": 0.5} for entry_date in entry_dates]}


def test_chart_extends_to_a_near_entry_but_not_to_a_distant_one():
    digest = make_digest({"2024-05-02": 3, "2024-05-04": 1}, ["1998-01-01", "2024-05-01", "2024-05-04"])
    chart, markers = plot_timeline(digest)
    assert [chart_bin.article_count for chart_bin in chart.bins] == [0, 3, 0, 1]
    assert markers == [Marker(2, 12.5, 0), Marker(3, 87.5, 0)]


def test_chart_omits_and_counts_articles_far_from_every_entry():
    chart, _ = plot_timeline(make_digest({"2010-01-01": 2, "2024-05-02": 3, "2024-05-03": 1}, ["2024-05-02"]))
    assert (len(chart.bins), chart.outlier_count) == (2, 2)


def test_close_markers_get_different_lanes():
    _, markers = plot_timeline(
        make_digest({"2020-01-01": 1, "2024-01-01": 1}, ["2021-01-01", "2021-01-02", "2023-01-01"])
    )
    assert [marker.lane for marker in markers] == [0, 1, 0]


def test_undated_articles_have_no_chart():
    assert plot_timeline(make_digest({}, ["2024-05-01"])) == (None, [])
