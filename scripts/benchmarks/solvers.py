"""The two solvers on the same problems: every DUC 2003 and 2004 cluster, under each of the paper's six ILPs."""

import time
from pathlib import Path

from benchmarks import inputs
from nutgraf import pipeline
from nutgraf.cli import terminal
from nutgraf.methods import METHODS, ilp
from nutgraf.solvers import SOLVERS


def compare_solvers(corpora: Path) -> None:
    """Print each solver's time per problem from `corpora`, and how often both prove the same optimum."""
    rows = inputs.read_clusters(corpora, "duc2003") + inputs.read_clusters(corpora, "duc2004")
    clusters = [pipeline.analyse_cluster(inputs.convert_to_articles(cluster)) for cluster in rows]
    table_rows = []
    for name in (name for name in METHODS if name == "ilp" or name.startswith("ilp-sem")):
        settings = pipeline.load_settings(method=name)
        problems = [ilp.build_coverage_problem(cluster, settings, settings.parameters[name])[1] for cluster in clusters]
        solutions, seconds = {}, {}
        for solver, solve in SOLVERS.items():
            solve(problems[0])  # loads it
            start_time = time.perf_counter()
            solutions[solver] = [solve(problem) for problem in problems]
            seconds[solver] = time.perf_counter() - start_time
        equal_optimum_count = sum(
            a.optimal and b.optimal and a.value == b.value for a, b in zip(*solutions.values(), strict=True)
        )
        times = (f"{1000 * total_seconds / len(problems):.2f}" for total_seconds in seconds.values())
        table_rows.append(
            [name, f"{equal_optimum_count}/{len(problems)}", *times, f"{seconds['pulp'] / seconds['native']:.0f}x"]
        )
    terminal.print_table(
        ["method", "same proven optimum", *(f"{solver} ms" for solver in SOLVERS), "ratio"], table_rows
    )
