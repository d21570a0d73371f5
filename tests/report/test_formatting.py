import pytest

from nutgraf.report.formatting import format_date_range, get_web_host


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ("2025-03-01", None, "1 Mar 2025"),
        ("2025-03-01", "2025-03-14", "1–14 Mar 2025"),
        ("2025-03-01", "2025-04-01", "1 Mar – 1 Apr 2025"),
        ("2024-03-01", "2025-03-01", "1 Mar 2024 – 1 Mar 2025"),
    ],
)
def test_format_date_range_writes_common_parts_once(first, last, expected):
    assert format_date_range(first, last) == expected


def test_get_web_host_accepts_only_http_urls():
    assert (
        get_web_host("HTTPS://www.example.org/a?b=c@d")
        == get_web_host("http://example.com@example.org")
        == "example.org"
    )
    invalid_urls = [None, "javascript:alert(1)//https://", "file:///a", "data:text/html,a", "//example.org", "https://"]
    assert not any(map(get_web_host, invalid_urls))
