"""Time every job and method beside its peers, in one run. Use an idle machine, and read the ratios.

    .venv/bin/python scripts/benchmark.py CORPORA [--only PART ...] [--baseline CHECKOUT] [--largest 1000000]

CORPORA holds duc2003, duc2004, duc2006, tac2009, tac2010, allsides_stories and allsides, each a directory with
documents.jsonl. The archives take 6 GB of the temporary directory for each million articles. CHECKOUT is a clone at
another commit, with its own .venv; the parts default, first-call, archives, resume and loose time it too.
"""

import argparse
import os
import platform
from pathlib import Path

PARTS = (
    "default",
    "methods",
    "solvers",
    "start-up",
    "first-call",
    "archives",
    "resume",
    "scaling",
    "giants",
    "loose",
    "formats",
    "warc",
    "feed",
    "report",
    "timeline",
    "search-recall",
    "search",
    "pandas",
)


def main() -> None:
    """Run the benchmarks that the command line selects and print their tables."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--baseline", type=Path, metavar="CHECKOUT", help="another commit to time in the same run")
    parser.add_argument("--largest", type=int, default=1_000_000, help="articles in the larger archive of `scaling`")
    parser.add_argument("--day-size", type=int, default=5000, help="articles a day in `feed`")
    parser.add_argument("--last-day", type=int, default=90, choices=(31, 45, 90), help="of `feed`")
    args = parser.parse_args()
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")  # before NumPy loads
    os.environ.pop("PYTHONPATH", None)  # each checkout must import its own nutgraf

    from benchmarks import feed, formats, jobs, one_core, report, retrieval, solvers, timelines

    checkouts = {"nutgraf": jobs.ROOT} | ({"baseline": args.baseline.absolute()} if args.baseline else {})
    benchmarks_by_name = {
        "default": lambda corpora: one_core.benchmark_default(corpora, checkouts),
        "methods": one_core.benchmark_methods,
        "solvers": solvers.compare_solvers,
        "start-up": jobs.benchmark_startup,
        "archives": lambda corpora: jobs.benchmark_archives(corpora, checkouts),
        "first-call": lambda _: jobs.benchmark_first_call(checkouts),
        "resume": lambda corpora: jobs.benchmark_resume(corpora, checkouts),
        "scaling": lambda corpora: jobs.benchmark_scaling(corpora, args.largest),
        "giants": jobs.benchmark_large_clusters,
        "feed": lambda corpora: feed.benchmark_feed(corpora, args.day_size, args.last_day),
        "loose": lambda corpora: jobs.benchmark_unclustered_input(corpora, checkouts),
        "formats": formats.benchmark_formats,
        "warc": formats.benchmark_large_warc,
        "search-recall": retrieval.score_search,
        "search": retrieval.benchmark_search,
        "pandas": retrieval.benchmark_pandas,
        "timeline": timelines.benchmark_timelines,
        "report": report.benchmark_report,
    }
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in args.only:
        print(f"\n## {name}\n", flush=True)
        benchmarks_by_name[name](args.corpora)


if __name__ == "__main__":
    main()
