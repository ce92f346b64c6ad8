"""A hierarchical Dirichlet process, fitted by collapsed variational inference (CVB0)."""

import numpy as np
from scipy import sparse
from scipy.special import digamma

from ..posts import Bools, Floats
from ..progress import Progress
from .spectrum import rough_topics
from .strays import stray_topics

_WORD_PRIOR = 0.01
_SWEEPS, _SWEEPS_A_REVIEW = 24, 4
_SETTLED = 12
_STRONGEST = 0.1
"""The prior on a post's mixture weighs at most this many words. Left free, it blurs topics."""
_LEAST_SHARE = 0.002
_BLOCK_WORDS = 2048


def fit_hdp(
    counts: sparse.csr_matrix, max_topics: int, random: np.random.Generator, progress: Progress
) -> Floats:
    """(topics, words): how often each topic uses each word. `counts` holds only ones."""
    state = _Beliefs(counts, rough_topics(counts, max_topics, random, progress.part(0, 0.4)))
    for sweep in progress.part(0.4, 1).each(range(_SWEEPS)):
        if sweep and sweep % _SWEEPS_A_REVIEW == 0:
            state.review()
            if sweep >= _SETTLED:
                state.merge(stray_topics(counts, state.uses, state.pairs()))
        state.sweep()
    return state.uses.T


class _Beliefs:
    """For each use of a word, the chance that it belongs to each topic.

    Posts of one length lie together in blocks that fit the cache, so that a sum over a post is a
    sum along an axis.
    """

    uses: Floats
    """(words, topics): the beliefs added up."""

    def __init__(self, counts: sparse.csr_matrix, start: Floats) -> None:
        self._lengths = np.diff(counts.indptr)
        self._blocks = []
        for length in np.unique(self._lengths):
            firsts = counts.indptr[:-1][self._lengths == length]
            for part in np.array_split(firsts, -(-len(firsts) * length // _BLOCK_WORDS)):
                self._blocks.append(counts.indices[part + np.arange(length)[:, None]])
        words = np.concatenate([block.ravel() for block in self._blocks])
        self._by_word = sparse.csc_matrix(
            (np.ones(len(words), "float32"), words, np.arange(len(words) + 1)),
            shape=(counts.shape[1], len(words)),
        )
        self._prior = np.full(start.shape[1], 1 / start.shape[1], "float32")
        self._set((start + 0.02 * start.mean())[words])

    def sweep(self) -> None:
        """Update every belief from all the others: those in its post, and those of its word."""
        smoothed = self.uses + _WORD_PRIOR
        per_use = 1 / smoothed.sum(axis=0)
        for words, own in zip(self._blocks, self._block_chances, strict=True):
            new = (own.sum(axis=0) + self._prior) - own
            new *= smoothed[words] - own
            new *= per_use
            np.divide(new, np.einsum("wpk->wp", new)[..., None], out=own)
        self.uses = self._by_word @ self._chances

    def review(self) -> None:
        """Learn the topics' weights from the posts they occur in, and delete those that emptied."""
        absent = np.concatenate([(1 - own).prod(axis=0) for own in self._block_chances])
        posts = (1 - absent).sum(axis=0)
        strength = float(self._prior.sum())
        draws = (digamma(strength + self._lengths) - digamma(strength)).sum()
        self._prior = np.maximum(posts / max(draws, posts.sum() / _STRONGEST), 1e-4).astype(
            "float32"
        )
        sizes = self.uses.sum(axis=0)
        kept = sizes >= _LEAST_SHARE * sizes.sum()
        if not kept.all():
            self._prior = self._prior[kept]
            self._set(self._chances.compress(kept, axis=1) + 1e-9)

    def pairs(self) -> Floats:
        """For each topic, the ordered pairs of its words that share a post."""
        within = [own.sum(axis=0) ** 2 - (own**2).sum(axis=0) for own in self._block_chances]
        return np.concatenate(within).sum(axis=0)

    def merge(self, chosen: Bools) -> None:
        if chosen.sum() > 1:
            into = np.eye(len(chosen), dtype="float32")
            into = np.column_stack([into[:, ~chosen], chosen])
            self._prior = self._prior @ into
            self._set(self._chances @ into)

    def _set(self, weights: Floats) -> None:
        weights /= weights.sum(axis=1, keepdims=True)
        self._chances = weights
        parts = np.split(weights, np.cumsum([block.size for block in self._blocks])[:-1])
        self._block_chances = [
            part.reshape(*block.shape, -1) for part, block in zip(parts, self._blocks, strict=True)
        ]
        self.uses = self._by_word @ weights
