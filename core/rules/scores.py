"""Scores comments by TF-IDF (the paper's Eq. 4)."""

from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ..arrow import join_runs
from ..errors import WaypostError
from ..groups import ranks_within
from ..posts import TEXT, require_posts
from ..progress import SILENT, Progress, heed_cancel, slices
from ..text.languages import detect_languages, named_languages, stop_words
from ..text.tokens import Tokens, tokenise
from .fields import comments_of
from .settings import ScoreSettings

_BLOCK = 50_000


def score_comments(
    posts: pd.DataFrame,
    text_field: str = "",
    reference: pd.Series | None = None,
    settings: ScoreSettings = ScoreSettings(),
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """The posts with `tfidf_max`, `tfidf_sum` and `top_words`.

    With a `reference` of documents, a word scores what it does in the document where it weighs
    most. Without one, each comment is a document.
    """
    require_posts(posts)
    comments = comments_of(posts, text_field)
    if comments is None:
        raise WaypostError(
            "The layer has no field named 'text', 'comment' or 'review'. Choose the field that "
            "holds the comments as TEXT_FIELD."
        )
    named = named_languages(settings.languages)
    tokens = tokenise(comments, progress.part(0, 0.5))
    if reference is None:
        scores = _tf_idf(tokens)
    else:
        scores = _against(tokens, tokenise(reference, progress.part(0.5, 0.7)))
    progress.at(0.75)
    if settings.skip_stop_words and tokens.words:
        skipped = stop_words(named or detect_languages(tokens))
        scores.data[np.array([word in skipped for word in tokens.words])[scores.indices]] = 0
    scores.eliminate_zeros()
    if not scores.nnz:
        progress.warn(
            "Every score is 0: the comments have no word that is in some documents and not in all."
        )
    best = partial(_best_words, words=pa.array(tokens.words, pa.string()), top=settings.top_words)
    blocks = [scores[rows] for rows in slices(len(posts), _BLOCK)]
    return posts.assign(**pd.concat(progress.part(0.8, 1).map(best, blocks)).set_axis(posts.index))


def _counts(tokens: Tokens) -> sparse.csr_matrix:
    counts = tokens.counts.astype("float64")
    counts.sum_duplicates()
    return counts


def _tf_idf(documents: Tokens) -> sparse.csr_matrix:
    """(documents, words). A document with no words is not one."""
    scores, lengths = _counts(documents), np.diff(documents.starts)
    heed_cancel()
    having = np.bincount(scores.indices)[scores.indices]
    scores.data *= np.log(np.count_nonzero(lengths) / having)
    scores.data /= np.repeat(lengths, np.diff(scores.indptr))
    return scores


def _against(comments: Tokens, reference: Tokens) -> sparse.csr_matrix:
    in_documents = _tf_idf(reference)
    # The extra last place is for words that the reference lacks.
    highest = np.zeros(len(reference.words) + 1)
    np.maximum.at(highest, in_documents.indices, in_documents.data)
    place = pd.Index(reference.words, dtype=object).get_indexer(comments.words)
    scores = _counts(comments)
    scores.data = highest[place][scores.indices]
    return scores


def _best_words(scores: sparse.csr_matrix, words: pa.Array, top: int) -> pd.DataFrame:
    rows, sizes = scores.shape[0], np.diff(scores.indptr)
    row = np.repeat(np.arange(rows), sizes)
    order = np.lexsort((-scores.data, row))
    rank = ranks_within(row)
    best, kept = order[rank == 0], order[rank < top]
    pieces = words.take(scores.indices[kept])
    listed = join_runs(pieces, np.minimum(sizes, top), ", ").fill_null("")
    return pd.DataFrame(
        {
            "tfidf_max": np.bincount(row[best], scores.data[best], rows).astype("float64"),
            "tfidf_sum": np.bincount(row[kept], scores.data[kept], rows).astype("float64"),
            "top_words": pd.array(listed, dtype=TEXT),
        }
    )
