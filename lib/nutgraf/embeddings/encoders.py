"""Selection of a cluster's sentence encoder, and sentence similarities."""

from nutgraf.embeddings import hashed, static, vector_files
from nutgraf.embeddings.base import SentenceEncoder
from nutgraf.embeddings.pooling import MeanPoolingEncoder
from nutgraf.numeric.arrays import FloatArray, IntArray
from nutgraf.numeric.package_data import resolve_package_file
from nutgraf.text import lexicon
from nutgraf.text.cluster import Cluster

# scripts/rebuild_word_vectors.py writes these two files.
PACKAGED_TABLE_PATH = resolve_package_file("embeddings/word_vectors/wordllama-v1.npy")
PACKAGED_TOKENIZER_PATH = resolve_package_file("embeddings/word_vectors/tokenizer-v1.json.gz")
PACKAGED_DIMENSIONS = 128  # the model is trained so that a prefix of its 256 dimensions is a model too

_MIN_KNOWN_FRACTION = 0.6  # of a cluster's content words; a file that covers fewer is for another language


def select_encoder(cluster: Cluster, path: str | None) -> SentenceEncoder:
    """Return the encoder for `cluster`: the vectors at `path` if set, else the packaged English vectors.

    A non-English cluster gets the hashed encoder unless the vectors at `path` cover at least _MIN_KNOWN_FRACTION of its
    distinct content words. Raises InputError if `path` is not a valid vector file.
    """
    is_english = cluster.language.code == "en"
    if path:
        encoder = load_file_encoder(path)
        (content_types,) = (cluster.lexicon_entries.flags & (lexicon.WORD | lexicon.STOP) == lexicon.WORD).nonzero()
        if is_english or encoder.count_known_words(cluster, content_types) >= _MIN_KNOWN_FRACTION * len(content_types):
            return encoder
    if is_english:
        return static.load_subword_encoder(PACKAGED_TABLE_PATH, PACKAGED_TOKENIZER_PATH)
    return hashed.build_hashed_encoder(cluster.language)


def compute_similarities(cluster: Cluster, sentence_indices: IntArray, encoder: SentenceEncoder) -> FloatArray:
    """Return the cosine matrix of the sentences of `cluster` at `sentence_indices`, in that order, under `encoder`.

    A sentence with no known word has similarity 0.
    """
    vectors = encoder.encode_sentences(cluster, sentence_indices)
    return vectors @ vectors.T


def load_file_encoder(path: str) -> MeanPoolingEncoder:
    """Return the encoder over the word vectors at `path`. Raises InputError if they are missing or invalid."""
    return static.load_word_encoder(vector_files.prepare_vector_file(path))
