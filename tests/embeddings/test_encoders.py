import gzip
import json

import numpy as np
import pytest

from analysed import make_cluster
from nutgraf import InputError
from nutgraf.embeddings import encoders, paraphrases, vector_files

WORDS = {"dam": [1, 0, 0], "levee": [1, 0, 0], "burst": [0, 1, 0], "Cats": [0, 0, 2]}
ROWS = "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in WORDS.items())
BINARY = b"4 3\n" + b"".join(f"{w} ".encode() + np.array(v, np.float32).tobytes() + b"\n" for w, v in WORDS.items())
FILES = {
    "word2vec.txt": f"4 3\n{ROWS}".encode(),
    "windows.vec": f"4 3\n{ROWS}".replace("\n", " \r\n").encode(),
    "glove.txt": ROWS.encode(),
    "blank_lines.txt": f"{ROWS}\n\n".encode(),
    "spaced_tokens.txt": f". . . 0 1 1\n{ROWS}route 66 1 1 0\n".encode(),
    "spaced_tokens.vec": f"5 3\nnew york 0 1 1\n{ROWS}".encode(),
    "word2vec.bin": BINARY,
    "word2vec.bin.gz": gzip.compress(BINARY),
}


@pytest.fixture(autouse=True)
def isolate_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(vector_files, "get_cache_directory", lambda: tmp_path)


def compute_cosines(cluster, path=None):
    return encoders.compute_similarities(cluster, np.arange(len(cluster)), encoders.select_encoder(cluster, path))


@pytest.mark.parametrize("name", FILES)
def test_similarities_match_expected_values_for_every_file_format(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name])
    cluster = make_cluster("Dam burst. Levee burst. Levee. Cats. Unknown words.")
    assert compute_cosines(cluster, str(tmp_path / name))[0] == pytest.approx([1, 1, 0.5**0.5, 0, 0], abs=1e-3)


def test_similarities_match_gensim_for_fasttext_model(tmp_path):
    from gensim.models import fasttext

    model = fasttext.FastText([["dam", "burst"]], vector_size=4, min_count=1, bucket=8, workers=1)
    fasttext.save_facebook_model(model, str(tmp_path / "model.bin"))
    similarities = compute_cosines(make_cluster("Dam. Burst."), str(tmp_path / "model.bin"))
    assert similarities[0, 1] == pytest.approx(model.wv.similarity("dam", "burst"), abs=2e-3)


def test_prepare_vector_file_is_idempotent_and_read_only(tmp_path):
    (tmp_path / "glove.txt").write_text(ROWS)
    prepared = vector_files.prepare_vector_file(tmp_path / "glove.txt")
    assert vector_files.prepare_vector_file(prepared) == prepared
    assert not vector_files.open_prepared(prepared).flags.writeable


@pytest.mark.parametrize("content", [b"", b"just some words\nand more\n", b"\x80\x04\x95pickle", b"9 3\ndam 1 0 0\n"])
def test_load_file_encoder_rejects_invalid_file(content, tmp_path):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(InputError, match="`vectors`"):
        encoders.load_file_encoder(str(tmp_path / "vectors"))


def test_packaged_encoder_separates_paraphrase_from_unrelated_sentence():
    similarities = compute_cosines(
        make_cluster("The blast killed nine people. Nine people died in the explosion. Shares rose again.")
    )
    assert similarities[0, 1] > 0.6 > 0.3 > similarities[0, 2]


def test_select_encoder_ignores_english_vectors_for_french(tmp_path):
    (tmp_path / "glove.txt").write_text(ROWS)
    cluster = make_cluster("Les barrages de la ville. Le barrage des villes. Un chat dort.", language="fr")
    for path in (None, str(tmp_path / "glove.txt")):
        assert compute_cosines(cluster, path)[0] == pytest.approx([1, 1, 0], abs=0.2)


def test_group_paraphrases_uses_complete_linkage():
    similarities = np.array([[1, 0.95, 0.2, 0.99], [0.95, 1, 0.2, 0.91], [0.2, 0.2, 1, 0.93], [0.99, 0.91, 0.93, 1]])
    assert paraphrases.group_paraphrases(similarities.astype(np.float32), np.arange(4), 0.9).tolist() == [0, 0, 1, 1]
    assert paraphrases.group_paraphrases(similarities.astype(np.float32), np.arange(4), 0.94).tolist() == [0, 0, 1, 2]


def test_packaged_table_has_one_float16_row_per_token():
    tokenizer = json.loads(gzip.decompress(encoders.PACKAGED_TOKENIZER_PATH.read_bytes()))
    table = np.load(encoders.PACKAGED_TABLE_PATH, mmap_mode="r")
    assert (table.shape, table.dtype) == ((len(tokenizer["model"]["vocab"]), encoders.PACKAGED_DIMENSIONS), np.float16)


@pytest.mark.parametrize("rows", ["dam 1 0 0\nlevee 1 0\n", "dam 0.125 0.250\nlevee 0.125 0.250 0.500\n"])
def test_prepare_vector_file_rejects_rows_of_unequal_length(rows, tmp_path):
    (tmp_path / "glove.txt").write_text(rows)
    with pytest.raises(InputError, match="row 2 does not have"):
        vector_files.prepare_vector_file(tmp_path / "glove.txt")


def test_prepare_vector_file_names_corrupt_gzip_file(tmp_path):
    gzip_header = gzip.compress(ROWS.encode())[:10]
    (tmp_path / "glove.txt.gz").write_bytes(gzip_header + b"\xff" * 40)
    with pytest.raises(InputError, match=r"glove\.txt\.gz.*decompressing"):
        vector_files.prepare_vector_file(tmp_path / "glove.txt.gz")
