"""Derive the packaged word vectors from an unpacked wordllama 0.4 wheel, or a site-packages directory that has it."""

import argparse
import gzip
import json
import shutil
from pathlib import Path

import numpy as np

from nutgraf.embeddings import encoders


def read_embedding_table(path: Path) -> np.ndarray:
    """Return the float16 tensor `embedding.weight` of the safetensors file `path`, with one row per token id.

    The format is an 8-byte header length, a JSON header and the tensor data. Raises SystemExit for another dtype.
    """
    data = path.read_bytes()
    header_end = 8 + int.from_bytes(data[:8], "little")
    tensor = json.loads(data[8:header_end])["embedding.weight"]
    if tensor["dtype"] != "F16":
        raise SystemExit(f"{path}: embedding.weight has dtype {tensor['dtype']}, expected F16")
    start, end = tensor["data_offsets"]
    return np.frombuffer(data[header_end + start : header_end + end], "<f2").reshape(tensor["shape"])


def main() -> None:
    """Write the packaged embedding table, tokenizer and license from the distribution named on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("distribution", type=Path, help="the directory that contains wordllama/ and its .dist-info")
    distribution = parser.parse_args().distribution
    license_path = next(distribution.glob("wordllama-*.dist-info/licenses/LICENSE"), None)
    if license_path is None:
        parser.error(f"{distribution} contains no wordllama-*.dist-info/licenses/LICENSE")
    table = read_embedding_table(distribution / "wordllama/weights/l2_supercat_256.safetensors")
    tokenizer = (distribution / "wordllama/tokenizers/l2_supercat_tokenizer_config.json").read_bytes()
    np.save(encoders.PACKAGED_TABLE_PATH, table[:, : encoders.PACKAGED_DIMENSIONS])
    encoders.PACKAGED_TOKENIZER_PATH.write_bytes(gzip.compress(tokenizer, mtime=0))
    shutil.copyfile(license_path, encoders.PACKAGED_TABLE_PATH.with_name("LICENSE"))


if __name__ == "__main__":
    main()
