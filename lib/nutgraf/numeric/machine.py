"""The cores and memory that this process may use. In a container, these are less than the host's."""

import os
from contextlib import suppress
from math import ceil
from pathlib import Path

_CGROUP_ROOT = Path("/sys/fs/cgroup")
_CGROUP_MEMBERSHIPS = Path("/proc/self/cgroup")


def get_core_count() -> int:
    """Return the number of cores that the CPU affinity and every enclosing cgroup's CPU quota allow."""
    quotas = _read_limits("", "cpu.max") + _read_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    return min([os.process_cpu_count() or 1, *(ceil(quota / period) for quota, period in quotas)])


def get_memory_bytes() -> int:
    """Return the size of the physical memory, or the lowest memory limit of an enclosing cgroup if that is lower."""
    limits = _read_limits("", "memory.max") + _read_limits("memory", "memory.limit_in_bytes")
    return min([os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *(limit for (limit,) in limits)])


def _read_limits(controller: str, *names: str) -> list[list[int]]:
    """Return the numbers in the files `names`, for this process's cgroup and each ancestor that sets that limit.

    `controller` names a cgroup v1 hierarchy, or is "" for cgroup v2.
    """
    cgroup, limits = _find_cgroup(controller), []
    for directory in (cgroup, *cgroup.parents):
        with suppress(OSError, ValueError):  # "max" in v2 and -1 in v1 mean no limit
            texts = [(_CGROUP_ROOT / controller / directory / name).read_text() for name in names]
            if min(numbers := [int(field) for text in texts for field in text.split()]) > 0:
                limits.append(numbers)
    return limits


def _find_cgroup(controller: str) -> Path:
    """Return this process's cgroup relative to the hierarchy of `controller`, or "." if it is unknown."""
    with suppress(OSError):
        for line in _CGROUP_MEMBERSHIPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controller in controllers.split(","):
                return Path(path.lstrip("/"))
    return Path()
