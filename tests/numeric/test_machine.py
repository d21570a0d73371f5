import pytest

from nutgraf.numeric import machine

HOST_BYTES = 2**36


@pytest.mark.parametrize(
    ("texts_by_path", "expected"),
    [
        ({}, (64, HOST_BYTES)),
        ({"cpu.max": "max 100000\n", "memory.max": "max\n"}, (64, HOST_BYTES)),
        ({"cpu.max": "250000 100000\n", "memory.max": "4096\n"}, (3, 4096)),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, (64, HOST_BYTES)),
        ({"cpu/cpu.cfs_quota_us": "5", "cpu/cpu.cfs_period_us": "10", "memory/memory.limit_in_bytes": "99"}, (1, 99)),
        ({"pod/cpu.max": "40 10", "pod/job/cpu.max": "max 10", "pod/job/memory.max": "77"}, (4, 77)),
        ({"pod/memory.max": "50", "pod/job/memory.max": "77", "other/cpu.max": "10 10"}, (64, 50)),
        ({"cpu/yarn/cpu.cfs_quota_us": "20", "cpu/yarn/cpu.cfs_period_us": "10"}, (2, HOST_BYTES)),
    ],
)
def test_container_limits_override_host_resources(tmp_path, monkeypatch, texts_by_path, expected):
    monkeypatch.setattr(machine, "_CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(machine, "_CGROUP_MEMBERSHIPS", tmp_path / "memberships")
    (tmp_path / "memberships").write_text("2:cpu,cpuacct:/yarn/task\n0::/pod/job\n")
    monkeypatch.setattr(machine.os, "process_cpu_count", lambda: 64)
    monkeypatch.setattr(machine.os, "sysconf", lambda name: 2**18)
    for path, text in texts_by_path.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    assert (machine.get_core_count(), machine.get_memory_bytes()) == expected
