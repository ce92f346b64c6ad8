"""Topics: speed and coherence beside gensim and tomotopy, and planted counts.

    python benchmarks/topics.py [peers] [planted]

`peers` needs WAYPOST_DATA and tomotopy, and takes several minutes. Times are CPU seconds.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.builders import make_posts
from support.planted_topics import coherence, npmi, planted_posts
from waypost.core.text.corpus import build_corpus
from waypost.core.text.settings import TopicSettings
from waypost.core.text.topics import find_topics

LEAST_SHARE = 0.005


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def tweets(name):
    rows = pd.read_csv(Path(os.environ["WAYPOST_DATA"]) / f"tweets_{name}.csv.gz")
    return make_posts(rows["user"].to_numpy(str), 0, text=rows["text"])


def gensim_topics(documents, words):
    from gensim.models import HdpModel

    model = HdpModel(documents, dict(enumerate(words)), random_state=0)
    shares = np.zeros(model.m_T)
    for start in range(0, len(documents), 2000):
        weights = model.inference(documents[start : start + 2000])
        shares += (weights / weights.sum(axis=1, keepdims=True)).sum(axis=0) / len(documents)
    return np.argsort(-model.get_topics()[shares > LEAST_SHARE], axis=1)[:, :10]


def tomotopy_topics(documents, words):
    import tomotopy

    model = tomotopy.HDPModel(seed=0)
    for document in documents:
        model.add_doc([str(column) for column, uses in document for _ in range(uses)])
    model.train(100, workers=2)
    sizes = model.get_count_by_topics()
    large = np.flatnonzero(sizes > LEAST_SHARE * sizes.sum())
    return [[int(word) for word, _ in model.get_topic_words(topic, 10)] for topic in large]


def peers():
    """Peers are handed Waypost's cleaned words, so cleaning is timed apart."""
    from gensim.matutils import Sparse2Corpus

    for name in ("nyc_2012", "shore_2012"):
        posts = tweets(name)
        build_corpus(posts[:1000])  # Loads the stemmers.
        corpus, cleaning = timed(build_corpus, posts)
        print(f"{name}: {len(posts):,} posts, cleaned in {cleaning:.2f} s")
        times = []
        for seed in range(10):
            with threadpool_limits(1, "blas"):  # As in every algorithm.
                fit, whole = timed(find_topics, posts, TopicSettings(seed=seed))
            times.append(whole - cleaning)
            print(
                f"  seed {seed}: {times[-1]:.2f} s, {len(fit.topics)} topics, {coherence(fit):.3f}"
            )
        ours = np.median(times)
        documents = [words for words in Sparse2Corpus(corpus.counts, False) if words]
        for peer in (tomotopy_topics, gensim_topics):
            start = time.perf_counter()
            tops, seconds = timed(peer, documents, corpus.words)
            # Two workers may finish sooner than their CPU time says: the peer gets the lesser.
            seconds = min(seconds, time.perf_counter() - start)
            print(
                f"  {peer.__name__}: {seconds:.1f} s ({seconds / ours:.0f} times ours), "
                f"{len(tops)} topics, {npmi(corpus.counts, tops):.3f}",
                flush=True,
            )


def planted():
    kinds = {
        "2-4 words": {"words": (2, 5), "posts": 4000},
        "3-6 words": {},
        "60-100 words, much mixed": {"words": (60, 101), "mixing": 0.4, "posts": 800},
        "20-40 words, mixed": {"words": (20, 41), "mixing": 0.1, "posts": 1500},
    }
    for kind, options in kinds.items():
        for count in (5, 12, 25):
            corpora = (planted_posts(count, seed, **options)[0] for seed in range(10))
            found = [len(find_topics(posts).topics) for posts in corpora]
            print(f"{kind}, {count} planted: found {min(found)} to {max(found)}", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("peers", "planted"):
        {"peers": peers, "planted": planted}[part]()
