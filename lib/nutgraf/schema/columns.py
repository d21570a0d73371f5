"""Matching of an input's column names to the canonical names, ignoring case and separators, through aliases."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product
from typing import Any

from nutgraf.errors import InputError, make_unknown_name_error

# Ignored when names are compared. A leading underscore is significant: `_id` is not `id`.
_NAME_SEPARATOR = re.compile(r"[\s\u00a0\ufeff]+|(?<=.)[_.-]+")
# An object whose fields count as the record's own, as in `_source.title`.
_CONTAINER_PREFIX = re.compile(
    r"^(?:(?:_source|fields|meta|metadata|attributes|data|article|doc|response(?:\.content)?)\.)+", re.I
)
# The key under which an object holds the value itself, as in `title.rendered` or `date.$date`.
_VALUE_SUFFIX = re.compile(r"(?:\.(?:rendered|main|href|value|text|\$oid|\$date|\$number\w+))+$", re.I)
INTEGRAL_ID_PATTERN = r"^(0|-?[1-9]\d*)\.0$"  # Spark applies this pattern as well
MAX_PATH_DEPTH = 6
_MAX_CACHED_NAME_LISTS = 1000
# How CSV writers spell a missing value.
NULL_MARKERS = frozenset(("NULL", "null", "NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "None", "\\N"))
_CLUSTER_ID_ALIASES = "cluster_id story_id event_id topic_id group_id cluster"
# The columns of nutgraf's summaries table that another system's may lack.
SUMMARY_DETAIL_COLUMNS = ("language", "status", "headline", "articles", "first_date", "last_date")


def normalize_column_name(name: object) -> str:
    """Return `name` in lower case and without whitespace or separators."""
    return _NAME_SEPARATOR.sub("", str(name)).lower()


@dataclass(frozen=True)
class InputSchema:
    """The columns of one kind of input.

    `aliases` maps each canonical name to its normalized source names, in order of preference. `overrides` maps a
    canonical name to the source name that the user set.
    """

    name: str
    aliases: Mapping[str, tuple[str, ...]]
    required: tuple[str, ...]
    overrides: Mapping[str, str] = field(default_factory=dict)
    _cache: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def with_overrides(self, mapping: Mapping[str, str] | None) -> InputSchema:
        """Return a copy with `mapping`, from canonical to source name, applied. An empty source name skips the column.

        The key `references.text` applies only to the references. A plain `text` applies to the articles, and is an
        extra alias in the other schemas, whose inputs often come from the same system. Raises InputError for an unknown
        key.
        """
        aliases, overrides = dict(self.aliases), {}
        for target, source_name in (mapping or {}).items():
            schema_name, canonical_name = _resolve_target(target)
            if schema_name == self.name:
                overrides[canonical_name] = source_name
            elif "." not in target and canonical_name in aliases and source_name:
                aliases[canonical_name] = (
                    (normalize_column_name(source_name), *aliases[canonical_name])
                    if canonical_name == "cluster_id"
                    else (*aliases[canonical_name], normalize_column_name(source_name))
                )
        mapped_names = {normalize_column_name(source_name) for source_name in overrides.values()}
        aliases = {
            canonical_name: tuple(name for name in names if name not in mapped_names)
            for canonical_name, names in aliases.items()
        }
        aliases |= {
            canonical_name: (normalize_column_name(source_name),) if source_name else ()
            for canonical_name, source_name in overrides.items()
        }
        return replace(self, aliases=aliases, overrides=overrides)

    def find_candidates(self, names: tuple[str, ...]) -> dict[str, list[str]]:
        """Return the members of `names` that match each canonical name, best first. A name may be a dotted path."""
        if (candidates := self._cache.get(names)) is None:
            names_by_key: dict[tuple[bool, str], list[str]] = {}
            for name in names:
                for is_contained, path in ((False, str(name)), (True, _CONTAINER_PREFIX.sub("", str(name)))):
                    for key in {normalize_column_name(path), normalize_column_name(_VALUE_SUFFIX.sub("", path))}:
                        names_by_key.setdefault((is_contained, key), []).append(name)
            candidates = {}
            for canonical_name, keys in self.aliases.items():
                ranked = [name for key in product((False, True), keys) for name in names_by_key.get(key, ())]
                if ranked:
                    candidates[canonical_name] = list(dict.fromkeys(ranked))
            if self.find_lead_column(names) and "doc_id" not in self.overrides:
                candidates.setdefault("doc_id", [_find_snapshot_columns(names)["an"]])
            self._store_in_cache(names, candidates)
        return candidates

    def find_lead_column(self, names: tuple[str, ...]) -> str | None:
        """Return the member of `names` that holds the text's first paragraph, as in a Factiva snapshot, or None."""
        is_default_text = self.name == "articles" and "text" not in self.overrides
        return _find_snapshot_columns(names).get("snippet") if is_default_text else None

    def match_names(self, names: Iterable[str]) -> dict[str, str]:
        """Return the best source name in `names` for each canonical name that has one.

        Raises InputError if two names could be the articles' text.
        """
        candidates = self.find_candidates(tuple(names))
        self._check_text_columns(candidates.get("text", []))
        return {canonical_name: source_names[0] for canonical_name, source_names in candidates.items()}

    def flatten_fields(self, fields: Mapping[str, Any]) -> Mapping[str, Any]:
        """Return `fields` with each nested object that may hold a column replaced by its values, by dotted path.

        `fields` itself is returned if it has no nested object.
        """
        if dict not in map(type, fields.values()):
            return fields
        flat_fields: dict[str, Any] = {}
        for name, value in fields.items():
            flat_fields.update(_flatten_value(name, value) if self._is_path_prefix(name, value) else {name: value})
        return flat_fields

    def extract_values(self, fields: Mapping[str, Any], null_markers: Container[str] = ()) -> dict[str, Any]:
        """Return the value in the record `fields` of each canonical column that it has; None stands for a blank one.

        A string in `null_markers` is blank. Raises InputError if two different values could be an article's text.
        """
        fields, values = self.flatten_fields(fields), {}
        field_names = tuple(fields)
        for canonical_name, names in self.find_candidates(field_names).items():
            if len(names) > 1 and self.has_fallback_aliases(canonical_name):
                names = [name for name in names if not _is_blank(fields[name], null_markers)] or names[:1]
                if canonical_name == "text" and len(names) > 1 and fields[names[0]] != fields[names[1]]:
                    self._check_text_columns(names)
            value = fields[names[0]]
            values[canonical_name] = None if _is_blank(value, null_markers) else value
        if (lead_name := self.find_lead_column(field_names)) and isinstance(values.get("text"), str | None):
            parts = (fields[lead_name], values.get("text"))
            values["text"] = "\n\n".join(str(part) for part in parts if not _is_blank(part, null_markers)) or None
        return values

    def has_fallback_aliases(self, canonical_name: str) -> bool:
        """Return whether a blank value of `canonical_name` is replaced by that of its next alias.

        Two cluster columns may number their clusters independently, and a blank summary is still a summary.
        """
        return self.name == "articles" and canonical_name != "cluster_id"

    def _check_text_columns(self, names: Sequence[str]) -> None:
        """Raise InputError if the first two of `names`, the candidates for an article's text, rank equally."""
        if self.name != "articles" or len(names) < 2 or _CONTAINER_PREFIX.match(str(names[1])):
            return
        first_key, second_key = map(normalize_column_name, names[:2])
        if first_key != "text" or second_key == "text":
            advice = "rename one" if first_key == second_key else f"choose with {self.format_mapping_hint('text')}"
            raise InputError(f"both {names[0]!r} and {names[1]!r} could be the text column; {advice}")

    def _is_path_prefix(self, name: str, value: Any) -> bool:
        """Return whether `value` is an object, and a dotted path that starts with its `name` can match an alias."""
        if type(value) is not dict:
            return False
        if (is_prefix := self._cache.get(name)) is None:
            key = normalize_column_name(name)
            is_prefix = bool(_CONTAINER_PREFIX.match(f"{name}.")) or any(
                alias.startswith(key) for aliases in self.aliases.values() for alias in aliases
            )
            self._store_in_cache(name, is_prefix)
        return is_prefix

    def _store_in_cache(self, key: Any, value: Any) -> None:
        """Cache `value` under `key`, after clearing the cache if it is full."""
        if len(self._cache) >= _MAX_CACHED_NAME_LISTS:
            self._cache.clear()
        self._cache[key] = value

    def find_missing_columns(self, present_columns: Iterable[str]) -> list[str]:
        """Return the canonical names that are required or overridden and are not in `present_columns`."""
        present_set = set(present_columns)
        expected_columns = [
            *self.required,
            *(canonical_name for canonical_name, source_name in self.overrides.items() if source_name),
        ]
        return [canonical_name for canonical_name in expected_columns if canonical_name not in present_set]

    def format_mapping_hint(self, canonical_name: str) -> str:
        """Return the setting that maps `canonical_name`, for use in an error message."""
        return f"`columns` {'' if self.name == 'articles' else f'{self.name}.'}{canonical_name}=NAME"

    def check_required_columns(self, present_columns: Iterable[str], names: Iterable[str], input_name: str) -> None:
        """Raise InputError if a required or overridden canonical name is not in `present_columns`.

        The message names the input `input_name` and lists its column `names`.
        """
        for canonical_name in self.find_missing_columns(present_columns):
            name_list = ", ".join(repr(str(name)[:40]) for name in list(names)[:30]) or "none"
            raise InputError(
                f"{input_name} has no column {self.overrides.get(canonical_name) or canonical_name!r} "
                f"(its columns: {name_list}); map it with {self.format_mapping_hint(canonical_name)}"
            )


