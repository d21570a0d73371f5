"""Write docs/results.md: each paper's tables beside our scores, and its claims tested.

    .venv/bin/python scripts/paper_tables.py CORPORA [--output FILE]

CORPORA holds any of the directories duc2003 to duc2007. Each has documents.jsonl (cluster_id, doc_id, text, date) and
references.jsonl (cluster_id, text), with queries.jsonl (cluster_id, query) from 2005 on and, for 2004, the published
outputs in systems.jsonl (cluster_id, system, text).
"""

import argparse
import textwrap
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from paper_scores import WORD_BUDGETS, Corpus, find_corpora

from nutgraf.evaluation import METRICS
from nutgraf.evaluation.statistics import compute_bootstrap_interval, compute_wilcoxon_p_value
from nutgraf.methods import METHODS

Corpora = dict[str, Corpus]
SCRIPT_DIRECTORY = Path(__file__).resolve().parent
PUBLISHED_RESULTS = tomllib.loads((SCRIPT_DIRECTORY / "paper_figures.toml").read_text(encoding="utf-8"))
MARGIN = 0.5  # of ROUGE-2 F: a method further below its paper than this is named
SIGNIFICANCE_LEVEL = 0.05
TARGET_CORPORA = ("duc2004", "duc2006")

# The learned methods come from no paper, and their scores are on their own pages.
PUBLISHED_METHODS = [name for name in METHODS if not name.startswith("learned")]

INTRODUCTION = """\
# Results

This page sets the [published methods](methods.md), with their defaults, beside their papers' figures.
`scripts/paper_tables.py CORPORA` writes it from the DUC sets, which NIST releases under a signed agreement; `--help`
gives their layout.

Scores are [ROUGE](evaluation.md) times 100, at 100 words, or 250 from DUC 2005 on. Our summaries are whole sentences; a
published output over the budget is cut.

The methods are tuned on DUC 2003 and 2006, so scores there flatter them. No setting is chosen by DUC 2004 scores, but
that set is not fully held out: 37 of its 500 articles are in DUC 2003, and `swap` has extra tuning on DUC 2003 that a
low DUC 2004 score prompted."""


def render_page(corpora: Corpora) -> str:
    """Return the Markdown of the results page for `corpora`."""
    renderers = (render_ranking, render_paper_tables, render_claims, render_ablations)
    return "\n\n".join([INTRODUCTION, *(block for render in renderers for block in render(corpora))]) + "\n"


def describe_target_comparison(corpora: Corpora) -> str:
    """Return the sentences that count the methods whose ROUGE-2 F on `corpora` is within MARGIN of its target.

    The target is the first ROUGE-2 F published for the method on DUC 2004 or DUC 2006.
    """
    differences: dict[str, float] = {}
    for table in PUBLISHED_RESULTS["tables"]:
        if table["corpus"] in corpora.keys() & TARGET_CORPORA and table["measure"] == "f1":
            for name in filter(METHODS.__contains__, table["rows"]):
                published_score = table["rows"][name][table["metrics"].index("rouge-2")]
                differences.setdefault(name, corpora[table["corpus"]].get_scores(name).mean() - published_score)
    if not differences:
        return ""
    below_margin = [format_label(name) for name, difference in differences.items() if difference < -MARGIN]
    return (
        f"In ROUGE-2 F, {len(differences) - len(below_margin)} of {len(differences)} methods are above their first "
        f"figure on DUC 2004 or 2006, or within {MARGIN} of it."
    ) + (f" Further below: {', '.join(below_margin)}." if below_margin else "")


def render_claims(corpora: Corpora) -> Iterator[str]:
    """Yield the Markdown blocks that test each paper's claims on `corpora`."""
    yield "## The papers' claims"
    yield wrap_paragraph(
        f"Differences in ROUGE-2 F, against the strongest system that a claim names. A claim holds if the two-sided "
        f"Wilcoxon p-value is below {SIGNIFICANCE_LEVEL}, uncorrected for the number of tests."
    )
    rows = []
    for claim in PUBLISHED_RESULTS["claims"]:
        previous_labels = None
        for corpus in (corpora[corpus_name] for corpus_name in claim["corpora"] if corpus_name in corpora):
            if all(map(corpus.has_system, claim["rivals"])):
                baseline = max(claim["rivals"], key=lambda name: corpus.get_scores(name).mean())
                mean_difference, p_value = compare_systems(corpus, claim["system"], baseline)
                labels = [claim["claim"], format_label(claim["system"]), format_label(baseline)]
                cells = [corpus.year, f"{mean_difference:+.2f}", f"{p_value:.3f}"]
                label_cells = [""] * len(labels) if labels == previous_labels else labels
                rows.append([*label_cells, *cells, classify_claim(mean_difference, p_value)])
                previous_labels = labels
    yield format_table(["claim", "system", "baseline", "DUC", "difference", "p", "verdict"], rows)


def classify_claim(mean_difference: float, p_value: float) -> str:
    """Return the verdict on a claim that a system beats a baseline, from their `mean_difference` and its `p_value`."""
    if p_value < SIGNIFICANCE_LEVEL:
        return "holds" if mean_difference > 0 else "the reverse holds"
    return "not significant" if round(mean_difference, 2) > 0 else "does not hold"


