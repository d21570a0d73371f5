"""The default method: a summary is composed in order, from an opener, by a search that weighs content against faults.

Stages: candidates -> concept model (as in `learned-coverage`) -> wording models -> features -> objective -> search.
"""

from nutgraf.discourse.anaphora import find_anaphors
from nutgraf.discourse.lexical_model import score_sentences
from nutgraf.methods.base import Selection
from nutgraf.methods.composition import search
from nutgraf.methods.composition.candidates import find_cuts, prepare_cluster
from nutgraf.methods.composition.features import build_tables
from nutgraf.methods.composition.model import load_composition_model
from nutgraf.methods.composition.objective import build_objective
from nutgraf.methods.composition.steps import CandidateTables
from nutgraf.methods.composition.updates import penalize_repeats
from nutgraf.methods.learned.model import load_model
from nutgraf.methods.learned.objective import Parameters
from nutgraf.methods.learned.preparation import PreparedCluster
from nutgraf.numeric.arrays import FloatArray
from nutgraf.settings import Settings
from nutgraf.text.cluster import Cluster
from nutgraf.text.tags import WEEKDAY
from nutgraf.text.trimming import Trimmer

__all__ = ["Parameters", "analyse_candidates", "select"]


_BEAM_WIDTH, _MAX_BEAM_WORDS = 3, 400  # longer summaries have a beam width of 1


def select(cluster: Cluster, settings: Settings, parameters: Parameters) -> Selection:
    """Return the ordered sentences that summarize `cluster` within `settings.words` words.

    The selection is empty for an update that has no news. Raises InputError if `settings.model` is not a valid model.
    """
    prepared = prepare_cluster(cluster, settings.words, settings.query, settings.verbatim)
    probabilities = load_model(settings.model).predict_concepts(prepared.concepts)
    sentences = prepared.candidates.sentences
    tables = analyse_candidates(prepared, probabilities, settings.vectors)
    objective = build_objective(prepared, tables, settings.words, parameters)
    if cluster.previous is not None:
        if (update_objective := penalize_repeats(prepared, tables, objective, settings.vectors)) is None:
            return Selection([])
        objective = update_objective
    opener_network, step_network = load_composition_model()
    beam_width = _BEAM_WIDTH if settings.words <= _MAX_BEAM_WORDS else 1
    selected, score = search.search_summary(
        tables, objective, opener_network.predict_logits(tables.inputs), step_network, settings.words, beam_width
    )
    is_unmatched = settings.query and not prepared.sentence_features.relevance[sentences].any()
    return Selection(
        sentences[selected].tolist(),
        objective=float(score),
        optimal=False,
        message="nothing in the cluster matches the query, so this is a general summary" if is_unmatched else None,
        ordered=True,
        texts=_trim_sentences(prepared, tables, selected.tolist(), settings.verbatim),
    )


def analyse_candidates(prepared: PreparedCluster, probabilities: FloatArray, vectors: str | None) -> CandidateTables:
    """Return `build_tables` for the same arguments, with the packaged wording models."""
    cluster, sentences = prepared.cluster, prepared.candidates.sentences
    anaphors = find_anaphors(cluster, sentences, prepared.sentence_features.is_body_text)
    return build_tables(prepared, probabilities, vectors, score_sentences(cluster, sentences), anaphors)


def _trim_sentences(
    prepared: PreparedCluster, tables: CandidateTables, selected: list[int], verbatim: bool
) -> dict[int, str]:
    """Return the text to print for each of the `selected` candidates, by sentence index.

    A leading connective stays only in a sentence that follows its predecessor in the article. The first weekday
    stays if it is of the cluster's last day or, if there are no dates, of the opener's article.
    """
    texts, previous, has_weekday, last_day = {}, None, False, prepared.sentence_features.days.item(-1)
    for candidate in selected:
        sentence = prepared.candidates.sentences.item(candidate)
        article, position = tables.articles.item(candidate), tables.positions.item(candidate)
        is_current = (
            tables.days.item(candidate) == last_day if last_day else article == tables.articles.item(selected[0])
        )
        keeps_weekday = is_current and not has_weekday and not prepared.candidates.cuts[candidate]
        trimmer = Trimmer(prepared.cluster, sentence)
        cuts = () if verbatim else find_cuts(trimmer, previous == (article, position - 1), keeps_weekday)
        texts[sentence], previous = trimmer.get_text(cuts), (article, position)
        has_weekday |= keeps_weekday and WEEKDAY in trimmer.tags
    return texts
