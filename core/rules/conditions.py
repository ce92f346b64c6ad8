"""A rule's conditions, one for each attribute: as words, as a QGIS expression and as a test."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..posts import Bools
from .attributes import Attribute, Kind


@dataclass(frozen=True)
class Condition:
    """`above` < value <= `up_to` if the attribute is ordered, and one of `among` if it is not."""

    attribute: Attribute
    above: float | None = None
    up_to: float | None = None
    among: tuple[str, ...] = ()
    or_empty: bool = False

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> "Condition":
        attribute = Attribute(**{**saved["attribute"], "kind": Kind(saved["attribute"]["kind"])})
        return cls(**{**saved, "attribute": attribute, "among": tuple(saved["among"])})

    def saved(self) -> dict[str, Any]:
        return asdict(self)

    def within(self, earlier: "Condition") -> "Condition":
        """Joined with a test on the same attribute higher in the tree."""
        lows = [bound for bound in (self.above, earlier.above) if bound is not None]
        highs = [bound for bound in (self.up_to, earlier.up_to) if bound is not None]
        return replace(self, above=max(lows, default=None), up_to=min(highs, default=None))

    @property
    def limits(self) -> tuple[float, float]:
        return (
            -np.inf if self.above is None else self.above,
            np.inf if self.up_to is None else self.up_to,
        )

    def holds(self, values: Any) -> Bools:
        """For an array of numbers, or a `pd.Categorical` of text."""
        if self.attribute.ordered:
            met = (values > self.limits[0]) & (values <= self.limits[1])
        else:
            met = values.isin(self.among)
        return met | pd.isna(values) if self.or_empty else met

    def words(self) -> str:
        name, shown = self.attribute.name, self.attribute.shown
        if self.among:
            text = f"{name} is {' or '.join(map(shown, self.among))}"
        elif self.above is not None and self.up_to is not None:
            text = f"{shown(self.above)} < {name} ≤ {shown(self.up_to)}"
        else:
            text = "".join(
                f"{name} {sign.replace('<=', '≤')} {shown(v)}" for sign, v in self._bounds()
            )
        return f"{text} (or empty)" if self.or_empty else text

    def expression(self) -> str:
        value, literal = self.attribute.reference, self.attribute.literal
        if len(self.among) > 1:
            text = f"{value} IN ({', '.join(map(literal, self.among))})"
        elif self.among:
            text = f"{value} = {literal(self.among[0])}"
        else:
            text = " AND ".join(f"{value} {sign} {literal(v)}" for sign, v in self._bounds())
        return f"({text} OR {value} IS NULL)" if self.or_empty else text

    def _bounds(self) -> list[tuple[str, float]]:
        both = ((">", self.above), ("<=", self.up_to))
        return [(sign, bound) for sign, bound in both if bound is not None]


def as_expression(conditions: Sequence[Condition]) -> str:
    return " AND ".join(condition.expression() for condition in conditions) or "TRUE"


def as_sentence(conditions: Sequence[Condition], conclusion: str) -> str:
    if not conditions:
        return f"ALWAYS {conclusion}"
    return f"IF {' AND '.join(condition.words() for condition in conditions)} THEN {conclusion}"