def render_ablations(corpora: Corpora) -> Iterator[str]:
    """Yield the Markdown blocks that score each deviation from a paper against the paper's setting on `corpora`."""
    yield "## What our departures are worth"
    yield "The change in ROUGE-2 F when one of our choices is undone."
    departures = PUBLISHED_RESULTS["departures"]
    corpus_names = [name for name in corpora if any(name in names for names in departures.values())]
    rows = [
        [
            format_label(system),
            *(
                f"{compare_systems(corpora[name], system, system.split()[0])[0]:+.2f}" if name in names else ""
                for name in corpus_names
            ),
        ]
        for system, names in departures.items()
    ]
    yield format_table(["setting", *(f"DUC {corpora[name].year}" for name in corpus_names)], rows)


def render_ranking(corpora: Corpora) -> Iterator[str]:
    """Yield the Markdown blocks that rank all systems on DUC 2004, or nothing if `corpora` lacks it."""
    if corpus := corpora.get("duc2004"):
        yield "## DUC 2004"
        yield wrap_paragraph(
            "F, with half its 95% interval. Methods for queries run without one. Names in plain type are the "
            "outputs published by Hong et al. 2014. The [default](default-method.md#scores) and "
            "[coverage](coverage-method.md#scores) methods have their own pages."
        )
        systems = sorted([*PUBLISHED_METHODS, *corpus.outputs], key=lambda name: -corpus.get_scores(name).mean())
        rows = [
            [format_label(name), *(format_estimate(corpus.get_scores(name, metric)) for metric in METRICS)]
            for name in systems
        ]
        yield format_table(["system", *map(str.upper, METRICS)], rows)


def render_paper_tables(corpora: Corpora) -> Iterator[str]:
    """Yield the Markdown blocks of the published tables on `corpora`, and name the corpora that are missing."""
    tables = [table for table in PUBLISHED_RESULTS["tables"] if table["corpus"] in corpora]
    missing_years = sorted({table["corpus"][3:] for table in PUBLISHED_RESULTS["tables"] if table not in tables})
    yield "## The papers' tables"
    yield wrap_paragraph(
        f"Each cell is the paper's figure, then ours minus that. {describe_target_comparison(corpora)}"
        + f" Not run: DUC {', '.join(missing_years)}. `scripts/paper_figures.toml` has those tables."
        * bool(missing_years)
    )
    for paper, paper_tables in groupby(tables, key=lambda table: table["paper"]):
        yield f"### {paper}"
        yield wrap_paragraph(PUBLISHED_RESULTS["notes"][paper])
        yield from (render_paper_table(table, corpora[table["corpus"]]) for table in paper_tables)


def render_paper_table(published_table: dict[str, Any], corpus: Corpus) -> str:
    """Return `published_table` in Markdown, with each score's difference from the one measured on `corpus`."""
    metrics, measure = published_table["metrics"], published_table["measure"]

    def format_cell(name: str, metric: str, published_score: float) -> str:
        """Return `published_score` and, if `corpus` has the system `name`, its measured `metric` minus that score."""
        if not corpus.has_system(name):
            return f"{published_score:.2f}"
        return f"{published_score:.2f} ({corpus.get_scores(name, metric, measure).mean() - published_score:+z.2f})"

    return format_table(
        [f"DUC {corpus.year}, {'F' if measure == 'f1' else measure}", *map(str.upper, metrics)],
        (
            [format_label(name), *(format_cell(name, *pair) for pair in zip(metrics, scores, strict=True))]
            for name, scores in published_table["rows"].items()
        ),
    )


def compare_systems(corpus: Corpus, system: str, baseline: str) -> tuple[float, float]:
    """Return the mean ROUGE-2 F of `system` minus that of `baseline` on `corpus`, and the Wilcoxon p-value."""
    differences = corpus.get_scores(system) - corpus.get_scores(baseline)
    return float(differences.mean()), compute_wilcoxon_p_value(differences)


def format_estimate(scores: np.ndarray) -> str:
    """Return the mean of `scores` and half the width of its bootstrap interval as "mean±margin"."""
    low, high = compute_bootstrap_interval(scores)
    return f"{scores.mean():.2f}±{(high - low) / 2:.2f}"


def format_label(system: str) -> str:
    """Return the Markdown label of `system`, which distinguishes methods from published outputs."""
    return f"`{system}`" if system.split()[0] in METHODS else system


def wrap_paragraph(text: str) -> str:
    """Return `text` wrapped to 120 columns."""
    return textwrap.fill(" ".join(text.split()), 120, break_on_hyphens=False)


def format_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a Markdown table of `headers` and `rows`."""
    return "\n".join(f"|{'|'.join(row)}|" for row in (headers, ["---"] * len(headers), *rows))


def main() -> None:
    """Write the results page for the corpora named on the command line."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path, default=SCRIPT_DIRECTORY.parent / "docs" / "results.md")
    args = parser.parse_args()
    corpora = find_corpora(args.corpora)
    if not corpora:
        parser.error(f"{args.corpora} has no documents.jsonl in any of {', '.join(WORD_BUDGETS)}")
    args.output.write_text(render_page(corpora), encoding="utf-8")
    print(f"Wrote {args.output} from {', '.join(corpora)}")


if __name__ == "__main__":
    main()
