import random

import pytest

from nutgraf.corpus import word2vec
from nutgraf.corpus.batches import batch_by_language
from nutgraf.errors import InputError
from nutgraf.schema.records import Article
from nutgraf.settings.jobs import EmbedSettings


def test_format_corpus_lines_returns_lower_case_sentences_per_article():
    texts = ["Boats sank, at 5. No one was hurt!", "...", "Rain fell."]
    (batch,) = batch_by_language(enumerate(Article("", text, "A title") for text in texts), "en")
    assert word2vec.format_corpus_lines(batch).to_pylist() == ["boats sank at 5\nno one was hurt", "", "rain fell"]


def test_train_word2vec_groups_topics_and_is_deterministic_with_one_thread(tmp_path):
    generator = random.Random(0)
    lines = [" ".join(f"{subject}{generator.randrange(40)}" for _ in range(12)) for subject in "abcde" * 500]
    (corpus := tmp_path / "corpus.txt").write_text("\n".join(lines))
    first, second = (
        word2vec.train_word2vec(corpus, EmbedSettings(input="in", output="out", dimensions=16, threads=1))
        for _ in range(2)
    )
    assert all(word[0] == subject for subject in "abcde" for word, _ in first.most_similar(f"{subject}0", topn=5))
    assert (first.vectors == second.vectors).all()


def test_train_word2vec_raises_when_vocabulary_is_too_small(tmp_path):
    (corpus := tmp_path / "corpus.txt").write_text("boats sank\n")
    with pytest.raises(InputError, match="`min_count`"):
        word2vec.train_word2vec(corpus, EmbedSettings(input="in", output="out", threads=1))
