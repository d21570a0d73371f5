"""ROUGE-1, 2, L, W-1.2 and SU4, from Lin's "ROUGE: A Package for Automatic Evaluation of Summaries".

English scores equal those of ROUGE-1.5.5 with `-m -l N -2 4 -u -w 1.2 -f A -p 0.5`, also where it departs from the
paper. Several references are pooled: their hits and their sizes are summed before dividing.

These quirks of the Perl script are reproduced:
- ROUGE-W weights a reference's length twice, so an exact copy has a recall below 1.
- ROUGE-SU4 omits a text's last unigram.
- Leading spaces on a line count as one word towards the word limit.

The script reads its lists of irregular forms in directory order, so installations disagree on three words. Here "best"
and "better" map to "good", and "testes" is unchanged. Mapping the first two to "well" changes 6 of the 600 published
DUC 2004 outputs' scores, by at most 0.01.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import accumulate, chain
from numbers import Integral
from typing import NamedTuple

import numpy as np

from nutgraf.errors import InputError, make_unknown_name_error
from nutgraf.evaluation.tokens import get_rouge_tokenizer, infer_language_from_script

METRICS = ("rouge-1", "rouge-2", "rouge-l", "rouge-w", "rouge-su4")
RUN_EXPONENT = 1.2
MAX_SKIP_DISTANCE = 4
# The subsequence table of two lines takes a byte for each pair of their tokens.
MAX_TOKENS = 20_000


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float

    @classmethod
    def from_counts(cls, hit_count: float, reference_size: float, summary_size: float, exponent: float = 1) -> Score:
        """Return the Score for `hit_count` matches: recall over `reference_size`, precision over `summary_size`.

        Both ratios are raised to 1 / `exponent`, which inverts the weighting function of ROUGE-W. All three fields are
        0 if `hit_count` is.
        """
        if not hit_count:
            return cls(0.0, 0.0, 0.0)
        recall, precision = (hit_count / reference_size) ** (1 / exponent), (hit_count / summary_size) ** (1 / exponent)
        return cls(recall, precision, 2 * recall * precision / (recall + precision))


class _EncodedText:
    """A text as a sequence of token ids, with the n-gram counts and arrays of each metric computed lazily."""

    def __init__(self, lines: list[list[str]], token_ids: Iterable[int]) -> None:
        self.line_lengths = [len(line) for line in lines]
        self.token_ids = list(token_ids)
        if len(self.token_ids) > MAX_TOKENS:
            raise InputError(
                f"ROUGE takes texts of up to {MAX_TOKENS:,} tokens, not {len(self.token_ids):,}; lower `words`"
            )

    def _iter_pairs(self, distance: int) -> Iterable[tuple[int, int]]:
        """Return every pair of token ids that are `distance` positions apart, in text order."""
        return zip(self.token_ids, self.token_ids[distance:], strict=False)

    @cached_property
    def unigrams(self) -> Counter:
        """The count of each token id."""
        return Counter(self.token_ids)

    @cached_property
    def bigrams(self) -> Counter:
        """The count of each pair of adjacent token ids."""
        return Counter(self._iter_pairs(1))

    @cached_property
    def skip_bigrams(self) -> Counter:
        """The count of each skip bigram and unigram. The last unigram is omitted, as in the Perl script."""
        return Counter(chain(self.token_ids[:-1], *map(self._iter_pairs, range(1, MAX_SKIP_DISTANCE + 2))))

    @cached_property
    def arrays(self) -> tuple[np.ndarray, np.ndarray]:
        """The token ids, and the offsets of the lines in them (one more than there are lines)."""
        return np.array(self.token_ids, np.int64), np.array([0, *accumulate(self.line_lengths)], np.int64)


class References:
    """One cluster's `references`, tokenized once to score any number of summaries.

    Only the first `words` words of each text count; None or 0 sets no limit. Without a `language`, text in the Latin
    script is tokenized by the Perl script's English rules, and other text by the rules for its script. Raises
    InputError if all references are blank, one exceeds MAX_TOKENS, or `words` or `language` is invalid.
    """

    def __init__(self, references: str | Iterable[str], words: int | None = 100, language: str | None = None) -> None:
        texts = [references] if isinstance(references, str) else [_get_text(text) for text in references]
        texts = [text for text in texts if text.strip()]
        if not texts:
            raise InputError("`references` is empty or blank; ROUGE needs at least one reference that contains text")
        if words is not None and (not isinstance(words, Integral) or words < 0):
            raise InputError(f"words must be a whole number, or 0 for no limit, not {words!r}")
        self._word_limit = words or None
        self.tokenizer = get_rouge_tokenizer(language or infer_language_from_script(texts))
        stems = [self.tokenizer.tokenize_lines(text, self._word_limit) for text in texts]
        # Id 0 is reserved for the summary's stems that no reference has.
        self._id_by_stem = {stem: token_id for token_id, stem in enumerate(dict.fromkeys(chain(*chain(*stems))), 1)}
        self._references = [self._encode_lines(lines) for lines in stems]

    def score(self, summary: str, metrics: Iterable[str] = METRICS) -> dict[str, Score]:
        """Return the Score of `summary` for each name in `metrics`. A line break in `summary` ends a sentence.

        Raises InputError if a metric is unknown, or `summary` is not text or exceeds MAX_TOKENS.
        """
        text = self._encode_lines(self.tokenizer.tokenize_lines(_get_text(summary), self._word_limit))
        names = [metrics] if isinstance(metrics, str) else metrics
        return {name: self._score_metric(text, name) for name in names}

    def _encode_lines(self, lines: list[list[str]]) -> _EncodedText:
        """Return `lines`, one list of stems per line, as token ids. A stem that no reference has gets id 0."""
        return _EncodedText(lines, [self._id_by_stem.get(stem, 0) for line in lines for stem in line])

    def _score_metric(self, summary: _EncodedText, metric: str) -> Score:
        """Return the Score of `summary` on `metric`. Raises InputError if `metric` is not in METRICS."""
        match metric:
            case "rouge-1":
                return self._score_ngram_overlap(summary, lambda text: text.unigrams)
            case "rouge-2":
                return self._score_ngram_overlap(summary, lambda text: text.bigrams)
            case "rouge-su4":
                return self._score_ngram_overlap(summary, lambda text: text.skip_bigrams)
            case "rouge-l":
                hit_count = sum(hit_count for hit_count, _ in self._count_lcs_hits(summary, 1))
                return Score.from_counts(
                    hit_count,
                    sum(len(text.token_ids) for text in self._references),
                    len(summary.token_ids) * len(self._references),
                )
            case "rouge-w":
                return self._score_weighted_lcs(summary)
        raise make_unknown_name_error("metric", metric, METRICS)

    def _score_ngram_overlap(self, summary: _EncodedText, get_ngrams: Callable[[_EncodedText], Counter]) -> Score:
        """Return the Score of the clipped n-gram overlap with the references; `get_ngrams` counts a text's n-grams."""
        summary_counts, reference_counts = get_ngrams(summary), [get_ngrams(text) for text in self._references]
        hit_count = sum(
            min(summary_counts[ngram], counts[ngram])
            for counts in reference_counts
            for ngram in summary_counts.keys() & counts.keys()
        )
        return Score.from_counts(
            hit_count,
            sum(counts.total() for counts in reference_counts),
            summary_counts.total() * len(reference_counts),
        )

    def _score_weighted_lcs(self, summary: _EncodedText) -> Score:
        """Return the ROUGE-W Score of `summary`."""
        weighted_hits = sum(run_weight for _, run_weight in self._count_lcs_hits(summary, RUN_EXPONENT))
        # The Perl script weights a reference's length twice, so not even the reference itself has a recall of 1.
        reference_size = sum(
            sum(length**RUN_EXPONENT for length in text.line_lengths) ** RUN_EXPONENT for text in self._references
        )
        return Score.from_counts(
            weighted_hits, reference_size, len(summary.token_ids) ** RUN_EXPONENT * len(self._references), RUN_EXPONENT
        )

    def _count_lcs_hits(self, summary: _EncodedText, exponent: float) -> list[tuple[int, float]]:
        """Return, per reference, the union LCS hit count of `summary` and the sum of run length ** `exponent`."""
        from nutgraf.evaluation.subsequences import (
            count_union_lcs_hits,
        )  # numba is slow to import, and the driver does not need it

        counts = np.bincount(summary.arrays[0], minlength=len(self._id_by_stem) + 1)
        return [
            count_union_lcs_hits(*text.arrays, *summary.arrays, counts.copy(), _compute_run_weights(exponent))
            for text in self._references
        ]


