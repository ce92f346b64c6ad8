import numpy as np
import pandas as pd
import pytest

from waypost.core.progress import SILENT
from waypost.core.rules.attributes import Attribute, Kind
from waypost.core.rules.conditions import Condition
from waypost.core.rules.matching import first_matches

A, B = (Attribute.of_field(name, Kind.NUMBER) for name in "ab")
KIND = Attribute.of_field("kind", Kind.CATEGORY)


def random_condition(attribute, rng):
    or_empty = bool(rng.random() < 0.2)
    if attribute is KIND:
        among = tuple(rng.choice(list("pqrstuZ"), rng.integers(1, 3)))
        return Condition(KIND, among=among, or_empty=or_empty)
    low = float(rng.integers(30))
    above, up_to = (bound if rng.random() < 0.97 else None for bound in (low, low + 2))
    return Condition(attribute, above, up_to, or_empty=or_empty)


@pytest.mark.parametrize("seed", range(8))
def test_overlapping_rules_with_gaps_match_as_if_tried_in_turn(seed):
    rng, count = np.random.default_rng(seed), 3000
    columns = {
        A: rng.choice([*range(30), np.nan], count),
        B: rng.choice([*range(30), np.nan], count),
        KIND: pd.Categorical(rng.choice([*"pqrstuv", None], count)),
    }
    rules = [
        [(random_condition(a, rng), "") for a in columns if a is A or rng.random() < 0.8]
        for _ in range(150)
    ]
    covers = [np.all([c.holds(columns[c.attribute]) for c, _ in rule], axis=0) for rule in rules]
    expected = np.argmax([*covers, np.ones(count, bool)], axis=0)
    found = first_matches(count, rules, lambda attribute, _: columns[attribute], SILENT)
    assert len(set(expected)) > 30 and found.tolist() == expected.tolist()


def test_each_post_meets_only_a_few_of_many_rules():
    tried = []

    class Counted(Condition):
        def holds(self, values):
            tried.append(len(values))
            return super().holds(values)

    values = np.random.default_rng(0).uniform(0, 2000, 10_000)
    rules = [[(Counted(A, low, low + 1), "")] for low in range(2000)]
    found = first_matches(len(values), rules, lambda *_: values, SILENT)
    assert found.tolist() == values.astype(int).tolist() and sum(tried) < 10 * len(values)
