"""The four cleaning stages in the Filtering paper's order, with an account of what each removed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..defaults import MIN_USERS, SEED
from ..posts import TEXT, person_codes, reason_counts
from ..progress import SILENT, Progress
from .gazetteer import Area
from .jumps import remove_fake_transitions
from .locations import remove_general_locations
from .profiles import filter_profiles
from .settings import ProfileSettings, TagSettings
from .tags import classify_tags


@dataclass(frozen=True)
class Stage:
    name: str
    posts_left: int
    people_left: int
    reasons: dict[str, int]
    """Posts removed, by the words before each reason's colon, the commonest first."""

    @classmethod
    def after(cls, name: str, kept: pd.DataFrame, removed: pd.DataFrame) -> "Stage":
        people = int(person_codes(kept).max(initial=-1)) + 1
        return cls(
            name, len(kept), people, {kind: int(n) for kind, n in reason_counts(removed).items()}
        )


@dataclass(frozen=True)
class Cleaning:
    kept: pd.DataFrame
    removed: pd.DataFrame
    """From all stages, with `reason` and `stage`."""
    tags: pd.DataFrame
    stages: list[Stage]


def clean_posts(
    posts: pd.DataFrame,
    area_names: Iterable[str | Area] = (),
    labels: pd.DataFrame | None = None,
    roads: pd.DataFrame | None = None,
    min_users: int = MIN_USERS,
    seed: int = SEED,
    progress: Progress = SILENT,
) -> Cleaning:
    """`roads` has `geometry` in degrees, and may have `maxspeed` and `oneway`."""
    network = None
    if roads is not None:
        from .roads import RoadNetwork

        network = RoadNetwork(roads)
    stages, removed = [], []

    def kept_by(name: str, step: Any) -> pd.DataFrame:
        """Only the latest copy of the posts stays in memory."""
        stages.append(Stage.after(name, step.kept, step.removed))
        removed.append(step.removed.assign(stage=name))
        return step.kept

    step: Any = filter_profiles(
        posts, ProfileSettings(seed=seed), labels, progress.part(0, 0.4), describe=False
    )
    posts = kept_by("Suspicious accounts", step)
    step = remove_general_locations(posts, area_names, progress=progress.part(0.4, 0.6))
    posts = kept_by("General locations", step)
    step = classify_tags(posts, TagSettings(min_users=min_users), progress.part(0.6, 0.8))
    posts, tags = kept_by("Tags", step), step.tags
    step = remove_fake_transitions(posts, roads=network, progress=progress.part(0.8, 1))
    posts = kept_by("Fake transitions", step)
    return Cleaning(
        posts, pd.concat(removed, ignore_index=True).astype({"stage": TEXT}), tags, stages
    )