@lru_cache(maxsize=_MAX_CACHED_NAME_LISTS)
def _find_snapshot_columns(names: tuple[str, ...]) -> dict[str, str]:
    """Return `names` by normalized name if they are the columns of a Factiva snapshot, otherwise {}."""
    names_by_key = {normalize_column_name(name): name for name in names}
    return names_by_key if names_by_key.keys() >= {"an", "snippet", "body"} and "text" not in names_by_key else {}


def _flatten_value(path: str, value: Any, depth: int = 1) -> Iterator[tuple[str, Any]]:
    """Yield the dotted path and value of each leaf of `value`, which is at `path` and `depth`.

    An object with `year`, `month` and `day` is one leaf, "YEAR-MONTH-DAY", and so is any value at MAX_PATH_DEPTH.
    """
    if type(value) is not dict or depth == MAX_PATH_DEPTH:
        yield path, value
    elif value.keys() >= {"year", "month", "day"}:
        yield path, f"{value['year']}-{value['month']}-{value['day']}"
    else:
        for name, child in value.items():
            yield from _flatten_value(f"{path}.{name}", child, depth + 1)


def _is_blank(value: Any, null_markers: Container[str]) -> bool:
    """Return whether `value` is None, NaN, only whitespace, or one of `null_markers`."""
    if isinstance(value, str):
        return not value or value.isspace() or (len(value) < 5 and value in null_markers)
    return value is None or (isinstance(value, float) and value != value)


