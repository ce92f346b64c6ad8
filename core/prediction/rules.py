"""The paper's fuzzy rules: from a post's areas, along the flows, to the areas of another slot."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..areas.model import AreaModel, place_posts
from ..flows.model import FlowModel
from ..geo import from_cartesian, to_cartesian
from ..posts import Floats, Ints, coordinates
from ..progress import slices
from .spread import Spread
from .timeline import Timeline

_BLOCK = 512
_LEAST_SIZE_M = 100.0
_UNKNOWN_SIZE_M = 2000.0


@dataclass(frozen=True)
class Outlook:
    """One method's answer to q questions about one slot."""

    points: Floats
    """(q, 3) metres from the present post."""
    spread: Spread
    odds: Floats
    """(q, areas of the slot); NaN where no area applies."""


class Scene:
    """Posts among fitted areas and flows. A post is a row of the timeline."""

    def __init__(
        self, posts: pd.DataFrame, areas: AreaModel, flows: FlowModel, mixtures: Floats | None
    ) -> None:
        if mixtures is None:
            areas.check_topics(None)
        self.areas, self.flows = areas, flows
        self.timeline = Timeline.of(posts, areas.slots)
        order = self.timeline.order
        self.xy = areas.plane.project(*coordinates(posts))[order]
        self.mixtures = mixtures[order] if mixtures is not None and areas.topics_run else None
        self.centres = to_cartesian(*areas.plane.unproject(areas.centres))
        # Half of a round Gaussian lies within this distance of its centre.
        medians = np.sqrt(np.log(2) * np.trace(areas.covariances, axis1=1, axis2=2))
        self.sizes = np.maximum(medians, _LEAST_SIZE_M)

    def areas_of(self, slot: int) -> Ints:
        return np.flatnonzero(self.areas.slot_of == slot)

    def own_areas(self) -> Ints:
        """The area of each post, or -1."""
        return place_posts(self.areas.clusters, self.timeline.slot, self.xy, self.mixtures).area

    def areas_at(self, rows: Ints, offsets: Floats, slot: int) -> Ints:
        """The area, or -1, of points (q, 3) metres from those posts, by location alone."""
        xy = self.areas.plane.project(*from_cartesian(self.timeline.points[rows] + offsets))
        slots = np.full(len(rows), slot)
        return place_posts(self.areas.clusters, slots, xy, self._no_topics(len(rows))).area

    def memberships_around(self, rows: Ints, slot: int) -> Floats:
        """(n, areas of the slot) for the places of those posts, by location alone."""
        return self.areas.memberships(slot, self.xy[rows], self._no_topics(len(rows)))

    def _no_topics(self, count: int) -> Floats | None:
        return (
            None if self.mixtures is None else np.zeros((count, self.mixtures.shape[1]), "float32")
        )

    def blocks(self, rows: Ints, to_slots: Ints) -> list[tuple[Ints, int]]:
        """Positions of the questions, a few hundred at a time, with the slot they all ask about."""
        # Alike lengths of history go together, so that short ones are not padded for long ones.
        order = np.argsort(self.timeline.earlier[rows], kind="stable")
        by_slot = (order[to_slots[order] == slot] for slot in np.unique(to_slots))
        parts = [part[block] for part in by_slot for block in slices(len(part), _BLOCK)]
        return [(part, int(to_slots[part[0]])) for part in parts]

    def odds(self, rows: Ints, to_slot: int) -> Floats:
        """(q, areas of the slot): the flows' shares, weighted by each post's memberships."""
        targets = self.areas_of(to_slot)
        odds = np.zeros((len(rows), len(targets)))
        from_slots = self.timeline.slot[rows]
        for slot in np.unique(from_slots) if len(targets) else ():
            asking, origins = from_slots == slot, self.areas_of(slot)
            posts = rows[asking]
            mixtures = None if self.mixtures is None else self.mixtures[posts]
            if len(origins):
                firing = self.areas.memberships(slot, self.xy[posts], mixtures)
                odds[asking] = firing @ self.flows.shares[np.ix_(origins, targets)]
            else:
                # No rule fires, so the areas around the post stand in.
                odds[asking] = self.memberships_around(posts, to_slot)
        return odds / odds.sum(1, keepdims=True)


def fuzzy_outlook(scene: Scene, rows: Ints, to_slot: int) -> Outlook:
    """The mean of the areas' centres under their odds; the present place if the slot has none."""
    odds, areas = scene.odds(rows, to_slot), scene.areas_of(to_slot)
    if not len(areas):
        here = np.zeros((len(rows), 1, 3))
        spread = Spread(here, np.array([_UNKNOWN_SIZE_M]), np.ones((len(rows), 1, 1)))
        return Outlook(here[:, 0], spread, odds)
    centres = scene.centres[areas] - scene.timeline.points[rows, None]
    spread = Spread(centres, scene.sizes[areas, None], odds[..., None])
    return Outlook(np.einsum("qa,qax->qx", odds, centres), spread, odds)
