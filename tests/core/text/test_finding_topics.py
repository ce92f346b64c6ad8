import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from support.builders import make_posts
from support.planted_topics import WORDS, WORDS_A_TOPIC, coherence, npmi, planted_posts
from waypost.core.errors import Cancelled, WaypostError
from waypost.core.progress import Progress
from waypost.core.text.corpus import build_corpus
from waypost.core.text.model import TopicModel
from waypost.core.text.settings import Engine, TopicSettings
from waypost.core.text.strays import stray_topics
from waypost.core.text.topics import find_topics


@pytest.fixture(scope="module")
def posts():
    return planted_posts(5, posts=600)[0]


@pytest.fixture(scope="module")
def fit(posts):
    return find_topics(posts)


def with_more(posts, users, texts):
    more = make_posts(users, 0, text=texts)
    return pd.concat([posts, more.assign(post_id=more["post_id"] + 10**6)], ignore_index=True)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("count", [5, 12, 25])
def test_planted_topics_are_found_in_short_posts(count, seed):
    posts, truth = planted_posts(count, seed)
    fit = find_topics(posts, TopicSettings(seed=seed))
    assert len(fit.topics) == pytest.approx(count, rel=0.2)
    assert adjusted_rand_score(truth.argmax(axis=1), fit.posts["topic"].fillna(0)) > 0.9


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("count", [5, 12, 25])
def test_planted_mixtures_are_found_in_longer_posts(count, seed):
    posts, truth = planted_posts(count, seed, posts=1000, words=(20, 41), mixing=0.1)
    fit = find_topics(posts, TopicSettings(seed=seed))
    assert len(fit.topics) == pytest.approx(count, rel=0.2)
    agreement = np.corrcoef(truth.T, fit.reading.mixtures.T)[:count, count:]
    assert agreement.max(axis=1).min() > 0.85


def test_words_drawn_at_random_give_one_topic():
    assert len(find_topics(planted_posts(1)[0]).topics) == 1


def test_a_script_without_spaces_gives_topics():
    random = np.random.default_rng(0)
    themes = [["咖啡", "蛋糕", "早餐", "面包"], ["足球", "比赛", "球场", "冠军"]]
    texts = ["".join(random.permutation(themes[row % 2])[:3]) for row in range(200)]
    fit = find_topics(make_posts(np.arange(200) % 25, 0, text=texts))
    by_topic = (np.arange(200) % 2 == 0) == fit.posts["topic"].isin(fit.posts["topic"][::2])
    assert by_topic.all()


def test_the_table_describes_the_posts(fit):
    by_topic = fit.posts.groupby("topic")
    assert fit.topics["topic"].tolist() == [1, 2, 3, 4, 5]
    assert fit.topics["posts"].tolist() == sorted(by_topic.size(), reverse=True)
    assert fit.topics["users"].tolist() == by_topic["user_id"].nunique().tolist()
    assert fit.topics["share"].sum() == pytest.approx(1)
    assert fit.topics["label"].tolist() == fit.model.labels


