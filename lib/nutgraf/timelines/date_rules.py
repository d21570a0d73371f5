"""The expressions that name a day, by language. Patterns match a sentence's text, ignoring case."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

_NEVER = "(?!)"
_YEAR = r"(?:1[6-9]|20)\d\d(?!\d)"
_ISO_DATE = rf"(?<![\w/-])(?P<iso>{_YEAR}-\d\d-\d\d)(?![\w/-])"


def _index_words(*groups: str, start: int = 0) -> dict[str, int]:
    """Map each of the space-separated words of `groups` to the index of its group, counted from `start`."""
    return {word: index for index, group in enumerate(groups, start) for word in group.split()}


@dataclass(frozen=True, eq=False)
class DateRules:
    """The date expressions of one language. The defaults recognize ISO dates alone."""

    months: Mapping[str, int] = field(default_factory=dict)  # name -> 1 to 12
    weekdays: Mapping[str, int] = field(default_factory=dict)  # name -> 0 for Monday to 6
    relative_days: Mapping[str, int] = field(default_factory=dict)  # phrase -> days after publication
    # Patterns with the placeholders {month} and {year}. Each has the groups `day`, `month` and `year`.
    calendar_formats: tuple[str, ...] = ()
    word_boundary: str = r"\b"
    future_marker: str = _NEVER  # anywhere in the clause
    # The following match directly before or after an expression.
    previous_prefix: str = _NEVER
    previous_suffix: str = _NEVER
    non_event_prefix: str = _NEVER  # makes it a bound or a noun modifier: "since Monday", "the May 3 vote"
    non_event_suffix: str = _NEVER
    unresolvable_prefix: str = _NEVER  # makes it recurrent, or relative to a day other than publication
    unresolvable_suffix: str = _NEVER
    vague_time: str = _NEVER  # a time that is not a day: "last year"
    has_tense_tags: bool = False  # the tags of the language mark the past tense

    @cached_property
    def word_pattern(self) -> re.Pattern[str]:
        """Return the pattern of an ISO date, a weekday or a relative day, with one group for each."""
        weekday, relative = _join_alternatives(self.weekdays), _join_alternatives(self.relative_days)
        boundary = self.word_boundary
        return re.compile(rf"{_ISO_DATE}|{boundary}(?:(?P<weekday>{weekday})|(?P<relative>{relative})){boundary}", re.I)

    @cached_property
    def calendar_patterns(self) -> list[re.Pattern[str]]:
        """Return the compiled `calendar_formats`."""
        month, year = f"(?P<month>{_join_alternatives(self.months)})", f"(?P<year>{_YEAR})"
        return [re.compile(f.replace("{month}", month).replace("{year}", year), re.I) for f in self.calendar_formats]

    @cached_property
    def patterns(self) -> dict[str, re.Pattern[str]]:
        """Return the compiled context patterns by field name. A prefix pattern matches at the end of a string."""
        return {
            name: re.compile(f"(?:{source})$" if name.endswith("prefix") else source, re.I)
            for name, source in vars(self).items()
            if name.endswith(("prefix", "suffix", "marker", "time"))
        }


def _join_alternatives(phrases: Mapping[str, int]) -> str:
    """Return a pattern that matches any key of `phrases`, longest first."""
    return "|".join(phrase.replace(" ", r"\s+") for phrase in sorted(phrases, key=len, reverse=True)) or _NEVER


_ENGLISH_DAY = r"(?P<day>[0-3]?\d)(?: ?(?:st|nd|rd|th))?\b"
_ENGLISH = DateRules(
    months=_index_words(
        *("january jan", "february feb", "march mar", "april apr", "may", "june jun", "july jul", "august aug"),
        *("september sept sep", "october oct", "november nov", "december dec"),
        start=1,
    ),
    weekdays=_index_words("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
    relative_days={"yesterday": -1, "last night": -1, "tomorrow": 1}
    | dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
    calendar_formats=(
        rf"\b(?-i:(?=[A-Z])){{month}}(?: ?\.)?\s+{_ENGLISH_DAY}(?![.,:]\d)(?:\s*,?\s+{{year}})?",
        rf"(?<![\w.,:$]){_ENGLISH_DAY}\s+(?:of\s+)?(?-i:(?=[A-Z])){{month}}\b(?!\.? \d\d?\b)(?:\.?\s*,?\s+{{year}})?",
    ),
    future_marker=r"\b(?:will|ll|shall|would|could|should|must|upcoming|ahead of|next|deadline|plans? to"
    r"|(?:is|are|was|were|set|going|about|planning|preparing|poised|likely|promised) to|to be"
    r"|(?:due|scheduled|slated|planned|expected)(?= (?:to|for|on|in|back)\b)"
    r"|(?:set|postponed|adjourned) (?:for|until))\b",
    previous_prefix=r"\b(?:last|past) ",
    non_event_prefix=r"\b(?:since|until|till|by|before|after|from|to|through|between|and|or|than|for|of|the|an?|his"
    r"|her|its|their|that|s) (?:last |early |late )?|[-–/] ?",
    non_event_suffix=r"(?: (?:morning|afternoon|evening|night))? ?(?:['’]s\b|[-–/]\w)",
    unresolvable_prefix=r"\b(?:every|each|following|previous|first|second|third|one|that|the (?:next|last)|black|good"
    r"|bloody|super|cyber|easter|usa|news|week (?:from|ago|on)) |\b(?:years?|months?|weeks?) ago (?:on )?",
    unresolvable_suffix=r"(?-i: (?:Times|Telegraph|Mirror|Express|Show|Night \w|Morning))|['’\"”]+ show| programme"
    r"|,? (?:of )?(?:last week|that year|the (?:following|same|previous|next) year)",
    vague_time=rf"\b{_YEAR}|\b(?:ago|recently|previously|once|anniversary|weekend)\b"
    r"|\b(?:last|this|next|recent|past) (?:\w+ )?"
    r"(?:week|month|year|summer|winter|spring|autumn|fall)s?\b(?! ?['’]s)",
    has_tense_tags=True,
)

_FRENCH = DateRules(
    months=_index_words(
        *"janvier février mars avril mai juin juillet août septembre octobre novembre décembre".split(),  # noqa: SIM905
        start=1,
    ),
    weekdays=_index_words("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche"),
    relative_days={"avant-hier": -2, "hier": -1, "demain": 1, "après-demain": 2}
    | dict.fromkeys(("aujourd'hui", "aujourd’hui", "ce matin", "ce soir"), 0),
    calendar_formats=(r"\b(?P<day>[0-3]?\d)(?:er)?\s+{month}\b(?:\s+{year})?",),
    future_marker=r"\b(?:\w+(?:era|ira|dra|ura|[eiud]ront)|va|vont|doit|doivent|devrait|prévue?s?|prochain)\b",
    previous_suffix=r" dernier",
    non_event_prefix=r"\b(?:depuis|avant|après|dès|ici|à|au|du|de|et) (?:le )?|\bd['’]",
    unresolvable_prefix=r"\b(?:chaque|un) ",
    unresolvable_suffix=r" (?:suivant|précédent)",
    vague_time=rf"\b{_YEAR}|\bil y a\b|\b(?:semaine|mois|an|année) (?:derni|pass|prochain)",
)

_CHINESE = DateRules(
    months={str(month): month for month in range(1, 13)},
    weekdays=_index_words(*(f"星期{day} 周{day}" for day in "一二三四五六"), "星期日 星期天 周日"),
    relative_days={"前天": -2, "昨天": -1, "昨日": -1, "昨晚": -1, "今天": 0, "今日": 0, "明天": 1, "明日": 1},
    calendar_formats=(r"(?<!\d)(?:(?:{year}年)?{month}月|(?<![第月]))(?P<day>[0-3]?\d)日(?![内间游])",),
    word_boundary="",
    future_marker="将|预计|计划",
    non_event_prefix="自|从|截至|至|到",
    non_event_suffix="以来|之?[前后]",
    unresolvable_prefix="[每上下]个?|[去前明同当次]年",
    vague_time=rf"{_YEAR}年|[去前明]年|上个?[周月]",
)

_RULES_BY_LANGUAGE = {"en": _ENGLISH, "fr": _FRENCH, "zh": _CHINESE}
_ISO_ONLY = DateRules()


def get_date_rules(language_code: str) -> DateRules:
    """Return the rules for `language_code`, or rules for ISO dates alone if it has none."""
    return _RULES_BY_LANGUAGE.get(language_code, _ISO_ONLY)
