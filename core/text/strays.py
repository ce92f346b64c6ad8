"""Topics that are no subject: words that fit nowhere else, and do not go together either.

Every word must belong to some topic, so a fit sweeps the leftovers of real text into a few.
"""

import numpy as np
from scipy import sparse

from ..posts import Bools, Floats

_WORDS = 10
_MOST_APART = 0.39
"""The share of pairs of a topic's commonest words that may meet no more than by chance."""
_MOST_OWN_APART = 0.12
"""The same, beyond bad luck, where a word counts by how much of it is the topic's own."""


def stray_topics(counts: sparse.csr_matrix, uses: Floats, pairs: Floats) -> Bools:
    """`uses` is (words, topics). `pairs` is how often each topic has two words in one post."""
    present = counts.tocsc()
    stray = np.zeros(uses.shape[1], bool)
    first, second = np.triu_indices(min(_WORDS, len(uses)), 1)
    for topic in np.flatnonzero(pairs > 0) if len(first) else ():
        words = np.argsort(-uses[:, topic], kind="stable")[:_WORDS]
        met = (present[:, words].T @ present[:, words]).toarray()
        posts, in_topic = met.diagonal(), uses[words, topic]
        by_chance = posts[first] * posts[second] / counts.shape[0]
        by_topic = in_topic[first] * in_topic[second] * pairs[topic] / uses[:, topic].sum() ** 2
        apart = met[first, second] <= by_chance
        own = in_topic / np.maximum(posts, 1)
        weights = own[first] * own[second] + 1e-12
        stray[topic] = (apart & (by_topic + by_chance >= 1)).mean() > _MOST_APART and (
            np.average(apart - np.exp(-by_topic), weights=weights) > _MOST_OWN_APART
        )
    return stray
