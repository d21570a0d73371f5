"""`learned-coverage`: the coverage ILP over predicted weights and trimmed sentences.

Stages: sentence_features -> candidates -> concept_features -> model -> objective -> solver -> coherence.
"""

from dataclasses import replace

from nutgraf.methods.base import Selection
from nutgraf.methods.learned import model
from nutgraf.methods.learned.coherence import CoherenceChecker
from nutgraf.methods.learned.objective import WEIGHT_SCALE, CoverageParameters, Parameters, build_problem
from nutgraf.methods.learned.preparation import PreparedCluster, get_body_text_mask, prepare_cluster
from nutgraf.numeric.arrays import FloatArray
from nutgraf.settings import Settings
from nutgraf.solvers import SOLVERS
from nutgraf.text.cluster import Cluster
from nutgraf.text.trimming import Trimmer

__all__ = [
    "CoverageParameters",
    "Parameters",
    "PreparedCluster",
    "get_body_text_mask",
    "prepare_cluster",
    "select",
    "select_from_prepared",
]

_MAX_SOLVER_CALLS = 12


def select(cluster: Cluster, settings: Settings, parameters: CoverageParameters) -> Selection:
    """Return the ordered, trimmed sentences that summarize `cluster` within `settings.words` words.

    Raise InputError if `settings.model` is not a valid model.
    """
    prepared = prepare_cluster(cluster, settings.words, settings.query, settings.verbatim, parameters.readable)
    inputs = prepared.concepts.build_inputs_with_priors(cluster)
    probabilities = model.load_model(settings.model).predict_probabilities(inputs)
    return select_from_prepared(prepared, probabilities, settings, parameters)


def select_from_prepared(
    prepared: PreparedCluster, probabilities: FloatArray, settings: Settings, parameters: CoverageParameters
) -> Selection:
    """Return the summary of `prepared`, given the predicted `probabilities`, which are indexed by concept.

    The coverage problem is solved again with added constraints while its solution has a coherence violation, at most
    _MAX_SOLVER_CALLS times.
    """
    cluster, candidates = prepared.cluster, prepared.candidates
    problem, candidate_scores = build_problem(prepared, probabilities, settings.words, parameters)
    checker = CoherenceChecker(prepared, candidate_scores, settings.vectors, parameters)
    problem = problem._replace(groups=checker.compute_groups())
    for _ in range(_MAX_SOLVER_CALLS):
        solution = SOLVERS[settings.solver](problem)
        selected = checker.order_candidates(solution.sentences or [0])
        constrained_problem = checker.add_constraints(problem, selected)
        if constrained_problem is None:
            break
        problem = constrained_problem
    else:
        selected = checker.drop_violations(selected)
    cuts = {candidates.sentences.item(candidate): candidates.cuts[candidate] for candidate in selected}
    selection = Selection(
        list(cuts),
        objective=problem.compute_value(selected) / WEIGHT_SCALE,
        optimal=solution.optimal and len(selected) >= len(solution.sentences),
        ordered=True,
        texts={sentence: Trimmer(cluster, sentence).get_text(cuts[sentence]) for sentence in cuts},
    )
    if settings.query and not prepared.sentence_features.relevance[candidates.sentences].any():
        return replace(selection, message="nothing in the cluster matches the query, so this is a general summary")
    return selection
