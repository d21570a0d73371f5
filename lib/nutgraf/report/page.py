"""The rendering of run.json and digest.json as HTML. Jinja escapes every value, so user text is never markup."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from nutgraf.evaluation import METRICS
from nutgraf.report import formatting, plot, run_details
from nutgraf.report.coverage import build_coverage_chart
from nutgraf.report.data import upgrade_digest
from nutgraf.report.diff import diff_sentence
from nutgraf.report.story_index import GROUP_TITLES, build_story_index, format_anchor, get_group
from nutgraf.report.timelines import plot_timeline
from nutgraf.settings.flags import replace_setting_names

# Markup and escapes make a story larger than it is in the digest.
MAX_BYTES = 9_000_000
_PAGE_SIZE = 30  # stories of one group
_MAX_UNPAGED_STORIES = 120
_FILTERS = (
    format_anchor,
    formatting.format_count,
    formatting.format_date_range,
    formatting.format_p_value,
    formatting.format_points,
    formatting.get_web_host,
    replace_setting_names,
    run_details.build_run_tables,
    run_details.capitalize_first_letter,
    run_details.get_file_name,
    run_details.remove_directories,
)


def render_report(run: Mapping[str, Any], digest: Mapping[str, Any]) -> str:
    """Return the HTML page for `run` and `digest`, the contents of run.json and digest.json.

    Once the HTML of the stories exceeds MAX_BYTES in total, the others are listed by headline. A `digest` with
    `timelines` gives the timeline page instead.
    """
    if "timelines" in digest:
        return render_page(
            "timelines.html", run, style_names=["timelines.css"], digest=digest, plot_timeline=plot_timeline
        )
    digest = upgrade_digest(digest)
    extreme_stories = dict(_render_stories(digest["others"], run, MAX_BYTES // 4))
    remaining_bytes = MAX_BYTES - sum(len(html.encode()) for html in extreme_stories.values())
    top_stories = dict(_render_stories(digest["stories"], run, remaining_bytes))
    groups: dict[str, list[Mapping[str, Any]]] = {key: [] for key in GROUP_TITLES} | {"others": digest["others"]}
    for story in digest["stories"] + digest["headers"]:
        groups[get_group(story)].append(story)
    groups = {key: stories for key, stories in groups.items() if stories}
    stories = [story for group in groups.values() for story in group]
    article_counts: Counter[str] = Counter()
    for story in stories:
        article_counts.update(story["days"])
    chart = build_coverage_chart(article_counts)
    story_index = json.dumps(build_story_index(groups, chart), ensure_ascii=False, separators=(",", ":"))
    return render_page(
        "page.html",
        run,
        script_names=("query.js", "stories.js"),
        digest=digest,
        evaluation=run.get("evaluation"),
        groups=groups,
        chart=chart,
        rendered_stories=top_stories | extreme_stories,
        top_count=len(top_stories),
        page_size=_PAGE_SIZE if len(stories) > _MAX_UNPAGED_STORIES else _MAX_UNPAGED_STORIES,
        listed_count=len(stories),
        headlines={story["cluster_id"]: story["headline"] for story in digest["stories"] + digest["others"]},
        has_dates=any(story["first_date"] for story in stories),
        has_outlets=any(story["outlets"] for story in stories),
        has_relevance=any(story["relevance"] for story in stories),
        story_index=Markup(story_index.replace("<", r"\u003c")),  # only "<" can end a script element
    )


def render_page(
    template_name: str,
    run: Mapping[str, Any],
    script_names: Sequence[str] = (),
    style_names: Sequence[str] = (),
    **values: Any,
) -> str:
    """Return the template `template_name`, which extends base.html, for `run` and its own `values`.

    The page embeds style.css, `style_names` and the scripts `script_names`, and its policy allows nothing else.
    """
    style, script = ("\n".join(map(_read_asset, names)) for names in (["style.css", *style_names], script_names))
    style_hash, script_hash = _format_csp_hash(style), _format_csp_hash(script)
    policy = f"default-src 'none'; img-src data:; style-src {style_hash}; script-src {script_hash}"
    template = _get_environment().get_template(template_name)
    return template.render(run=run, style=Markup(style), script=Markup(script), policy=policy, **values)


def _render_stories(
    stories: Iterable[Mapping[str, Any]], run: Mapping[str, Any], remaining_bytes: int
) -> Iterator[tuple[str, Markup]]:
    """Yield (cluster_id, HTML) for the `stories` of `run` in order, until the next would exceed `remaining_bytes`."""
    template = _get_environment().get_template("story.html")
    for story in stories:
        html = template.render(story=story, run_query=run["settings"].get("query"))
        remaining_bytes -= len(html.encode())
        if remaining_bytes < 0:
            return
        yield story["cluster_id"], Markup(html)


@cache
def _get_environment() -> Environment:
    """Return the shared Jinja environment, with autoescaping and the report's filters."""
    environment = Environment(
        loader=FunctionLoader(_read_asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        METRICS=METRICS,
        GROUP_TITLES=GROUP_TITLES,
        diff_sentence=diff_sentence,
        build_axis=plot.Axis.from_intervals,
        classify_significance=plot.classify_significance,
    )
    environment.filters.update({function.__name__: function for function in _FILTERS})
    return environment


def _read_asset(name: str) -> str:
    """Return the text of the file `name` in the packaged templates directory."""
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _format_csp_hash(source: str) -> str:
    """Return the Content-Security-Policy hash expression that allows the inline script or style `source`."""
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
