"""Explains a class field as IF-THEN rules, with C4.5."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .. import saved
from ..errors import WaypostError
from ..posts import TEXT, Bools, Ints, require_posts
from ..progress import SILENT, Progress
from .attributes import Attribute, Kind, comparable, kind_of
from .c45 import build_tree
from .conditions import as_expression, as_sentence
from .extraction import Rule, RuleReader, join_categories
from .facts import LayerFacts
from .fields import numbers_of, people_of, usual_fields, values_of
from .paths import is_path, length_at
from .rectangles import rectangles
from .settings import RuleSettings, UseLocation
from .splits import MISSING, Data

MOST_CLASSES = 5_000
MOST_CATEGORIES = 20_000

_PERSONAL_FIELDS = ("user_id", "text", "post_id")


def learn_rules(
    frame: pd.DataFrame,
    class_field: str,
    fields: Sequence[str] = (),
    valued: Sequence[str] = (),
    settings: RuleSettings = RuleSettings(),
    facts: LayerFacts | None = None,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """A row for each rule, the widest first. `valued` fields say which are `worth_sharing`."""
    require_posts(frame)
    facts = facts or LayerFacts.of_frame(frame)
    classes, class_names = _classes(frame, class_field, settings.unit_level)
    by_location = settings.location is UseLocation.ALWAYS or (
        settings.location is UseLocation.FOR_UNITS and (not fields or is_path(class_names[0]))
    )
    names = [name for name in dict.fromkeys(fields or usual_fields(frame)) if name != class_field]
    columns = _columns(frame, names, by_location, facts, progress)
    if personal := [name for name in (class_field, *names) if name in _PERSONAL_FIELDS]:
        progress.warn(
            f"Rules on '{personal[0]}' are as personal as the posts. Do not publish them."
        )

    encoded = (_encoded(*column) for column in progress.part(0, 0.05).each(columns.items()))
    codes, values = zip(*encoded, strict=True)
    data = Data(np.array(codes), [a.ordered for a in columns], classes, len(class_names))
    labelled = classes != MISSING
    taught = replace(data, codes=data.codes[:, labelled].copy("C"), classes=classes[labelled])
    tree = build_tree(taught, list(values), settings, progress.part(0.05, 0.9))
    rules = list(RuleReader(list(columns), list(values), data).rules(tree, np.arange(len(frame))))
    progress.at(0.93)
    right = sum(int((classes[rule.rows] == rule.outcome).sum()) for rule in rules)
    progress.log(f"The tree is right for {right:,} of the {labelled.sum():,} rows with a class.")
    if tree.test is None and len(class_names) > 1:
        progress.warn(f"None of the fields tells the values of '{class_field}' apart.")

    people = people_of(frame)
    rules = join_categories(_above_floor(rules, people, settings.min_users, progress))
    rules.sort(key=lambda rule: -len(rule.rows))
    progress.at(0.95)
    table = _table(rules, classes, class_names, class_field, people)
    if "colour" in frame and is_path(class_names[0]):
        colours = frame["colour"].groupby(classes).agg(lambda own: own.mode().max())
        table["colour"] = pd.array(colours[[rule.outcome for rule in rules]], dtype=TEXT)
    pieces = [{"conditions": [c.saved() for c in r.conditions], "crs": facts.crs} for r in rules]
    progress.at(0.98)
    return table.assign(
        worth_sharing=_worth_sharing(rules, frame, valued or usual_fields(frame), progress),
        model=saved.pack(pieces),
        geometry=rectangles(rules, columns, frame, facts),
    )


def _classes(frame: pd.DataFrame, name: str, unit_level: int) -> tuple[Ints, list[str]]:
    values = values_of(frame, name)
    if unit_level and all(map(is_path, values.dropna().unique())):
        values = values.astype(TEXT).str[: length_at(unit_level)]
    codes, distinct = pd.factorize(values, sort=True)
    if not len(distinct):
        raise WaypostError(f"The class field '{name}' is empty. Choose one that has values.")
    if len(distinct) > MOST_CLASSES:
        raise WaypostError(
            f"The class field '{name}' has {len(distinct):,} different values, and the limit is "
            f"{MOST_CLASSES:,}. Choose another, or group its values with the field calculator."
        )
    names = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in distinct]
    return codes.astype("int16"), names


def _columns(
    frame: pd.DataFrame, names: list[str], by_location: bool, facts: LayerFacts, progress: Progress
) -> dict[Attribute, pd.Series]:
    columns = {}
    for name in names:
        values = values_of(frame, name)
        if kind := kind_of(values):
            columns[Attribute.of_field(name, kind, name in facts.non_finite)] = comparable(values)
        else:
            progress.warn(f"Rules cannot test the kind of data in '{name}', so it is left out.")
    if by_location and facts.xy is not None:
        for axis in (0, 1):
            columns[Attribute.of_axis(axis, facts.in_degrees)] = pd.Series(facts.xy[:, axis])
    if not columns:
        raise WaypostError(
            "There is nothing to explain the class by. Choose some FIELDS besides the class field."
        )
    progress.log(f"Explaining by {', '.join(attribute.name for attribute in columns)}.")
    return columns


def _encoded(attribute: Attribute, values: pd.Series) -> tuple[Ints, Any]:
    codes, distinct = pd.factorize(values, sort=True)
    if attribute.kind is Kind.CATEGORY and len(distinct) > MOST_CATEGORIES:
        raise WaypostError(
            f"The text field '{attribute.name}' has {len(distinct):,} different values, and the "
            f"limit is {MOST_CATEGORIES:,}. Leave it out of FIELDS or, if it holds numbers, "
            "convert it with 'Refactor fields'."
        )
    return codes.astype("int32"), distinct.to_numpy() if attribute.ordered else distinct.tolist()


def _above_floor(
    rules: list[Rule], people: Ints | None, floor: int, progress: Progress
) -> list[Rule]:
    if people is None:
        return rules
    kept = [rule for rule in rules if len(pd.unique(people[rule.rows])) >= floor]
    if len(kept) < len(rules):
        uncovered = len(people) - sum(len(rule.rows) for rule in kept)
        progress.warn(
            f"{len(rules) - len(kept):,} rules, which cover {uncovered:,} posts, rest on fewer "
            f"than {floor} people and are left out. For a survey of your own, set the privacy "
            "floor to 1."
        )
    return kept


def _table(
    rules: list[Rule], classes: Ints, names: list[str], class_field: str, people: Ints | None
) -> pd.DataFrame:
    support = np.array([len(rule.rows) for rule in rules], "int64")
    labelled = np.array([(classes[rule.rows] != MISSING).sum() for rule in rules], "int64")
    right = np.array([(classes[rule.rows] == rule.outcome).sum() for rule in rules], "int64")
    sentences = [as_sentence(r.conditions, f"{class_field} = {names[r.outcome]}") for r in rules]
    table = pd.DataFrame(
        {
            "rule_id": np.arange(1, len(rules) + 1),
            "rule": pd.array(sentences, dtype=TEXT),
            "class": pd.array([names[rule.outcome] for rule in rules], dtype=TEXT),
            "expression": pd.array([as_expression(rule.conditions) for rule in rules], dtype=TEXT),
            "support": support,
            "errors": labelled - right,
            "confidence": right / np.maximum(labelled, 1),
        }
    )
    if people is not None:
        table["users"] = np.array([len(pd.unique(people[rule.rows])) for rule in rules], "int64")
    return table


def _worth_sharing(
    rules: list[Rule], frame: pd.DataFrame, valued: Sequence[str], progress: Progress
) -> Bools:
    """Whether a rule's posts are at least average in every valued field that has values."""
    worth = np.ones(len(rules), bool)
    for name in valued:
        values = numbers_of(frame, name)
        known = ~np.isnan(values)
        if known.any():
            excess = np.where(known, values - values[known].mean(), 0)
            worth &= np.array(
                [known[rule.rows].any() and excess[rule.rows].mean() > -1e-12 for rule in rules],
                bool,
            )
    if valued:
        progress.log(
            f"{worth.sum():,} of the {len(rules):,} rules are worth sharing: their posts are at "
            f"least average in {' and '.join(valued)}."
        )
    return worth