def rouge(
    summary: str,
    references: str | Iterable[str],
    words: int | None = 100,
    language: str | None = None,
    metrics: Iterable[str] = METRICS,
) -> dict[str, Score]:
    """Return the recall, precision and F1 of `summary` against `references`, from 0 to 1, for each of `metrics`.

    `words`, `language` and the errors are those of `References`, which is faster for many summaries of one cluster.
    """
    return References(references, words, language).score(summary, metrics)


def format_signature(words: int | None, tokenizer_names: Iterable[str]) -> str:
    """Return the signature of the word limit `words` and `tokenizer_names`, the tokenizers used for the clusters.

    Scores are comparable when their signatures are equal.
    """
    languages = ",".join(sorted(set(tokenizer_names)))
    fixed_options = f"stop:kept|refs:pooled|skip:{MAX_SKIP_DISTANCE}|weight:{RUN_EXPONENT}"
    return f"rouge|words:{words or 'all'}|lang:{languages}|{fixed_options}"


def _get_text(summary: object) -> str:
    """Return `summary` if it is a string, otherwise its `text` attribute. Raises InputError if that is no string."""
    text = getattr(summary, "text", summary)
    if not isinstance(text, str):
        raise InputError(f"ROUGE scores text, with one sentence a line, not {type(summary).__name__}")
    return text


@cache
def _compute_run_weights(exponent: float) -> np.ndarray:
    """Return length ** `exponent`, indexed by run length from 0 to MAX_TOKENS.

    Python's `**` equals Perl's; NumPy's can differ in the last bit, which changes how ties are broken.
    """
    return np.array([float(length) ** exponent for length in range(MAX_TOKENS + 1)])
