import pytest

from nutgraf.report.diff import diff_sentence


@pytest.mark.parametrize(
    ("original", "trimmed", "expected_removed"),
    [
        ("The bridge is shut.", "The bridge is shut.", []),
        ("Meanwhile, the bridge is shut.", "The bridge is shut.", ["Meanwhile, "]),
        (
            "The bridge (built in 1968) is shut, the mayor said.",
            "The bridge is shut.",
            ["(built in 1968) ", ", the mayor said"],
        ),
        ("据报道，大桥已经封闭。", "大桥已经封闭。", ["据报道，"]),
    ],
)
def test_diff_sentence_marks_removed_segments(original, trimmed, expected_removed):
    segments = diff_sentence(original, trimmed)
    assert [text for text, is_kept in segments if not is_kept] == expected_removed
    assert "".join(text for text, _ in segments) == original
