"""An encoder by feature hashing, for languages without word vectors."""

from functools import cache
from hashlib import blake2b

import numpy as np

from nutgraf.embeddings.pooling import MeanPoolingEncoder
from nutgraf.numeric.arrays import FloatArray
from nutgraf.text import stemming
from nutgraf.text.languages import Language

_DIMENSION_COUNT = 256


@cache
def build_hashed_encoder(language: Language) -> MeanPoolingEncoder:
    """Return an encoder for `language` that maps each content stem to pseudo-random signs from its hash.

    The cosine of two sentences estimates the fraction of stems that they have in common.
    """

    def embed_words(words: list[str]) -> FloatArray:
        """Return a row of ±1 from the stem's hash for each of `words`, or of zeros for a stop word."""
        stems = stemming.stem_words(words, language)
        digests = b"".join(blake2b(stem.encode(), digest_size=_DIMENSION_COUNT // 8).digest() for stem in stems)
        signs = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(len(words), -1) * np.float32(2) - 1
        return signs * np.array([word.lower() not in language.stop_words for word in words])[:, None]

    return MeanPoolingEncoder(embed_words, _DIMENSION_COUNT, paraphrase_threshold=0.55)
