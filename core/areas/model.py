"""Fitted areas: what the AREAS layer holds, and how it places posts."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import WaypostError
from ..geo import LocalPlane
from ..posts import TEXT, Floats, Ints, coordinates, local_hours
from ..progress import heed_cancel, slices
from ..saved import unpack
from .gustafson_kessel import Clusters, Metric, point_features
from .settings import AreaSettings, CountRule
from .slots import Slots

if TYPE_CHECKING:
    from ..text.model import TopicModel

STEP = "Find areas"
ELLIPSE_SIGMAS = 1.665
"""An ellipse of this many standard deviations holds three quarters of a Gaussian."""
_REACH_M, _REACH_SIGMAS = 25_000, 6
_BLOCK = 50_000


@dataclass(frozen=True)
class Placement:
    """For each post: its slot from 1, its area's row (-1 for none) and its membership there."""

    slot: Ints
    area: Ints
    membership: Floats


def mean_spreads(covariances: Floats) -> Floats:
    """The standard deviation of a circle with each ellipse's area."""
    return np.linalg.det(covariances) ** 0.25


def place_posts(
    clusters: dict[int, Clusters], slot: Ints, xy: Floats, mixtures: Floats | None
) -> Placement:
    """Areas are numbered through the slots' clusters in turn. A post far from all has none."""
    area, membership = np.full(len(slot), -1), np.full(len(slot), np.nan)
    first = 0
    for number, fitted in clusters.items():
        in_slot = np.flatnonzero(slot == number)
        radii = np.sqrt(np.linalg.eigvalsh(fitted.covariances)[:, 1])
        reach = np.maximum(_REACH_M, _REACH_SIGMAS * radii)
        for block in slices(len(in_slot), _BLOCK):
            heed_cancel()
            rows = in_slot[block]
            features = point_features(xy[rows], None if mixtures is None else mixtures[rows])
            memberships = fitted.memberships(features)
            best = memberships.argmax(axis=0)
            near = np.hypot(*(xy[rows] - fitted.centres[best]).T) <= reach[best]
            area[rows[near]] = first + best[near]
            membership[rows[near]] = memberships.max(axis=0)[near]
        first += len(fitted)
    return Placement(slot, area, membership)


def model_pieces(
    clusters: list[tuple[Clusters, int]], plane: LocalPlane, settings: AreaSettings, topics: str
) -> list[dict[str, Any]]:
    """What each area saves, given its slot's clusters and its place among them."""
    saved_settings = asdict(settings) | {"count_rule": settings.count_rule.value}
    return [
        {
            "centre": fitted.centres[index],
            "covariance": fitted.covariances[index],
            "prototype": fitted.prototypes[index],
            "metric": asdict(fitted.metric),
            "origin": [plane.lon, plane.lat],
            "settings": saved_settings,
            "topics": topics,
            "areas": len(clusters),
        }
        for fitted, index in clusters
    ]


@dataclass(frozen=True)
class AreaModel:
    table: pd.DataFrame
    """The rows of AREAS in the order of `area_id`; every array here follows it."""
    clusters: dict[int, Clusters]
    """By slot. A slot with no areas is absent."""
    plane: LocalPlane
    settings: AreaSettings
    run: str
    topics_run: str
    """Empty if the areas were fitted without topics."""

    @classmethod
    def from_frame(cls, areas: pd.DataFrame) -> "AreaModel":
        pieces = unpack(areas, "AREAS", STEP, "covariance")
        if not pieces:
            raise WaypostError(f"AREAS has no areas. Check its filter, or run '{STEP}' again.")
        if missing := {"area_id", "slot", "label", "posts", "users"} - set(areas):
            raise WaypostError(
                f"AREAS lacks the fields {', '.join(sorted(missing))}. Use the whole output of "
                f"'{STEP}'."
            )
        if len({piece["run"] for piece in pieces}) > 1 or areas["area_id"].duplicated().any():
            raise WaypostError("AREAS mixes areas from different runs. Use those of one run.")
        if len(pieces) < pieces[0]["areas"]:
            raise WaypostError(
                f"AREAS has only {len(pieces)} of its run's {pieces[0]['areas']} areas. Give the "
                "layer of the whole day, with no filter or selection."
            )
        order = np.argsort(areas["area_id"].to_numpy("int64"))
        table = areas.iloc[order].reset_index(drop=True)
        clusters = {}
        for slot, rows in table.groupby("slot").indices.items():
            own = [pieces[row] for row in order[rows]]
            centres, covariances, prototypes = (
                np.array([piece[key] for piece in own], "float64")
                for key in ("centre", "covariance", "prototype")
            )
            clusters[int(slot)] = Clusters(
                centres, covariances, prototypes, Metric(**own[0]["metric"])
            )
        shared = pieces[0]
        rule = CountRule(shared["settings"]["count_rule"])
        settings = AreaSettings(**shared["settings"] | {"count_rule": rule})
        plane = LocalPlane(*shared["origin"])
        return cls(table, clusters, plane, settings, shared["run"], shared["topics"])

    @cached_property
    def slots(self) -> Slots:
        return Slots.parse(self.settings.slots)

    @cached_property
    def ids(self) -> Ints:
        return self.table["area_id"].to_numpy("int64")

    @cached_property
    def slot_of(self) -> Ints:
        return self.table["slot"].to_numpy("int64")

    @cached_property
    def centres(self) -> Floats:
        """(areas, 2) metres on `plane`."""
        return np.concatenate([fitted.centres for fitted in self.clusters.values()])

    @cached_property
    def covariances(self) -> Floats:
        return np.concatenate([fitted.covariances for fitted in self.clusters.values()])

    @cached_property
    def spreads(self) -> Floats:
        return mean_spreads(self.covariances)

    def rows_of(self, area_ids: pd.Series) -> Ints:
        """The row of each id, and -1 for an empty or unknown one."""
        return pd.Index(self.ids).get_indexer(area_ids.fillna(-1).to_numpy("int64"))

    def check_topics(self, topics: "TopicModel | None") -> None:
        """Refuse any topics but those that the areas were fitted with."""
        if self.topics_run and topics is None:
            raise WaypostError(
                "These areas were fitted with topics. Give the TOPICS layer of the same run too."
            )
        if topics is not None and topics.run != self.topics_run:
            remedy = "Give the TOPICS that" if self.topics_run else "Leave TOPICS empty: no topics"
            raise WaypostError(
                f"AREAS and TOPICS come from different runs. {remedy} went into these areas."
            )

    def memberships(self, slot: int, xy: Floats, mixtures: Floats | None) -> Floats:
        """(n, areas of that slot), for positions on `plane`."""
        if slot not in self.clusters:
            return np.empty((len(xy), 0), "float32")
        features = point_features(xy, mixtures if self.topics_run else None)
        return self.clusters[slot].memberships(features).T

    def place(self, posts: pd.DataFrame, mixtures: Floats | None) -> Placement:
        slot = self.slots.strongest(local_hours(posts))
        xy = self.plane.project(*coordinates(posts))
        return place_posts(self.clusters, slot, xy, mixtures if self.topics_run else None)

    def with_areas(self, posts: pd.DataFrame, placement: Placement) -> pd.DataFrame:
        """The posts with `slot`, `area_id`, `membership`, and the run that those belong to."""
        outside = placement.area < 0
        return posts.assign(
            slot=placement.slot.astype("int32"),
            area_id=pd.arrays.IntegerArray(self.ids[placement.area].astype("int32"), outside),
            membership=np.where(outside, np.nan, placement.membership.round(4)),
            area_run=pd.Series(self.run, posts.index, TEXT),
        )
