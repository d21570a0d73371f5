"""The data behind a report, which a run stores as digest.json."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from nutgraf.report.ranking import get_rank_key
from nutgraf.schema.records import infer_outlet

DIGEST_FILE, REPORT_FILE = "digest.json", "report.html"
DIGEST_FORMAT_VERSION = 2
MAX_STORIES = 1000  # with their summaries
MAX_STORY_BYTES = 6_000_000  # of those stories together
MAX_HEADLINES = 50_000  # of all stories, with or without their summaries


class ReportData(NamedTuple):
    cluster_count: int
    top_stories: list[dict[str, Any]]  # in the order of `get_rank_key`
    extreme_stories: list[dict[str, Any]]  # the best- and worst-scored ones that are not among `top_stories`
    evaluation: dict[str, Any] | None  # stored in run.json
    headers: Sequence[dict[str, Any]] = ()  # of the stories that follow `top_stories`, from `build_story_header`
    timelines: Sequence[dict[str, Any]] = ()  # of the `timeline` job, from `report.timelines.build_timeline_digest`

    def to_digest(self) -> dict[str, Any]:
        """Return the content of digest.json."""
        return {
            "format_version": DIGEST_FORMAT_VERSION,
            "clusters": self.cluster_count,
            "stories": self.top_stories,
            "others": self.extreme_stories,
            "headers": list(self.headers),
            **({"timelines": list(self.timelines)} if self.timelines else {}),
        }


def upgrade_digest(digest: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return `digest`, the content of a digest.json of any format version, in the current one."""
    if digest["format_version"] == DIGEST_FORMAT_VERSION:
        return digest
    stories, others = (sorted(map(_upgrade_story, digest[key]), key=get_rank_key) for key in ("stories", "others"))
    return ReportData(digest["clusters"], stories, others, None).to_digest()


def _upgrade_story(story: Mapping[str, Any]) -> dict[str, Any]:
    """Return the version 1 `story` with its cited hosts as outlets, and all articles on its first day."""
    sources = [source | {"outlet": infer_outlet(source["url"])} for source in story["sources"]]
    return {
        **story,
        "sources": sources,
        "outlets": sorted({source["outlet"] for source in sources} - {None}),
        "days": {story["first_date"]: story["articles"]} if story["first_date"] else {},
        "url": None,
        "relevance": None,
    }
