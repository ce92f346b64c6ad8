import numpy as np
import pandas as pd
import pytest

from support.builders import make_posts
from waypost.core.posts import person_codes, take, timeline_order


@pytest.mark.parametrize("seed", range(5))
def test_timelines_go_by_person_then_time_then_id(seed):
    rng = np.random.default_rng(seed)
    posts = make_posts(rng.integers(6, size=400), rng.choice([-600_000, 0, 1, 2, 90_000], 400))
    posts["time"] += pd.to_timedelta(rng.choice([0, 0, 250, 999], 400), "ms")
    posts["post_id"] = rng.integers(150, size=400)
    expected = posts.sort_values(["user_id", "time", "post_id"], kind="stable").index
    assert timeline_order(posts, person_codes(posts)).tolist() == expected.tolist()


@pytest.mark.parametrize("rows", [[2, 0, 0], [True, False, True], [False] * 3])
def test_taking_rows_keeps_every_type(rows):
    posts = make_posts(["a", "b", "c"], 1, text=["x", None, "z"])
    posts["own"] = pd.Series(["p", None, "q"], dtype=object)
    expected = posts.iloc[rows].reset_index(drop=True)
    pd.testing.assert_frame_equal(take(posts, np.array(rows)), expected)
