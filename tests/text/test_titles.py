import pytest

from nutgraf.text.titles import normalize_title


@pytest.mark.parametrize(
    ("title", "outlet", "url", "expected"),
    [
        ("Dam bursts - The Harbour Gazette", "Harbour Gazette", None, "Dam bursts"),
        ("Dam - live | Harbour Gazette", None, "https://www.harbourgazette.example/1", "Dam - live"),
        ("Dam bursts – Wire News", None, "https://uk.wire.example/1", "Dam bursts"),
        ("Dam bursts - Wire.example", None, "https://wire.example/1", "Dam bursts"),
        ("Dam bursts - police", "Harbour Gazette", "https://wire.example/1", "Dam bursts - police"),
        ("Dam bursts - Wire reporter hurt", "Wire", None, "Dam bursts - Wire reporter hurt"),
        ("R&D at the dam&#8217;s mill &copy", None, None, "R&D at the dam’s mill &copy"),
        ("<b>Dam</b> &amp;amp; mill<br>close - <i>Wire</i>", "Wire", None, "Dam & mill close"),
        ("&lt;em&gt;Dam&lt;/em&gt; bursts", None, None, "Dam bursts"),
        ("Velora <VLR.N> falls, as x<y", None, None, "Velora <VLR.N> falls, as x<y"),
        ("<b></b>", None, None, None),
        (" ", "Wire", None, None),
    ],
)
def test_normalize_title_removes_only_the_publisher_and_markup(title, outlet, url, expected):
    assert normalize_title(title, outlet, url) == expected
