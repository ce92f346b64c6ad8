"""Cuts text into lower-case words, without links, mentions or e-mail addresses.

Text is split at spaces first, and only the distinct pieces are cleaned.
"""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..arrow import text_array, text_blocks
from ..posts import Ints
from ..progress import SILENT, Progress, heed_cancel

_BLOCK_BYTES = 4_000_000
_LONGEST_WORD = 40

# Patterns are in RE2's syntax, which runs in linear time.
_ENTITY = r"&(?:amp;)?(#?\w{1,10});"
_PAIRED = r"\p{Han}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED = rf"{_PAIRED}\p{{Hiragana}}\p{{Katakana}}ー"
_NAME = rf"[^\PL{_UNSPACED}]|[\pM\pN_]"
_NOT_WORDS = "|".join(
    (
        r"(?:https?://|www\.)[^\s\p{Han}\p{Hiragana}\p{Katakana}]*",
        rf"(?:{_NAME}|[.+-])*(?:@(?:{_NAME})(?:{_NAME}|[.-])*)+",
        r"@[\pL\pM\pN_]+",
        r"(?:[a-z0-9-]+\.)+(?:[a-z]{2,}/[!-~]*|(?:com|org|net|edu|gov|info|io)\b(?:\.[a-z]{2}\b)?)",
    )
)
# Apostrophes stay inside a word, except in "l'hôtel" and "Joe's". Emoji leave marks behind.
_BREAKS = r"\b(?:[cdjlmnst]|qu|[dn]ell|all)'|'s\b|[^\pL\pM\pN_'\x{200c}]|[\x{fe0f}\x{20e3}]"
_SCRIPT_RUN = r"(\p{Han}+|\p{Hiragana}+|[\p{Katakana}ー]+|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+)"


@dataclass(frozen=True)
class Tokens:
    """Text i is `words[code]` for each of `codes[starts[i]:starts[i + 1]]`, in order."""

    words: list[str]
    codes: Ints
    starts: Ints

    @cached_property
    def counts(self) -> sparse.csr_matrix:
        """(texts, words). A repeated word is stored once for each use."""
        ones = np.ones(len(self.codes), "float32")
        shape = len(self.starts) - 1, len(self.words)
        return sparse.csr_matrix((ones, self.codes, self.starts), shape, copy=True)


def tokenise(texts: pd.Series, progress: Progress = SILENT) -> Tokens:
    """The words of each text. Stop words stay, and a hashtag is a word without its sign."""
    column = text_array(texts).fill_null("")
    vocabularies, codes, starts = [pa.array([], pa.large_string())], [], [np.zeros(1, "int64")]
    known = 0
    blocks = [column[rows] for rows in text_blocks(column, _BLOCK_BYTES)]
    for words, block_codes, block_starts in progress.part(0, 0.9).map(_tokenise_block, blocks):
        vocabularies.append(words)
        codes.append(block_codes + known)
        starts.append(block_starts[1:] + starts[-1][-1])
        known += len(words)
    progress.at(0.9)
    merged = pa.concat_arrays(vocabularies).dictionary_encode()
    progress.at(0.95)
    all_codes = np.concatenate([np.zeros(0, "int32"), *codes])
    listed = merged.dictionary.to_numpy(zero_copy_only=False).tolist()
    return Tokens(listed, merged.indices.to_numpy()[all_codes], np.concatenate(starts))


def normalise(texts: pa.Array) -> pa.Array:
    """One spelling for what differs only in case, width, font or kind of apostrophe."""
    texts = _rewrite(texts, _ENTITY, lambda text: re.sub(_ENTITY, _unescape, text))
    texts = _rewrite(texts, r"[^\x00-\x7f]", lambda text: unicodedata.normalize("NFKC", text))
    return pc.replace_substring(pc.utf8_lower(texts), "’", "'")


def _unescape(entity: re.Match[str]) -> str:
    return html.unescape(f"&{entity[1]};")


def _tokenise_block(texts: pa.Array) -> tuple[pa.Array, Ints, Ints]:
    pieces = pc.ascii_split_whitespace(texts)
    distinct = pieces.flatten().dictionary_encode()
    found = pc.ascii_split_whitespace(_spaced_words(distinct.dictionary))
    candidates = pc.utf8_trim(found.flatten(), "'_\u200c")
    is_word = pc.and_(
        pc.match_substring_regex(candidates, r"^(?:\pL.|\p{Han}|[a-z]$)"),
        pc.less_equal(pc.utf8_length(candidates), _LONGEST_WORD),
    )
    words = candidates.filter(is_word).dictionary_encode()
    kept_before = np.r_[0, is_word.to_numpy(zero_copy_only=False).cumsum()]
    words_of_piece = pa.LargeListArray.from_arrays(
        kept_before[found.offsets.to_numpy()], words.indices
    )
    in_order = words_of_piece.take(distinct.indices)
    starts = in_order.offsets.to_numpy()[pieces.offsets.to_numpy()]
    return words.dictionary, in_order.flatten().to_numpy(), starts


def _spaced_words(pieces: pa.Array) -> pa.Array:
    pieces = normalise(pieces)
    for pattern in (_NOT_WORDS, _BREAKS):
        heed_cancel()
        pieces = pc.replace_substring_regex(pieces, pattern, " ")
    pieces = pc.replace_substring_regex(pieces, _SCRIPT_RUN, " \t\\1 ")
    return _rewrite(pieces, f"[{_PAIRED}]", _paired)


def _paired(text: str) -> str:
    """Runs of a script without spaces, marked by a tab, as overlapping pairs of characters."""
    return " ".join(_pairs(run[1:]) if run.startswith("\t") else run for run in text.split(" "))


def _pairs(run: str) -> str:
    if "\u3040" <= run[0] <= "\u30ff":  # A run of kana is near enough a word already.
        return run
    letters: list[str] = []
    for character in run:
        if letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        else:
            letters.append(character)
    return " ".join(map(str.__add__, letters, letters[1:])) or run


def _rewrite(texts: pa.Array, pattern: str, change: Callable[[str], str]) -> pa.Array:
    """Apply a Python function to just the texts that need it."""
    needed = pc.match_substring_regex(texts, pattern)
    changed = pa.array(map(change, texts.filter(needed).to_pylist()), texts.type)
    return pc.replace_with_mask(texts, needed, changed)
