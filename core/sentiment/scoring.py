"""Finds a lexicon's words, phrases, emoticons and emoji in texts."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import text_array, text_blocks
from ..posts import Bools, Ints
from ..progress import SILENT, Progress
from ..text.tokens import normalise, tokenise
from ..texts import items_in

_WORDS = r"^(?:\pL[\pL\pM\pN]|\p{Han})[\pL\pM\pN' -]*$|^\pL['’ ][\pL\pM'’ -]+$"
_NEGATION_REACH, _NEGATED = 3, -0.74
"""VADER's: a negation up to three words back turns a polarity round and weakens it."""
_BLOCK_BYTES = 8_000_000
_MIX = np.uint64(0x9E3779B97F4A7C15)


def find_polarities(
    texts: pd.Series, lexicon: pd.DataFrame, negations: str, progress: Progress = SILENT
) -> pd.DataFrame:
    """A row for each match: the text's `row`, the `word`, its `polarity` there, and `negated`."""
    spelled = normalise(pa.array(lexicon["word"].tolist(), pa.string()))
    lexicon = lexicon.assign(word=spelled.to_pylist())
    is_words = pc.match_substring_regex(spelled, _WORDS).to_numpy(zero_copy_only=False)
    negating = set(items_in(negations.lower().replace("’", "'")))
    negating |= {word.replace("'", "") for word in negating}
    found = []
    for rows, stretch in progress.parts(text_blocks(text_array(texts), _BLOCK_BYTES)):
        for matches in (
            _words(texts.iloc[rows], lexicon[is_words], negating, stretch),
            _symbols(texts.iloc[rows], lexicon[~is_words]),
        ):
            found.append(matches.assign(row=matches["row"] + rows.start))
    return pd.concat(found, ignore_index=True)


def _words(
    texts: pd.Series, lexicon: pd.DataFrame, negating: set[str], progress: Progress
) -> pd.DataFrame:
    """Entries are cut into words just as the texts are. A phrase overrides the words in it."""
    tokens = tokenise(pd.concat([texts, lexicon["word"].astype(texts.dtype)]), progress)
    lengths = np.diff(tokens.starts)
    row = np.repeat(np.arange(len(lengths)), lengths)
    entry_starts, entry_lengths = tokens.starts[len(texts) : -1], lengths[len(texts) :]
    free, entry = row < len(texts), np.full(len(row), -1)
    for length in range(entry_lengths.max(initial=0), 0, -1):
        entries = np.flatnonzero(entry_lengths == length)
        at = np.flatnonzero(free & np.isin(tokens.codes, tokens.codes[entry_starts[entries]]))
        at = at[at + length <= tokens.starts[row[at] + 1]]
        at = at[free[at + length - 1]]
        keys, first = np.unique(_keys(tokens.codes, entry_starts[entries], length), True)
        match = pd.Index(keys).get_indexer(_keys(tokens.codes, at, length))
        at = at[match >= 0]
        entry[at] = entries[first[match[match >= 0]]]
        free[at[:, None] + np.arange(length)] = False

    negates = np.array([word in negating for word in tokens.words], bool)[tokens.codes]
    at = np.flatnonzero(entry >= 0)
    at = at[~negates[at] | (entry_lengths[entry[at]] > 1)]
    # A negation that opens a phrase, as in "can't stand", is spent on it.
    negates[at] = False
    negated = _follows(negates, at, tokens.starts[row[at]])
    matches = lexicon.iloc[entry[at]]
    polarity = matches["polarity"] * np.where(negated, _NEGATED, 1)
    return matches.assign(row=row[at], polarity=polarity, negated=negated)


def _keys(codes: Ints, starts: Ints, length: int) -> Ints:
    """A 64-bit hash of each run of words."""
    keys = np.zeros(len(starts), "uint64")
    for step in range(length):
        keys = keys * _MIX + codes[starts + step].astype("uint64")
    return keys


def _follows(marked: Bools, at: Ints, text_start: Ints) -> Bools:
    before = np.r_[0, marked.cumsum()]
    return before[at] > before[np.maximum(at - _NEGATION_REACH, text_start)]


def _symbols(texts: pd.Series, lexicon: pd.DataFrame) -> pd.DataFrame:
    """An emoticon must stand between spaces; an emoji need not."""
    column = text_array(texts)
    pieces = pc.ascii_split_whitespace(pc.replace_substring_regex(column, r"(\p{So})", r" \1 "))
    distinct = pieces.flatten().dictionary_encode()
    known = pa.array(lexicon["word"].str.rstrip("\ufe0f").tolist(), pa.large_string())
    entry = pc.index_in(normalise(distinct.dictionary), known).fill_null(-1).to_numpy()
    entry = entry[distinct.indices.to_numpy()]
    row = pc.list_parent_indices(pieces).to_numpy()
    return lexicon.iloc[entry[entry >= 0]].assign(row=row[entry >= 0], negated=False)
