"""Feed mutated copies of the test inputs to each parser. Anything but records or a one-line InputError is a failure.

    .venv/bin/python scripts/fuzz_parsers.py [--seconds 600] [--only TARGET ...] [--seed 0]

The input of each distinct failure is saved in the temporary directory. The exit code is 1 if there was one.
"""

import argparse
import gzip
import io
import random
import signal
import tempfile
import time
import traceback
import zipfile
from pathlib import Path

import pyarrow as pa

from nutgraf.errors import InputError
from nutgraf.formats.parsing import ParseContext
from nutgraf.formats.rows import apply_date_orders
from nutgraf.tasks.reading import FileReader

INPUTS = Path(__file__).parents[1] / "tests/fixtures/inputs"
TIMEOUT_SECONDS = 10  # of CPU time for one input
PATTERNS_BY_TARGET = {
    "csv": ["*.csv"],
    "json": ["*.json", "*.jsonl"],
    "feed": ["*.xml", "*.atom"],
    "nexis": ["nexis.txt"],
    "factiva": ["factiva.html"],
    "sgml": ["*.sgml"],
    "warc": ["*.warc.gz"],
    "xlsx": ["*.xlsx"],
    "zip": ["*.zip", "*.zst"],
}
TOKENS = [
    *(bytes([byte]) for byte in b'"\\,;\t\r\n{}[]:<>&/= \x00\xff'),
    *b'null|[]|{}|1e999|"articles":|"text":|\\ud800|\xef\xbb\xbf|<a>|<![CDATA[|01/02/03|31 Jan |99999999999'.split(
        b"|"
    ),
]


def mutate_bytes(data: bytes, generator: random.Random) -> bytes:
    """Return `data` with one to four spans deleted, repeated, or replaced by a token, random bytes or another span."""
    for _ in range(generator.randint(1, 4)):
        start, other_start = (generator.randrange(len(data) + 1) for _ in range(2))
        end = start + generator.choice((0, 1, 1, 8, 60, len(data)))
        replacement = generator.choice(
            (
                b"",
                generator.choice(TOKENS),
                generator.choice(TOKENS) * generator.choice((1, 2, 300, 20_000)),
                generator.randbytes(2),
                data[other_start : other_start + 80],
                data[start:end] * 2,
            )
        )
        data = data[:start] + replacement + data[end:]
    return data


def mutate_file(data: bytes, generator: random.Random) -> bytes:
    """Return the file `data` mutated. Mostly the content of a compressed file is, which its checksum would hide."""
    if generator.random() < 0.25:
        return mutate_bytes(data, generator)
    if not data.startswith(b"PK"):
        return mutate_bytes(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data, generator)
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(stream := io.BytesIO(), "w") as target:
        mutated_name = generator.choice(source.namelist())
        for name in source.namelist():
            target.writestr(
                name, mutate_bytes(source.read(name), generator) if name == mutated_name else source.read(name)
            )
    return stream.getvalue()


def check_file(name: str, data: bytes) -> None:
    """Read the file `name` with the content `data` as an executor would. Raises on a failure."""
    reader = FileReader(ParseContext("/in", root="/in"), keep_original_columns=True)
    try:
        rows = list(reader.read_stream(f"/in/{name}", io.BytesIO(data)))
        apply_date_orders(rows)
    except InputError as error:
        if "\n" in str(error) or name not in str(error):
            raise ValueError(f"the message must be one line that names the file: {error}") from None
    else:
        pa.array([value for row in rows for value in row.values()], pa.string())


def fuzz_target(target: str, seconds: float, seed: int) -> int:
    """Fuzz `target` for `seconds` of CPU time from `seed`, print the result, and return the distinct failure count."""
    paths = sorted(path for pattern in PATTERNS_BY_TARGET[target] for path in INPUTS.rglob(pattern))
    files, generator = [(path.name, path.read_bytes()) for path in paths], random.Random(seed)
    end_time, input_count, failures = time.process_time() + seconds, 0, set()
    while time.process_time() < end_time:
        name, data = generator.choice(files)
        data, input_count = mutate_file(data, generator), input_count + 1
        signal.setitimer(signal.ITIMER_PROF, TIMEOUT_SECONDS)
        try:
            check_file(name, data)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in a Rust library is not an Exception
            frame = traceback.extract_tb(error.__traceback__)[-2 if isinstance(error, _Timeout) else -1]
            if (failure := f"{type(error).__name__} at {frame.filename}:{frame.lineno}") not in failures:
                failures.add(failure)
                path = Path(tempfile.mkdtemp(prefix="nutgraf-fuzz-"), name)
                path.write_bytes(data)
                print(f"{path}: {failure}: {str(error)[:200]!r}")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{target}: {input_count:,} inputs, {len(failures)} distinct failures", flush=True)
    return len(failures)


class _Timeout(BaseException):
    """An input took more than TIMEOUT_SECONDS. No parser catches a BaseException."""


def _raise_timeout(*_: object) -> None:
    raise _Timeout


def main() -> int:
    """Fuzz the targets that the command line selects, and return the exit code."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time for each target")
    parser.add_argument("--only", nargs="+", choices=PATTERNS_BY_TARGET, default=list(PATTERNS_BY_TARGET))
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    signal.signal(signal.SIGPROF, _raise_timeout)
    return int(sum(fuzz_target(target, args.seconds, args.seed) for target in args.only) > 0)


if __name__ == "__main__":
    raise SystemExit(main())
