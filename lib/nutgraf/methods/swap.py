"""Local search: starts from a greedy word-level summary, then swaps sentences to raise the sentence-level score.

From a Chinese paper on multi-document summarization by "a hybrid optimization framework", which optimises words
under sentence-level constraints. Its scores O and U are in `common.swap_objective`.

Each step makes the exchange with the highest O among those that fit the budget, raise U and keep O within `epsilon` of
its maximum. Where the paper is silent, or this implementation departs from it:
- It says only that U's terms (coverage, PageRank, and minus each sentence's highest similarity to another) are
  normalized. Each is here a fraction of its maximum over all sentences, with PageRank measured from its lowest score.
  As plain sums they favour short sentences, which `size_exponent` corrects.
- An exchange is one sentence for one, one for two, two for one, or an addition.
- The cosines use all content words; using only the scored ones lowers ROUGE.
- The search has a work limit, which 1,000 words from 25 articles can reach. It then returns its current summary.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np

from nutgraf.methods.base import Selection
from nutgraf.methods.common import swap_objective
from nutgraf.methods.common.candidate_pool import CandidatePool, build_candidate_pool
from nutgraf.methods.common.greedy import GreedySelector, make_selection
from nutgraf.methods.common.swap_objective import NO_SENTENCE, SwapObjective
from nutgraf.settings import Settings, bounded
from nutgraf.text.cluster import Cluster

MAX_SEARCH_STEPS = 2_000_000_000  # operations, not seconds, so that a result never depends on machine load
STEP_LIMIT_MESSAGE = "the search for exchanges stopped at its limit"


@dataclass(frozen=True)
class Parameters(swap_objective.Parameters):
    epsilon: float = bounded(0.17, 0, 1)  # the tolerated loss, as a fraction of the best O
    size_exponent: float = bounded(0.5, 0, 1)  # U is divided by |S|^this; at 0 it favours many short sentences
    length_exponent: float = bounded(1.0, 0, 2)  # the start is greedy on gain / length^this


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Select sentences of `cluster` within `settings.words` by local search. The reported objective is O."""
    pool = build_candidate_pool(cluster, settings, parameters.least_words)
    objective = swap_objective.build_objective(pool, parameters, parameters.size_exponent)
    search = SwapSearch(objective, parameters.epsilon)
    *_, final_summary = search.iterate_summaries(select_initial_summary(pool, objective, parameters.length_exponent))
    return make_selection(
        pool,
        final_summary,
        _score_summary(objective, final_summary)[0],
        STEP_LIMIT_MESSAGE if search.remaining_steps < 0 else None,
    )


def select_initial_summary(pool: CandidatePool, objective: SwapObjective, length_exponent: float) -> list[int]:
    """Return the pool indices of a summary built greedily by gain in O / length^`length_exponent`."""
    selector = GreedySelector(pool)
    is_uncovered = np.ones(objective.word_weights.column_count)
    costs = pool.lengths**length_exponent
    while not selector.is_full:
        best_index = selector.add_best_sentence(objective.word_weights.dot(is_uncovered) / costs)
        is_uncovered[objective.word_weights.get_row_terms(best_index)] = 0
    return selector.selected


@dataclass
class SwapSearch:
    """A local search that raises U while O stays above 1 - `epsilon` times the highest O so far."""

    objective: SwapObjective
    epsilon: float
    remaining_steps: int = MAX_SEARCH_STEPS

    def iterate_summaries(self, selected: list[int]) -> Iterator[list[int]]:
        """Yield the summary `selected` (pool indices), then the summary after each swap.

        U increases strictly, so the iteration terminates. It also stops when `remaining_steps` is negative. An empty
        `selected` yields nothing.
        """
        max_o = 0.0
        while selected:
            yield selected
            o, u = _score_summary(self.objective, selected)
            max_o = max(max_o, o)
            selected = self._find_best_swap(selected, (1 - self.epsilon) * max_o, u)

    def _find_best_swap(self, selected: list[int], min_o: float, min_u: float) -> list[int]:
        """Return the pool indices of `selected` after the best swap by equation (7), or [] if there is none.

        A swap replaces one sentence by one or two, or zero or two by one. O must exceed `min_o`, and U `min_u`.
        """
        is_candidate = self.objective.eligible.copy()
        is_candidate[selected] = False
        candidates, best_summary = is_candidate.nonzero()[0], []
        for removed in chain.from_iterable(combinations(selected, size) for size in (0, 1, 2)):
            if self.remaining_steps < 0:
                break
            retained = [sentence for sentence in selected if sentence not in removed]
            min_o, first, second, self.remaining_steps = swap_objective.find_best_insertion(
                self.objective,
                np.array(retained, np.int64),
                candidates,
                len(removed) == 1,
                min_o,
                min_u,
                self.remaining_steps,
            )
            if first != NO_SENTENCE:
                best_summary = [*retained, first] if second == NO_SENTENCE else [*retained, first, second]
        return best_summary


def _score_summary(objective: SwapObjective, selected: list[int]) -> list[float]:
    """Return [O, U] of the summary made of the pool indices `selected`."""
    return swap_objective.score_additions(objective, np.array(selected, np.int64), np.array([NO_SENTENCE]))[0].tolist()
