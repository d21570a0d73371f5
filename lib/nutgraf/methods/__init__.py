"""The registry of summarization methods. To add a method, write its module and add an entry to `METHODS`."""

from nutgraf.methods import (
    centroid,
    cluster_cmrw,
    composition,
    dsc,
    dsdr,
    freqsum,
    ilp,
    lead,
    learned,
    lexrank,
    linear_comb,
    lsa,
    manifold,
    mmr,
    ncbsum,
    submodular,
    sumbasic,
    swap,
)
from nutgraf.methods.base import Method

METHODS: dict[str, Method] = {
    "learned": Method(composition.select, learned.Parameters(), "The default: the summary that reads best.", True),
    "learned-coverage": Method(
        learned.select, learned.CoverageParameters(), "The highest expected ROUGE, solved exactly; for research.", True
    ),
    "ilp": Method(
        ilp.select,
        ilp.Parameters(version_sentences=0),
        "The classic baseline: covers the bigrams that most articles share.",
    ),
    "ilp-sem-constr-df": Method(
        ilp.select, ilp.Parameters(threshold=0.9), "`ilp` that never takes two sentences saying the same thing."
    ),
    "ilp-sem-constr-sf": Method(
        ilp.select,
        ilp.Parameters(weight="sentences", threshold=0.9),
        "The same, counting sentences and not articles; for one or two long articles.",
    ),
    "ilp-sem-obj-len-a": Method(
        ilp.select,
        ilp.Parameters(least_weight=3, threshold=0.9, bonus="longest", bonus_weight=2.0),
        "Paraphrase groups, with a bonus for each group's longest sentence.",
    ),
    "ilp-sem-obj-len-b": Method(
        ilp.select,
        ilp.Parameters(least_weight=3, threshold=0.9, bonus="length", bonus_weight=4.0),
        "Paraphrase groups, with a bonus by length; its paper's best, and needs no trained model.",
    ),
    "ilp-sem-obj-pos": Method(
        ilp.select,
        ilp.Parameters(least_weight=3, threshold=0.5, bonus="position", bonus_weight=8.0),
        "Broad groups, with a bonus for an article's first and last sentences.",
    ),
    "ilp-representatives": Method(
        ilp.select,
        ilp.Parameters(threshold=0.9, representatives=True),
        "`ilp` over each paraphrase group's longest sentence; for comparison.",
    ),
    "word-ilp": Method(
        ilp.select, ilp.Parameters(concepts="words", least_weight=4), "`ilp` over single words; for comparison."
    ),
    "dsc": Method(
        dsc.select,
        dsc.Parameters(),
        "One sentence from each main theme; for a query over many articles.",
        uses_query=True,
    ),
    "swap": Method(
        swap.select, swap.Parameters(), "Covers the frequent words, then exchanges sentences for more central ones."
    ),
    "linear-comb": Method(
        linear_comb.select, linear_comb.Parameters(), "`swap`'s two scores added together; for comparison."
    ),
    "lead": Method(lead.select, lead.Parameters(), "The opening of the latest article, as it was written."),
    "freqsum": Method(freqsum.select, freqsum.Parameters(), "Sentences made of frequent words; a baseline."),
    "sumbasic": Method(
        sumbasic.select, sumbasic.Parameters(), "Frequent words, each discounted once used; a baseline."
    ),
    "centroid": Method(
        centroid.select, centroid.Parameters(), "MEAD: central sentences near the top of their articles."
    ),
    "lexrank": Method(
        lexrank.select, lexrank.Parameters(), "The sentences most like the others; the best-known graph method."
    ),
    "cluster-cmrw": Method(cluster_cmrw.select, cluster_cmrw.Parameters(), "`lexrank` that favours the main topics."),
    "submodular": Method(
        submodular.select, submodular.Parameters(), "Sentences that together resemble all the rest, across topics."
    ),
    "lsa": Method(lsa.select, lsa.Parameters(), "One sentence for each latent topic; a baseline."),
    "dsdr": Method(dsdr.select, dsdr.Parameters(), "The sentences that best reconstruct the rest; for long summaries."),
    "manifold": Method(
        manifold.select,
        manifold.Parameters(),
        "Spreads relevance from the query; the first choice of these for a query.",
        uses_query=True,
    ),
    "ncbsum": Method(
        ncbsum.select,
        ncbsum.Parameters(),
        "Weighs relevance to a query against novelty, coverage and balance.",
        uses_query=True,
    ),
    "mmr": Method(mmr.select, mmr.Parameters(), "Closest to the query's own words, without repeats.", uses_query=True),
}
