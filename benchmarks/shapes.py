"""Posts in the awkward shapes that turn a careless method quadratic."""

import numpy as np
import pandas as pd

from waypost.core.sample.generator import make_sample


def one_account():
    posts = make_sample(220_000).posts.assign(platform="twitter")
    return posts.assign(user_id=posts["user_id"].where(posts.index % 11 == 0, "busy"))


def single_posts():
    return make_sample(500_000).posts.assign(user_id=np.arange(500_000).astype(str))


def one_spot():
    return make_sample(280_000).posts.assign(lon=-3.7, lat=40.4)


def million_words():
    """Each word is in three posts, so that the privacy floor keeps it, and one in ten is a tag."""
    posts, rng = make_sample(280_000).posts, np.random.default_rng(0)
    syllables = np.array([first + second for first in "bdfgklmprt" for second in "aeiouáéíóú"])
    words = pd.Series(
        ["".join(word) for word in syllables[np.indices((100,) * 3).reshape(3, -1).T]]
    )
    words[::10] = "#" + words[::10]
    uses = rng.permutation(np.repeat(words.to_numpy(object), 3))
    added = [" ".join(share) for share in np.array_split(uses, len(posts))]
    return posts.assign(text=posts["text"].fillna("") + " " + added)


def long_posts():
    """500 posts of 100,000 characters, among 10,000."""
    posts, rng = make_sample(10_000).posts, np.random.default_rng(0)
    texts = posts["text"].dropna().to_numpy(object)
    rows = rng.choice(len(posts), 500, replace=False)
    posts.loc[rows, "text"] = [" ".join(rng.choice(texts, 10_000))[:100_000] for _ in rows]
    return posts


SHAPES = {
    "One account with 200,000 posts": one_account,
    "500,000 accounts of one post": single_posts,
    "280,000 posts on one spot": one_spot,
    "A million words": million_words,
    "Posts of 100,000 characters": long_posts,
}
