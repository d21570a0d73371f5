"""Every score against ROUGE-1.5.5 itself."""

import json
import os
import random
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SUFFIXES = (
    "s sses ies eed ed ing ated bling izing y ational tional enci anci izer bly ally ently ely ously ization ation "
    "ator alism iveness fulness ousness ality ivity bility logy icate ative alize icity ical ful ness al ance ence er "
    "ic able ible ant ement ment ent sion tion ion ou ism ate ity ous ive ize e ll mental entate"
)


@pytest.fixture(scope="module")
def assert_parity():
    has_perl = shutil.which("perl") and not subprocess.run(["perl", "-MXML::DOM", "-MDB_File", "-e1"]).returncode
    if not has_perl and not os.environ.get("CI"):
        pytest.skip("needs Perl with XML::DOM")
    script = runpy.run_path(str(ROOT / "scripts" / "rouge_parity.py"))

    def assert_scores_match(cases, word_limit):
        differences = script["compute_max_differences"](
            script["score_with_nutgraf"](cases, word_limit), script["score_with_perl"](cases, word_limit)
        )
        assert max(differences.values()) < 2e-5, differences  # Perl prints five decimals

    return assert_scores_match


def read_rows(name):
    return [json.loads(line) for line in (ROOT / "examples" / name).read_bytes().splitlines()]


@pytest.mark.parametrize(("suffix", "word_limit"), [("", 100), ("", 30), ("-fr", 0)])
def test_scores_match_perl_on_example_articles(assert_parity, suffix, word_limit):
    references = read_rows(f"references{suffix}.jsonl")
    cases = [
        (article["text"], tuple(r["text"] for r in references if r["cluster_id"] == article["cluster_id"]))
        for article in read_rows(f"articles{suffix}.jsonl")
    ]
    assert_parity(cases, word_limit)


def test_scores_match_perl_on_repeated_words_and_unusual_whitespace(assert_parity):
    rng = random.Random(0)
    parts = [*"aaabbc", "a-b", "--", "$5", "U.S.", "İK", "é", "b\u00a0c", "\n", "\n ", "\r\n", "\t", "\x1c", "\x0b"]

    def generate_text(prefix=""):
        return prefix + " ".join(rng.choices(parts, k=rng.randrange(30)))

    assert_parity(
        [(generate_text(), tuple(generate_text("a ") for _ in range(rng.randint(1, 3)))) for _ in range(300)], 14
    )


def test_scores_match_perl_on_inflected_word_families(assert_parity):
    """A stem that differed would join or split one of these families of words, and so change the counts."""
    suffixes = SUFFIXES.split()
    roots = ["govern", "hop", "hopp", "fil", "y", "toy", "syzyg", "contro", "b", "fizz", "be", "off", "test", "19900"]
    families = [[root + suffix for suffix in ["", *suffixes]] for root in roots]
    families.append(["best", "better", "good", "well", "testes", "testis", "offer", "off", "went", "go", "going"])
    assert_parity(
        [
            (" ".join(family[i::7]), (" ".join(w for w in family if w not in family[i::7]),))
            for family in families
            for i in range(7)
        ],
        0,
    )
