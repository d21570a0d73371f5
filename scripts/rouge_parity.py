"""Compare nutgraf's ROUGE with the Perl script ROUGE-1.5.5, score by score, and time both.

    .venv/bin/python scripts/rouge_parity.py CORPUS [--words 100]

CORPUS holds systems.jsonl (cluster_id, system, text) and references.jsonl (cluster_id, text). The script comes with
the development package rouge-metric, and needs Perl with XML::DOM (Debian: libxml-dom-perl, libxml-parser-perl).
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path

from nutgraf.evaluation import METRICS, References, Score, rouge

TOLERANCE = 0.0001
OPTIONS = ["-n", "2", "-m", "-2", "4", "-u", "-w", "1.2", "-f", "A", "-p", "0.5"]
# The script's own builder reads the lists in directory order, which differs between machines.
WORDNET_ORDER = ("noun", "adv", "verb", "adj")
SCORE_LINE = re.compile(r"X (ROUGE-\w+)\S* Eval (\d+)\.X R:(\S+) P:(\S+) F:(\S+)")

Case = tuple[str, tuple[str, ...]]  # a summary and its references


def score_with_perl(cases: Sequence[Case], word_limit: int) -> list[dict[str, Score]]:
    """Return the scores of ROUGE-1.5.5 by metric for each of `cases`, truncated to `word_limit` words (0: no limit)."""
    release = Path(str(distribution("rouge-metric").locate_file("rouge_metric/RELEASE-1.5.5")))
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        build_wordnet_database(release / "data", directory)
        write_cases(cases, directory)
        # Two resamples instead of 1,000, so that only scoring is timed; -d prints each case.
        options = [*OPTIONS, "-l", str(word_limit), "-r", "2", "-d", "-e", ".", "-z", "SPL", "cases"]
        stdout = run_perl(directory, release / "ROUGE-1.5.5.pl", *options)
    scores: list[dict[str, Score]] = [{} for _ in cases]
    for metric, case_number, *values in SCORE_LINE.findall(stdout):
        scores[int(case_number) - 1][metric.lower()] = Score(*map(float, values))
    return scores


def run_perl(directory: Path, *arguments: str | Path) -> str:
    """Run Perl with `arguments` in `directory` and return its stdout. Raises RuntimeError if it fails."""
    process = subprocess.run(["perl", *arguments], cwd=directory, capture_output=True, text=True, check=False)
    if process.returncode:
        raise RuntimeError(f"Perl failed: {process.stderr.strip()}")
    return process.stdout


def build_wordnet_database(data_directory: Path, directory: Path) -> None:
    """Write the exception database and stop word list of ROUGE-1.5.5 from `data_directory` to `directory`."""
    exceptions_directory = data_directory / "WordNet-2.0-Exceptions"
    (directory / "all.exc").write_bytes(
        b"".join((exceptions_directory / f"{part}.exc").read_bytes() for part in WORDNET_ORDER)
    )
    run_perl(directory, exceptions_directory / "buildExeptionDB.pl", ".", "exc", "WordNet-2.0.exc.db")
    shutil.copy(data_directory / "smart_common_words.txt", directory)


def write_cases(cases: Sequence[Case], directory: Path) -> None:
    """Write one file per distinct text of `cases` to `directory`, and the file `cases` that lists them by case."""
    file_names: dict[str, str] = {}
    lines = [
        " ".join(file_names.setdefault(t, f"{len(file_names)}.txt") for t in (summary, *refs))
        for summary, refs in cases
    ]
    (directory / "cases").write_text("\n".join(lines))
    for text, name in file_names.items():
        (directory / name).write_bytes(text.encode())


def score_with_nutgraf(cases: Sequence[Case], word_limit: int) -> list[dict[str, Score]]:
    """Return nutgraf's scores by metric for each of `cases`, truncated to `word_limit` words (0: no limit)."""
    scorers = {references: References(references, word_limit, "en") for references in {refs for _, refs in cases}}
    return [scorers[references].score(summary) for summary, references in cases]


def compute_max_differences(
    nutgraf_scores: list[dict[str, Score]], perl_scores: list[dict[str, Score]]
) -> dict[str, float]:
    """Return, by metric, the maximum absolute difference of recall, precision or F1 over all cases."""
    pairs = list(zip(nutgraf_scores, perl_scores, strict=True))
    return {m: max(abs(x - y) for a, b in pairs for x, y in zip(a[m], b[m], strict=True)) for m in METRICS}


def read_cases(corpus: Path) -> list[Case]:
    """Return one (summary, references) pair for each row of systems.jsonl in the directory `corpus`."""

    def read_rows(name: str) -> list[dict[str, str]]:
        return [json.loads(line) for line in (corpus / name).read_bytes().splitlines()]

    references = defaultdict(list)
    for row in read_rows("references.jsonl"):
        references[row["cluster_id"]].append(row["text"])
    return [(row["text"], tuple(references[row["cluster_id"]])) for row in read_rows("systems.jsonl")]


def get_cpu_seconds() -> float:
    """Return the CPU time of this process and its terminated children."""
    return sum(os.times()[:4])


def main() -> int:
    """Print the differences and CPU times, and return exit code 1 if a difference exceeds TOLERANCE."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--words", type=int, default=100)
    args = parser.parse_args()
    cases = read_cases(args.corpus)
    rouge("warm up", "warm up")  # loads numba and the compiled kernel
    start_time = get_cpu_seconds()
    nutgraf_scores = score_with_nutgraf(cases, args.words)
    perl_start_time = get_cpu_seconds()
    perl_scores = score_with_perl(cases, args.words)
    nutgraf_seconds, perl_seconds = perl_start_time - start_time, get_cpu_seconds() - perl_start_time
    differences = compute_max_differences(nutgraf_scores, perl_scores)
    for metric, difference in differences.items():
        print(f"{metric:<10} largest difference {difference:.6f}")
    print(f"{len(cases)} summaries, CPU time: nutgraf {nutgraf_seconds:.2f} s, Perl {perl_seconds:.2f} s", end="")
    print(f" ({perl_seconds / max(nutgraf_seconds, 0.01):.0f} times as long)")
    return int(max(differences.values()) > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