def _make_schema(name: str, required: str, **aliases: str) -> InputSchema:
    """Return the schema `name`. `required` and each value of `aliases` are space-separated names."""
    return InputSchema(
        name,
        {canonical_name: tuple(map(normalize_column_name, names.split())) for canonical_name, names in aliases.items()},
        tuple(required.split()),
    )


ARTICLES = _make_schema(
    "articles",
    "text",
    cluster_id=_CLUSTER_ID_ALIASES,
    doc_id="doc_id document_id article_id docno id uuid guid _id accession_number",
    text="text body_text content body full_text article_text article_body main_text content_text article",
    title="title headline article_title heading web_title",
    date="date published_at published publish_date published_date publication_date date_published date_publish"
    " pub_date published_on datetime timestamp created_at web_publication_date publication_datetime seen_date time",
    url="url link article_url web_url permalink",
    language="language lang language_code",
    outlet="outlet publisher media_name source_name publication publisher_name source_title source_domain domain",
)
REFERENCES = _make_schema(
    "references",
    "cluster_id text",
    cluster_id=_CLUSTER_ID_ALIASES,
    text="reference_summary summary text reference_text reference gold target highlights abstract content body",
)
QUERIES = _make_schema(
    "queries", "cluster_id query", cluster_id=_CLUSTER_ID_ALIASES, query="query question narrative text"
)
SUMMARIES = _make_schema(
    "summaries",
    "cluster_id text",
    cluster_id=_CLUSTER_ID_ALIASES,
    system="system method system_name system_id model",
    text="summary text prediction hypothesis output content body",
    **{name: name for name in SUMMARY_DETAIL_COLUMNS},
)
INPUT_SCHEMAS = {schema.name: schema for schema in (ARTICLES, REFERENCES, QUERIES, SUMMARIES)}


def _resolve_target(target: str) -> tuple[str, str]:
    """Return the schema name and canonical column name for `target`, such as "text" or "references.text".

    Raises InputError if either is unknown.
    """
    schema_name, _, column = target.rpartition(".")
    if schema_name and schema_name not in INPUT_SCHEMAS:
        raise make_unknown_name_error("table", schema_name, INPUT_SCHEMAS)
    schemas = [INPUT_SCHEMAS[schema_name]] if schema_name else list(INPUT_SCHEMAS.values())
    for schema in schemas:
        for canonical_name in schema.aliases:
            if normalize_column_name(canonical_name) == normalize_column_name(column):
                return schema.name, canonical_name
    raise make_unknown_name_error("column", column, schemas[0].aliases)


def match_columns(names: Iterable[str], mapping: Mapping[str, str] | None = None) -> dict[str, str]:
    """Return the source name in `names` for each canonical article column, with the user's `mapping` applied.

    Raises InputError if the text column is missing or ambiguous, or a mapped column is missing.
    """
    names = list(names)
    schema = ARTICLES.with_overrides(mapping) if mapping else ARTICLES
    matches = schema.match_names(names)
    schema.check_required_columns(matches, names, "the input")
    return matches


def normalize_identifier(value: object) -> str | None:
    """Return the id `value` as a string, or None if it is blank or NaN.

    An integral float loses its ".0", since pandas converts an integer column with nulls to floats.
    """
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = "" if value is None else str(value).strip()
    text = re.sub(INTEGRAL_ID_PATTERN, r"\1", text) if "." in text else text
    return None if not text or (not isinstance(value, str) and text in ("nan", "<NA>")) else text


def rename_cluster_columns(column_names: Iterable[str]) -> list[str]:
    """Return `column_names` with the prefix `input_` on each that readers would take for `cluster_id` itself."""
    names = list(column_names)
    for index, name in enumerate(names):
        if normalize_column_name(name) == normalize_column_name("cluster_id"):
            while normalize_column_name(name) in map(normalize_column_name, names):
                name = f"input_{name}"
            names[index] = name
    return names
