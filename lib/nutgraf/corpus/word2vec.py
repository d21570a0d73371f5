"""Word vectors from an archive's own text: "Efficient Estimation of Word Representations in Vector Space"."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nutgraf.corpus.batches import Batch
from nutgraf.errors import InputError
from nutgraf.numeric.arrays import FloatArray
from nutgraf.numeric.machine import get_core_count
from nutgraf.settings.jobs import EmbedSettings
from nutgraf.text.cluster import Cluster

MAX_VOCABULARY_SIZE = 500_000
_MAX_COUNTED_WORDS = 10_000_000  # past this many distinct words, gensim prunes the rarest as it reads


def format_corpus_lines(batch: Batch) -> pa.Array:
    """Return a string for each article of `batch`: one sentence per line, as space-separated lower-case words."""
    analysed = Cluster(batch.articles, batch.language)
    tokens, terms = analysed.tokens, analysed.terms
    surface_forms = pa.array(
        [surface_form.lower() for surface_form in tokens.get_surface_forms(np.arange(len(tokens.type_hashes)))],
        pa.string(),
    )
    words = surface_forms.take(tokens.type_ids[analysed.word_tokens[: len(terms.values)]])
    sentences = pc.binary_join(pa.ListArray.from_arrays(terms.offsets, words), " ")
    return pc.binary_join(pa.ListArray.from_arrays(analysed.article_offsets, sentences), "\n")


def train_word2vec(corpus_path: Path, settings: EmbedSettings) -> Any:
    """Return gensim's KeyedVectors trained with `settings` on `corpus_path`, a file of `format_corpus_lines` text.

    The file is streamed once per epoch. Raises InputError if fewer than two words occur `settings.min_count` times.
    """
    from gensim.models import Word2Vec

    model = Word2Vec(
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        workers=settings.threads or get_core_count(),
        max_vocab_size=_MAX_COUNTED_WORDS,
        max_final_vocab=MAX_VOCABULARY_SIZE,
    )
    model.build_vocab(corpus_file=str(corpus_path))
    if len(model.wv) < 2:
        raise InputError(f"fewer than two words occur {settings.min_count} times; add articles or lower `min_count`")
    model.train(corpus_file=str(corpus_path), total_words=model.corpus_total_words, epochs=settings.epochs)
    model.wv.vectors = remove_common_components(model.wv.vectors, model.wv.expandos["count"])
    return model.wv


def remove_common_components(vectors: FloatArray, counts: FloatArray) -> FloatArray:
    """Return `vectors` minus their mean and their first principal component, weighted by the word `counts`.

    Both are common to all sentences, the more so in a small archive, and would make every pair of sentences a
    paraphrase. After "All-but-the-Top: Simple and Effective Postprocessing for Word Representations".
    """
    probabilities = (counts / counts.sum()).astype(np.float32)
    centred = vectors - probabilities @ vectors
    principal_component = np.linalg.eigh((centred.T * probabilities) @ centred)[1][:, -1]
    return centred - np.outer(centred @ principal_component, principal_component)
