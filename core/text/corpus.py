"""Posts as counts of words, over a vocabulary that is safe to publish."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..groups import block_edges
from ..posts import TEXT, Ints, person_codes, text_of
from ..progress import SILENT, Progress, heed_cancel
from .languages import detect_languages, language_of_words, named_languages, stemmer, stop_words
from .settings import TopicSettings
from .tokens import Tokens, normalise, tokenise

_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_NOISE = re.compile(r"[a-z]|[ab]?(?:[hj]+[aei]+){2,}[hj]*|x+d+")
"""Single letters and laughter."""
_SHORT_WORD = 3
_BLOCK_POSTS = 200_000


@dataclass(frozen=True)
class Vocabulary:
    forms: list[list[str]]
    """For each column, the words that share a stem, most widely used first.

    With these, posts are read without a stemmer or stop words, whose next version might differ.
    """
    languages: list[str]


@dataclass(frozen=True)
class Corpus:
    counts: sparse.csr_matrix
    """(posts, words)"""
    vocabulary: Vocabulary

    @cached_property
    def words(self) -> list[str]:
        """The real word to show for each column."""
        return [forms[0] for forms in self.vocabulary.forms]


def build_corpus(
    posts: pd.DataFrame, settings: TopicSettings = TopicSettings(), progress: Progress = SILENT
) -> Corpus:
    """The posts over the words that at least `min_users` people use, most widely used first."""
    named = named_languages(settings.languages)
    tokens = tokenise(text_of(posts), progress.part(0, 0.7))
    languages = named or detect_languages(tokens)
    progress.at(0.75)
    language = language_of_words(tokens, languages)
    unusable = _unusable_words(languages)
    ignored = {
        _stem(word, code)
        for word in tokenise(pd.Series([settings.ignored_words], dtype=TEXT)).words
        for code in unusable
    }
    users = _people_using(tokens, person_codes(posts), progress.part(0.8, 0.85))
    forms: dict[tuple[str, str], list[str]] = {}
    for code in progress.part(0.85, 1).each(
        _common_words(tokens, users, posts, settings.min_users)
    ):
        word = tokens.words[code]
        short = _DRAWN_OUT.sub(r"\1", word)
        if _NOISE.fullmatch(short) or not unusable[language[code]].isdisjoint((word, short)):
            continue
        if (stem := _stem(word, language[code])) not in ignored:
            forms.setdefault(stem, []).append(word)
        if len(forms) == settings.max_words:
            break
    return _count(tokens, Vocabulary(list(forms.values()), languages))


def read_corpus(posts: pd.DataFrame, vocabulary: Vocabulary, progress: Progress = SILENT) -> Corpus:
    """The posts over a vocabulary made earlier."""
    return _count(tokenise(text_of(posts), progress), vocabulary)


def _people_using(tokens: Tokens, person: Ints, progress: Progress) -> Ints:
    """How many people use each word, counted a block of people at a time."""
    wrote = sparse.csr_matrix(
        (np.ones(len(person), "float32"), (person, np.arange(len(person)))),
        shape=(person.max(initial=0) + 1, len(person)),
    )
    users = np.zeros(len(tokens.words), "int64")
    for start, end in progress.each(block_edges(wrote.indptr[:-1], _BLOCK_POSTS)):
        users += (wrote[start:end] @ tokens.counts).getnnz(axis=0)
    return users


def _common_words(tokens: Tokens, users: Ints, posts: pd.DataFrame, min_users: int) -> list[int]:
    """Codes of the words that enough people use and that are nobody's name, commonest first."""
    names = pc.utf8_trim(normalise(pa.array(posts["user_id"].astype(TEXT).unique())), " @_")
    words = pa.array(tokens.words, names.type)
    is_name = pc.is_in(words, names).to_numpy(zero_copy_only=False)
    common = np.flatnonzero((users >= min_users) & ~is_name)
    table = pa.table({"users": users[common], "word": words.take(common)})
    order = pc.sort_indices(table, [("users", "descending"), ("word", "ascending")])
    return common[order.to_numpy()].tolist()


def _unusable_words(languages: list[str]) -> dict[str, set[str]]:
    """Each language's stop words, and the others' short ones: English keeps 'sale', not 'de'."""
    short = {word for word in stop_words(languages) if len(word) <= _SHORT_WORD}
    return {language: stop_words([language]) | short for language in languages} or {"": short}


def _stem(word: str, language: str) -> tuple[str, str]:
    return language, stemmer(language)(_DRAWN_OUT.sub(r"\1", word)) if language else word


def _count(tokens: Tokens, vocabulary: Vocabulary) -> Corpus:
    column_of = {word: column for column, forms in enumerate(vocabulary.forms) for word in forms}
    columns = np.array([column_of.get(word, -1) for word in tokens.words], "int32")[tokens.codes]
    heed_cancel()
    known = columns >= 0
    counts = sparse.csr_matrix(
        (np.ones(known.sum(), "int32"), columns[known], np.r_[0, known.cumsum()][tokens.starts]),
        shape=(len(tokens.starts) - 1, len(vocabulary.forms)),
    )
    counts.sum_duplicates()
    return Corpus(counts, vocabulary)