def test_a_label_holds_only_its_own_topics_words(fit):
    planted = {word: number // WORDS_A_TOPIC for number, word in enumerate(WORDS)}
    sources = [{planted[word] for word in label.split(", ")} for label in fit.model.labels]
    assert sorted(sources, key=min) == [{0}, {1}, {2}, {3}, {4}]


def test_the_mixture_field_spells_out_the_mixture(fit):
    rows = zip(fit.posts["topic"], fit.posts["mixture"], fit.reading.mixtures, strict=True)
    for topic, text, mixture in (row for row in rows if row[2].any()):
        parts = [part.rstrip("%").split(": ") for part in text.split(", ")]
        assert int(parts[0][0]) == topic
        for number, percent in parts:
            assert int(percent) == pytest.approx(100 * mixture[int(number) - 1], abs=0.51)


def test_three_words_give_a_clear_topic_and_unknown_words_none(fit):
    reading = fit.model.read(make_posts(["a"] * 3, 0, text=[fit.model.labels[3], "unheard", None]))
    assert reading.mixtures[0, 3] > 0.95
    assert reading.mixtures.sum(axis=1) == pytest.approx([1, 0, 0])
    assert reading.mixtures.dtype == np.float32


@pytest.mark.parametrize("engine", Engine)
def test_the_saved_table_reads_posts_exactly_as_the_fit_did(posts, engine):
    fit = find_topics(posts[:150], TopicSettings(engine=engine, max_topics=15))
    model = TopicModel.from_frame(fit.topics[::-1])
    assert (model.run, model.labels, model.engine) == (fit.model.run, fit.model.labels, engine)
    reading = model.read(posts)
    assert np.array_equal(reading.mixtures[:150], fit.reading.mixtures)
    assert (reading.corpus.counts[:150] != fit.reading.corpus.counts).nnz == 0
    assert np.array_equal(model.read(posts[7:8]).mixtures, reading.mixtures[7:8])
    assert len(fit.topics) > 1
    assert fit.topics["users"].min() >= 3


def test_an_incomplete_or_mixed_table_is_refused(posts, fit):
    other = find_topics(posts[:400]).topics
    with pytest.raises(WaypostError, match="missing or repeated"):
        TopicModel.from_frame(fit.topics[1:])
    with pytest.raises(WaypostError, match="different runs"):
        TopicModel.from_frame(pd.concat([fit.topics[:2], other[2:]]))
    with pytest.raises(WaypostError, match="cut short"):
        TopicModel.from_frame(fit.topics.assign(model=fit.topics["model"].str[:254]))


def test_the_order_of_rows_does_not_matter(posts, fit):
    assert find_topics(posts[::-1].reset_index(drop=True)).model.run == fit.model.run


def test_a_prolific_account_gets_no_topic_of_its_own(posts):
    advert = WORDS[[0, 41, 82, 123, 164, 1]]
    texts = [" ".join(np.random.default_rng(row).permutation(advert)[:4]) for row in range(5000)]
    fit = find_topics(with_more(posts, ["shop"] * 5000, texts))
    assert len(fit.topics) == 5
    assert max(len(set(label.split(", ")) & set(advert)) for label in fit.model.labels) <= 2


def test_a_topic_of_two_people_is_withheld(posts):
    club = WORDS[-6:].tolist()
    passers_by = [f"{word} {text}" for word, text in zip(club, posts["text"], strict=False)]
    texts = [" ".join(club)] * 100 + passers_by
    crowd = with_more(posts, ["ann", "bob"] * 50 + list("uvwxyz"), texts)
    assert len(find_topics(crowd, TopicSettings(min_users=2)).topics) == 6
    assert len(find_topics(crowd).topics) == 5


@pytest.mark.parametrize("engine", Engine)
@pytest.mark.parametrize("texts", [["park"] * 3, ["park", "beer"] * 3, ["park beer"] * 3])
def test_very_little_text_gives_topics_above_the_floor(texts, engine):
    fit = find_topics(make_posts(range(len(texts)), 0, text=texts), TopicSettings(engine=engine))
    assert fit.posts["topic"].notna().all()
    assert fit.topics["users"].min() >= 3


@pytest.mark.parametrize(
    "change",
    [
        lambda posts: posts[:0],
        lambda posts: posts.drop(columns="text"),
        lambda posts: posts.assign(text=None),
        lambda posts: posts.assign(user_id="one"),
    ],
)
def test_without_usable_text_posts_pass_through(fit, change):
    posts = change(fit.posts)
    empty = find_topics(posts)
    assert empty.posts["post_id"].equals(posts["post_id"])
    assert empty.posts[["topic", "mixture"]].isna().all(axis=None)
    assert empty.topics.dtypes.equals(fit.topics.dtypes)
    assert (empty.model, empty.reading, TopicModel.from_frame(empty.topics)) == (None, None, None)


@pytest.mark.parametrize("engine", Engine)
def test_the_fit_can_be_cancelled(posts, engine):
    shown = [0.0]
    progress = Progress(show=shown.append, is_cancelled=lambda: shown[-1] > 0.4)
    with pytest.raises(Cancelled):
        find_topics(posts, TopicSettings(engine=engine), progress)
    assert shown == sorted(shown)
    assert shown[-1] < 0.6


def test_npmi_agrees_with_gensim(fit):
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    counts = fit.reading.corpus.counts
    texts = [[str(column) for column in row] for row in counts.tolil().rows if row]
    topics = [[str(column) for column in range(start, start + 10)] for start in (0, 10)]
    options = {"coherence": "c_npmi", "window_size": 100, "processes": 1}
    theirs = CoherenceModel(topics=topics, texts=texts, dictionary=Dictionary(texts), **options)
    assert npmi(counts, [range(10), range(10, 20)]) == pytest.approx(theirs.get_coherence())


def test_new_york_topics_are_coherent(data):
    rows = pd.read_csv(data / "tweets_nyc_2012.csv.gz")
    fit = find_topics(make_posts(rows["user"].to_numpy(str), 0, text=rows["text"]))
    assert coherence(fit) >= -0.05
    assert 5 < len(fit.topics) < TopicSettings.max_topics
    assert not set(rows["user"]) & set(fit.reading.corpus.words)


@pytest.mark.parametrize("seed", range(3))
def test_topics_of_unrelated_phrases_are_strays_and_planted_ones_are_not(seed):
    rng, (posts, truth) = np.random.default_rng(seed), planted_posts(5, seed)
    phrases = [" ".join(pair) for pair in WORDS[-40:].reshape(-1, 2)]
    phrase = rng.integers(len(phrases), size=800)
    posts = with_more(posts, rng.integers(200, size=800), np.array(phrases)[phrase])
    counts = build_corpus(posts).counts.sign().astype("float32")
    topic = np.eye(7)[np.r_[truth.argmax(axis=1), 5 + phrase % 2]]
    lengths = np.diff(counts.indptr)
    stray = stray_topics(counts, counts.T @ topic, (lengths * (lengths - 1)) @ topic)
    assert stray.tolist() == [False] * 5 + [True] * 2
