"""The analysed cluster: flat arrays over its tokens, words and sentences, and derived data that methods share."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from nutgraf.numeric.arrays import BoolArray, FloatArray, HashArray, IntArray, RaggedArray, factorize_keys, hash_rows
from nutgraf.schema.records import Article
from nutgraf.text import boilerplate, corpus_statistics, lexicon, sentences, stemming, surface_features, terms
from nutgraf.text.cleaning import blank_colour_codes
from nutgraf.text.corpus_statistics import CorpusStatistics
from nutgraf.text.datelines import blank_dateline
from nutgraf.text.interstitial_pages import is_interstitial_page
from nutgraf.text.languages import Language, identify_language, load_language
from nutgraf.text.markup.stripping import strip_markup
from nutgraf.text.queries import remove_question_phrases
from nutgraf.text.tokens import tokenize_texts


class Cluster:
    """The articles of one story, in reading order, tokenized and split into sentences.

    A *token* is a word or a punctuation mark, a *token type* is a distinct surface form and a *term* is a stem. All are
    numbered within the cluster by first appearance, so ids do not depend on process state. Titles are tokenized after
    the articles: they share the term ids but contain no sentences. A `sentence` or `token` parameter is a cluster-wide
    index.
    """

    def __init__(
        self,
        articles: Sequence[Article],
        language: Language,
        statistics: CorpusStatistics | None = None,
        previous: Cluster | None = None,
    ) -> None:
        """Analyse `articles` with the rules of `language`; `statistics` supplies corpus IDF and boilerplate hashes.

        `previous` holds the articles that the reader of an update summary already knows.
        """
        self.previous = previous
        self.articles = articles = list(map(_prepare_article, articles))
        self.language = language
        self.statistics = statistics
        self._cache: dict[tuple[Any, ...], Any] = {}

        self._plain_texts = [strip_markup(article.text) for article in articles]
        titles = [article.title or "" for article in articles]
        texts = [_clean_article_text(plain.text, title) for plain, title in zip(self._plain_texts, titles, strict=True)]
        self.tokens = tokens = tokenize_texts(texts + titles, language)
        self.lexicon_entries = entries = lexicon.look_up_token_types(tokens, language)
        self.flags = entries.flags.take(tokens.type_ids)
        self.sentences = sentences.split_sentences(tokens, self.flags, len(articles), language)
        self.surface = surface_features.compute_surface_features(
            self.sentences, self.flags, tokens.separator_types, language.capitalises_nouns
        )
        offsets = self.sentences.offsets
        self.token_offsets: list[int] = offsets.tolist()  # a list is faster for scalar indexing

        # `is_stop_term` is by term: no content word has this stem.
        self.type_terms, self.term_types, self.term_keys, self.is_stop_term = terms.number_terms(entries)
        self.word_tokens, word_terms, word_offsets, title_offsets = terms.index_words(
            tokens.type_ids, self.flags, self.type_terms, offsets, tokens.part_offsets[len(articles) :]
        )
        self.terms = RaggedArray(word_terms[: word_offsets[-1]], word_offsets)  # by sentence
        self.titles = RaggedArray(word_terms, title_offsets)  # by article
        # `article_offsets` is in sentences, and the other two are by sentence.
        self.article_offsets, self.article, self.position = terms.index_articles(
            offsets, tokens.part_offsets[: len(articles) + 1]
        )
        self.lengths: IntArray = self.surface.lengths
        if language.needs_segmentation:
            self.lengths = np.array([len(language.split_words(self.get_text(s))) for s in range(len(self))], np.int64)

    def __len__(self) -> int:
        """Return the number of sentences."""
        return len(self.sentences.offsets) - 1

    def get_cached[T](self, compute: Callable[..., T], *arguments: Any) -> T:
        """Return `compute(self, *arguments)`, memoized per cluster. `arguments` must be hashable."""
        key = (compute, *arguments)
        if key not in self._cache:
            self._cache[key] = compute(self, *arguments)
        return self._cache[key]

    def _get_character_span(self, sentence: int) -> tuple[int, int]:
        """Return the start and end offsets of `sentence` in `tokens.text`."""
        offsets = self.token_offsets
        return self.tokens.starts.item(offsets[sentence]), self.tokens.ends.item(offsets[sentence + 1] - 1)

    def get_source(self, sentence: int) -> tuple[str, int, int]:
        """Return the `doc_id` of the article of `sentence`, and its start and end offsets in that article's text."""
        article = self.article.item(sentence)
        start, end = self._get_character_span(sentence)
        offset = self.tokens.part_starts.item(article)
        return self.articles[article].doc_id, *self._plain_texts[article].get_source_span(start - offset, end - offset)

    def get_token_source(self, token: int) -> int:
        """Return the start offset, in its article's text, of the token at index `token`."""
        article = int(self.tokens.part_offsets.searchsorted(token, "right")) - 1
        start = self.tokens.starts.item(token) - self.tokens.part_starts.item(article)
        return self._plain_texts[article].get_source_span(start, start + 1)[0]

    def get_text(self, sentence: int) -> str:
        """Return the text of the sentence at index `sentence`, without markup and with whitespace collapsed."""
        return self.language.collapse_whitespace(self._get_source_text(sentence))

    def _get_source_text(self, sentence: int) -> str:
        """Return the text of the sentence at index `sentence`, without markup but with its whitespace uncollapsed."""
        start, end = self._get_character_span(sentence)
        return self.tokens.text[start:end]

    def get_tags(self, sentence: int) -> str:
        """Return a string with one tag character per token of `sentence`; see `nutgraf.text.tags`."""
        return self._tags[self.token_offsets[sentence] : self.token_offsets[sentence + 1]]

    @cached_property
    def _tags(self) -> str:
        """Return a string with one tag character per token of the cluster."""
        return self.lexicon_entries.tags.take(self.tokens.type_ids).tobytes().decode()

    def get_surface_form(self, token: int) -> str:
        """Return the text of the token at index `token`."""
        return self.tokens.text[self.tokens.starts.item(token) : self.tokens.ends.item(token)]

    def get_stems(self) -> list[str]:
        """Return the stem strings, indexed by term id."""
        return stemming.stem_words(self.tokens.get_surface_forms(self.term_types), self.language)

    def look_up_terms(self, text: str) -> IntArray:
        """Return the term id of each word of `text`; -1 for a word that is not in the cluster."""
        tokens = tokenize_texts([text], self.language)
        entries = lexicon.look_up_token_types(tokens, self.language)
        keys = entries.stem_keys[tokens.type_ids[entries.flags[tokens.type_ids] & lexicon.WORD != 0]]
        term_ids = factorize_keys(np.concatenate((self.term_keys, keys)))[0][len(self.term_keys) :]
        return np.where(term_ids < len(self.term_keys), term_ids, -1)

    def find_cue_words(self, cue_words: str) -> IntArray:
        """Return, by sentence, a bit for each ";"-separated group of `cue_words` that has the stem of one of its words.

        Words in a group are separated by spaces, and the first of at most 8 groups has the lowest bit.
        """
        return terms.combine_cue_bits(*self.terms, self.term_keys, *_index_cue_words(cue_words, self.language))

    def look_up_query_terms(self, query: str) -> IntArray:
        """Return the ids of the terms of `query` that are in the cluster, without those of its question phrases."""
        term_ids = self.look_up_terms(remove_question_phrases(query, self.language))
        return term_ids[term_ids >= 0]

    @cached_property
    def term_article_counts(self) -> IntArray:
        """Return the number of articles that contain each term, indexed by term id."""
        return self.terms.count_rows_per_id(len(self.term_keys), self.article)

    @cached_property
    def idf(self) -> FloatArray:
        """Return the IDF by term id: from `statistics` if present, otherwise `sentence_idf`."""
        return self.statistics.compute_idf(self.term_keys) if self.statistics else self.sentence_idf

    @cached_property
    def sentence_idf(self) -> FloatArray:
        """Return the IDF over the cluster's sentences, by term id."""
        return np.log((len(self) + 1) / np.maximum(self.terms.count_rows_per_id(len(self.term_keys)), 1))

    @cached_property
    def bigrams(self) -> terms.Bigrams:
        """Return the bigrams of adjacent terms within each sentence, excluding pairs of two stop words."""
        ids, offsets, first, second = terms.number_bigrams(*self.terms, self.word_tokens, self.flags)
        return terms.Bigrams(RaggedArray(ids, offsets), first, second)

    @cached_property
    def sentence_hashes(self) -> HashArray:
        """Return a hash of each sentence's stem sequence, indexed by sentence and stable across processes."""
        return hash_rows(*self.terms, self.term_keys)

    @cached_property
    def first_duplicate_indices(self) -> IntArray:
        """Return, for each sentence, the index of the first sentence with the same stems (possibly its own)."""
        ids, first_indices = factorize_keys(self.sentence_hashes)
        return first_indices[ids]

    @cached_property
    def foreign_languages(self) -> dict[int, Language]:
        """Return, by article index, the language of each article that is not in `language`.

        Only an article with under half the highest stop word density in the cluster is identified; the others are
        assumed to be in `language`.
        """
        outlier_indices = terms.find_sparse_articles(*self.terms, self.article_offsets, self.is_stop_term)
        codes = {index: identify_language([self.articles[index]]) for index in outlier_indices.tolist()}
        return {index: load_language(code) for index, code in codes.items() if code != self.language.code}

    @cached_property
    def boilerplate(self) -> BoolArray:
        """Return a mask, indexed by sentence, of boilerplate according to the rules or to `statistics`."""
        is_boilerplate = boilerplate.find_boilerplate(self.surface, self.language, self._get_source_text, self.get_tags)
        for article, language in self.foreign_languages.items():
            for sentence in range(*self.article_offsets[article : article + 2].tolist()):
                is_boilerplate[sentence] |= boilerplate.has_boilerplate_pattern(self.get_text(sentence), language)
        if self.statistics:
            for sentence in self.statistics.is_boilerplate(self.sentence_hashes).nonzero()[0].tolist():
                is_boilerplate[sentence] |= not corpus_statistics.is_formulaic_statement(self.get_tags(sentence))
        return is_boilerplate

    @cached_property
    def body_position(self) -> IntArray:
        """Return, for each sentence, the number of non-boilerplate sentences before it in its article."""
        return terms.count_preceding(~self.boilerplate, self.position)


@cache
def _index_cue_words(cue_words: str, language: Language) -> tuple[HashArray, IntArray]:
    """Return the stem hashes in `language` of `cue_words` (see `Cluster.find_cue_words`), and each one's group bit."""
    groups = [stemming.stem_words(group.split(), language) for group in cue_words.split(";")]
    keys = [lexicon.hash_string(stem) for group in groups for stem in group]
    return np.array(keys, np.uint64), (1 << np.arange(len(groups))).repeat(list(map(len, groups)))


def _prepare_article(article: Article) -> Article:
    """Return `article`, with no text and title if it is an interstitial page."""
    return article._replace(text="", title=None) if is_interstitial_page(article.text) else article


def _clean_article_text(text: str, title: str) -> str:
    """Return `text` with colour codes and dateline blanked, and a paragraph break after a leading `title`.

    The break replaces a space, and only after a `title` of over 3 words that no lower-case letter follows. The length
    is unchanged.
    """
    text = blank_colour_codes(text)
    if title and text.startswith(title) and text[len(title) : len(title) + 1] == " ":
        body = text[len(title) + 1 :]
        if not body[:1].islower() and len(title.split()) > 3:
            return f"{title}\u2029{blank_dateline(body)}"
    return blank_dateline(text)
