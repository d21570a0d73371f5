import json
import re

from nutgraf.cli import main
from nutgraf.report import page
from nutgraf.report.page import render_report
from report_builders import make_entry, make_run


def test_render_report_describes_run_without_directories():
    html = render_report(*make_run([make_entry("bridge", "Bridge shut")]))
    assert "7 records were rejected" in html and "The text is empty; set --encoding" in html
    for expected in ("1,200", "1.2 s", "counts-2024", "over notes.pdf"):
        assert expected in html
    assert "private" not in html and "my archive" not in html


def test_render_report_shows_query_of_whole_run_once():
    run, digest = make_run([make_entry(cluster_id, "Bridge shut") for cluster_id in "ab"])
    for story in digest["stories"]:
        story["query"] = "Why?"
    assert render_report(run, digest).count("Asked: Why?") == 2
    assert render_report(run | {"settings": {"query": "Why?"}}, digest).count("Asked: Why?") == 1


def test_render_report_lists_stories_by_headline_above_max_bytes(monkeypatch):
    monkeypatch.setattr(page, "MAX_BYTES", 20_000)
    markup = "<" * 200  # four times as long once escaped
    html = render_report(*make_run([make_entry(f"c{n}", markup, markup) for n in range(100)], is_scored=True))
    story_count = html.count("<article")
    assert 0 < story_count < 10
    assert f"The top {story_count} stories have summaries" in html
    assert len(json.loads(re.search('id="story-index">(.*?)</script>', html)[1])["groups"]["all"]) == 100
    assert set(re.findall('<a href="#(.*?)"', html)) <= set(re.findall(' id="(.*?)"', html))


def test_render_report_states_how_many_stories_are_searchable_above_max_headlines():
    run, digest = make_run([make_entry(f"c{n}", "Bridge shut") for n in range(5)], top_count=2)
    assert "the next 3 have headlines; search and the chart cover only" in render_report(run, digest | {"clusters": 9})


def test_report_job_renders_from_output_directory_and_rejects_invalid_digest(tmp_path, capsys):
    run, digest = make_run([make_entry("bridge", "Bridge shut")])
    (tmp_path / "run.json").write_text(json.dumps(run))
    for content, expected_error in [
        (None, "there is no"),
        ("{", "is damaged"),
        (json.dumps(digest | {"format_version": 3}), "not in format 2"),
        (json.dumps(digest | {"stories": [{}]}), "has been changed"),
    ]:
        if content:
            (tmp_path / "digest.json").write_text(content)
        assert main(["report", str(tmp_path)]) == 2
        assert expected_error in capsys.readouterr().err
    (tmp_path / "digest.json").write_text(json.dumps(digest))
    assert main(["report", str(tmp_path)]) == 0
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == render_report(run, digest)
