"""numba decorators with a compilation cache that is independent of the package's location."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from numbers import Number
from pathlib import Path
from typing import Any, Self

import numba
from numba.core import caching
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys

from nutgraf.cache_directory import find_precompiled_file, get_cache_directory

KERNEL_DIRECTORY_NAME = "kernels"
# The x86-64-v3 level of the x86-64 psABI, which Intel's processors have had since 2013 and AMD's since 2015.
_X86_64_V3_FEATURES = frozenset(
    "+avx +avx2 +bmi +bmi2 +cx16 +f16c +fma +lzcnt +movbe +popcnt +sahf +sse3 +sse4.1 +sse4.2 +ssse3 +xsave".split()  # noqa: SIM905
)

_compiler: Any = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)


@cache
def choose_portable_cpu(features: str) -> tuple[str, str]:
    """Return LLVM's name and features of a baseline CPU whose code runs on any with `features`, as in "+avx,-fma"."""
    if _X86_64_V3_FEATURES.issubset(features.split(",")):
        return "x86-64-v3", ",".join(sorted(_X86_64_V3_FEATURES))
    return "generic", ""


@cache
def _hash_source(loader: Any, source_path: str) -> bytes:
    """Return the SHA-256 digest of `source_path`, read through the import `loader`, which also reads zip members."""
    return sha256(loader.get_data(source_path)).digest()


class _ContentLocator(caching.InTreeCacheLocator):
    """Locates a kernel by a hash of its source. numba's own key is the path, which Spark changes on every run."""

    def __init__(self, function: Any, source_path: str) -> None:
        super().__init__(function, source_path)
        namespace = function.__globals__
        # numba compiles in a global's value and a named tuple's field order, and either may come from another file.
        constants: list[Any] = sorted((name, value) for name, value in namespace.items() if isinstance(value, Number))
        constants += sorted((name, value._fields) for name, value in namespace.items() if hasattr(value, "_fields"))
        source_hash = _hash_source(namespace["__loader__"], namespace["__file__"])
        imported_stamps = sorted(
            vars(value)["_cache"].stamp
            for value in namespace.values()
            if isinstance(value, Dispatcher) and value.py_func.__globals__ is not namespace
        )
        self._stamp = sha256(source_hash + repr((numba.__version__, constants, imported_stamps)).encode()).hexdigest()[
            :16
        ]

    @classmethod
    def from_function(cls, function: Any, source_path: str) -> Self:
        """Return the locator of `function`. Unlike numba's, it needs neither a plain file nor a writable cache."""
        return cls(function, source_path)

    def get_source_stamp(self) -> str:
        """Return the hash of numba's version and the module's source, numeric constants and imported kernels."""
        return self._stamp

    def get_cache_path(self) -> str:
        """Return the directory of the module's compiled kernels."""
        return str(get_cache_directory() / KERNEL_DIRECTORY_NAME / self._stamp)


class _CacheImplementation(caching.CompileResultCacheImpl):
    _locator_classes = [_ContentLocator]  # noqa: RUF012


class _HashedCacheFiles(caching.IndexDataCacheFile):
    """Stores each entry in a file named by the hash of its key, with no index.

    numba numbers its data files without a lock, so two processes can assign one file to different keys.
    """

    def save(self, key: Any, data: Any) -> None:
        """Write `data`, the compiled code for `key`, atomically."""
        self._save_data(self._get_file_name(key), (key, data))

    def load(self, key: Any) -> Any:
        """Return the cached or precompiled code for `key`, or None if there is no readable file with that key."""
        signature, (triple, _, features), code_hashes = key
        portable_key = signature, (triple, *choose_portable_cpu(features)), code_hashes
        relative_path = f"{KERNEL_DIRECTORY_NAME}/{self._source_stamp}/{self._get_file_name(portable_key)}"
        for path, expected_key in (
            (find_precompiled_file(relative_path), portable_key),
            (Path(self._cache_path, self._get_file_name(key)), key),
        ):
            with suppress(Exception):  # unpickling a corrupt file can raise any exception
                stored_key, data = pickle.loads(path.read_bytes()) if path else (None, None)
                if stored_key == expected_key:
                    return data
        return None

    def _get_file_name(self, key: Any) -> str:
        return f"{Path(self._index_name).stem}.{sha256(repr(key).encode()).hexdigest()[:16]}.nbc"


class _KernelCache(caching.FunctionCache):
    """A best-effort cache: a failed read is a miss, and a failed write is ignored."""

    _impl_class = _CacheImplementation

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self.stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _HashedCacheFiles(self.cache_path, self._impl.filename_base, self.stamp)

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """Return the cached compilation result for `signature`, or None if there is no readable one."""
        # numba would first spend a quarter of a second importing its compiler; loading needs only its runtime.
        rtsys.initialize(target_context)
        with suppress(Exception):  # LLVM rejects corrupt code with several exception types
            return self._load_overload(signature, target_context)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        """Store the compilation `result` for `signature`, if the cache is writable."""
        with suppress(OSError):
            self._save_overload(signature, result)


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Return `function` wrapped to be compiled by numba on its first call and cached on disk.

    It may call a kernel of another file only if its module imports that by name, so that the cache detects a change.
    """
    compiled = _compiler(function)
    compiled._cache = _KernelCache(function)
    return compiled


def no_alloc_kernel[F: Callable[..., Any]](function: F) -> F:
    """Return `function` compiled without reference counting, as a helper of kernels that allocates no array."""
    compiled = _compiler(function, _nrt=False)
    compiled._cache = _KernelCache(function)
    return compiled
