"""The documents, topics and page here are invented. Only their markup and the form of their ids follow NIST's."""

from nutgraf.spark.readers import read_articles, read_queries, read_references, read_summaries

INDENTED = """<DOC>
<DOCNO> WIR19990307.0042 </DOCNO>
<HEADLINE> Mill &AMP; dam &QL; </HEADLINE>
<TEXT>
\tThe mill at Orley
reopened.
<ANNOTATION> (MORE) </ANNOTATION>
\tIt employs forty.
</TEXT>
</DOC>"""
TAGGED = '<DOC id="WIR_ENG_20050101.0001" type="story">\n<TEXT>\n<P>\nOne.\n</P>\n<P>\nTwo.\n</P>\n</TEXT>\n</DOC>'
TOPICS = """<topic>\n<num> D0601A </num>\n<title> Orley mill </title>\n<narr>\nWhy did it close?\n</narr>\n</topic>
<topic id = "D0901B"><title>Dams?</title><narrative>List them.</narrative><docsetA id = "D0901B-A"></docsetA></topic>"""
STORY = [
    "The harbour board voted on Tuesday to rebuild the north pier, which storms have closed since last winter.",
    "Work will start in May and should take two years, the board said, with ferries moved to the south quay meanwhile.",
    "Fishing crews welcomed the vote but asked who would pay for the longer trip to the market each morning.",
]
PAGE = f"""<!DOCTYPE html><html><head><title>Pier to be rebuilt</title>
<meta property="article:published_time" content="2024-03-05T10:00:00Z"></head>
<body><nav><a href="/">Home</a> <a href="/s">Subscribe</a></nav>
<article><h1>Pier to be rebuilt</h1><p>{"</p><p>".join(STORY)}</p></article>
<footer>Cookie settings</footer></body></html>"""


def test_read_documents_maps_subdirectories_to_clusters_and_rejects_invalid_files(write_file, read_rows, tmp_path):
    write_file("007/a.txt", "\ufeffCafé.\r\n")
    write_file("007/b.txt", "")
    write_file("007/c.txt", "Café.", "cp1252")
    write_file("007/photo.jpg", b"\xff\xd8")
    write_file("fire/a.TXT", "Fire.")
    write_file("loose.txt", "Loose.")
    cafe, empty, undecodable, fire, loose = read_rows(tmp_path, encoding="utf-8")
    assert [cafe[:3], fire[:3]] == [("007", "a", "Café.\r\n"), ("fire", "a", "Fire.")]
    assert (empty.reason, loose.reason[:13]) == ("no text", "no cluster_id")
    assert "c.txt is not valid utf-8" in undecodable.reason


def test_readers_select_their_files_in_nist_directory(spark, write_file, read_rows, tmp_path):
    write_file("docs/D0601A/WIR19990307.0042", INDENTED)
    write_file("docs/D0901B/D0901B-A/WIR_ENG_20050101.0001", TAGGED)
    write_file("models/D0601.M.250.A.C", "The mill reopened.\n")
    write_file("models/D0901-A.M.100.B.D", "Two dams.\n")
    write_file("duc_topics.sgml", TOPICS)
    assert [row[:5] for row in read_rows(tmp_path)] == [
        ("d0601a", "WIR19990307.0042", "The mill at Orley reopened.\n\nIt employs forty.", "Mill & dam", "1999-03-07"),
        ("d0901b-a", "WIR_ENG_20050101.0001", "One.\n\nTwo.", None, "2005-01-01"),
    ]
    references = read_references(spark, tmp_path / "models").collect()
    assert dict(references) == {"d0601a": "The mill reopened.\n", "d0901b-a": "Two dams.\n"}
    queries = read_queries(spark, tmp_path).collect()
    assert dict(queries) == {"d0601a": "Orley mill. Why did it close?", "d0901b-a": "Dams? List them."}


def test_read_summaries_uses_subdirectory_as_system(spark, write_file, tmp_path):
    write_file("first/d1.out", "One.")
    write_file("second/d1.txt", "")
    assert sorted(row[:3] for row in read_summaries(spark, tmp_path).collect()) == [
        ("d1", "first", "One."),
        ("d1", "second", ""),
    ]


def test_read_documents_extracts_article_from_html_page(spark, write_file, tmp_path):
    write_file("pier.html", PAGE)
    write_file("pier_files/advert.html", "<html><body>Buy now.</body></html>")
    articles = read_articles(spark, tmp_path)
    (row,) = articles.frame.collect()
    assert row[:5] == (None, "pier", "\n\n".join(STORY), "Pier to be rebuilt", "2024-03-05")
    assert not articles.has_cluster_ids and "advert.html" in articles.notes[0]
