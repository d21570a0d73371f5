"""The groups in which the report lists stories, and the index that its script searches, filters and sorts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from nutgraf.report.coverage import CoverageChart
from nutgraf.report.formatting import format_date_range, get_web_host
from nutgraf.report.ranking import get_importance_key

# In the order of the page.
GROUP_TITLES = {
    "new": "New stories",
    "updated": "Updated stories",
    "all": "Stories",
    "unmatched": "Stories that do not match the query",
    "others": "Also among the best or worst scored",
}


def get_group(story: Mapping[str, Any]) -> str:
    """Return the key in GROUP_TITLES of the group that lists `story`.

    It is "unmatched" if the story's `relevance` is 0, otherwise its `change`, or "all" if it has none.
    """
    return "unmatched" if story["relevance"] == 0 else story.get("change") or "all"


def format_anchor(cluster_id: str) -> str:
    """Return the HTML id for `cluster_id`. It is the same in every report, so links remain valid across runs."""
    return "story-" + sha256(cluster_id.encode()).hexdigest()[:12]


def build_story_index(
    stories_by_group: Mapping[str, Sequence[Mapping[str, Any]]], chart: CoverageChart | None
) -> dict[str, Any]:
    """Return the JSON-serializable index of `stories_by_group`, which is keyed like GROUP_TITLES.

    `outlets` lists every outlet, the one with the most stories first. `groups` has each group's stories in order of
    importance, as the rows that `loadGroup` in stories.js unpacks. A row's outlets are indices, and its bins alternate
    an index into the bins of `chart` with an article count.
    """
    counts = Counter(outlet for group in stories_by_group.values() for story in group for outlet in story["outlets"])
    outlet_indices = {outlet: index for index, (outlet, _) in enumerate(counts.most_common())}
    bin_indices = chart.bin_indices if chart else {}

    def build_row(story: Mapping[str, Any]) -> list[Any]:
        """Return the index row of `story`, in the field order that `loadGroup` in stories.js unpacks."""
        first_date, last_date = story["first_date"] or "", story["last_date"] or story["first_date"] or ""
        return [
            format_anchor(story["cluster_id"]),
            story["cluster_id"],
            story["headline"] or story["cluster_id"],
            story["url"] if get_web_host(story["url"]) else "",
            story["articles"],
            first_date,
            last_date,
            first_date and format_date_range(first_date, last_date),
            story["relevance"] or 0,
            [outlet_indices[outlet] for outlet in story["outlets"]],
            [n for day, count in story["days"].items() if day in bin_indices for n in (bin_indices[day], count)],
        ]

    return {
        "outlets": list(outlet_indices),
        "groups": {
            key: [build_row(story) for story in sorted(stories, key=get_importance_key)]
            for key, stories in stories_by_group.items()
        },
    }
