"""Articles of nonsense words whose similarities are known by construction."""

import random
from datetime import date, timedelta

from nutgraf.schema.records import Article


def format_day(day):
    """Return the ISO date `day` days after 2024-01-01, or None if `day` is None."""
    return None if day is None else str(date(2024, 1, 1) + timedelta(day))


def make_words(subject, count):
    """Return `count` words that no other `subject` has."""
    return [f"{subject}x{n}" for n in range(count)]


def make_story_article(subjects, serial, day=None):
    """Return article number `serial` on each of the space-separated `subjects`, with their words in its own order."""
    generator = random.Random(f"{subjects} {serial}")
    words = [word for subject in subjects.split() for word in make_words(subject, 40)]
    generator.shuffle(words)
    sentences = [f"The {' '.join(words[start : start + 8])} was there." for start in range(0, len(words), 8)]
    title = " ".join(word for subject in subjects.split() for word in make_words(subject, 3))
    return Article(f"{subjects}-{serial}", " ".join(sentences), title, format_day(day), "en")
