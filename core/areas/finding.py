"""Finds the areas of every time slot."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..errors import WaypostError
from ..geo import LocalPlane, ellipse_outlines, polygons
from ..posts import (
    TEXT,
    Floats,
    Ints,
    coordinates,
    local_hours,
    person_codes,
    require_posts,
    text_of,
)
from ..progress import SILENT, Progress
from ..saved import fingerprint, pack
from .describing import Terms, count_posts, labels_and_words, platform_mix
from .gustafson_kessel import Clusters
from .model import ELLIPSE_SIGMAS, AreaModel, mean_spreads, model_pieces, place_posts
from .settings import MOST_CLUSTERS, AreaSettings
from .slot_fit import SlotFit, SlotPosts, fit_slot
from .slots import Slots

if TYPE_CHECKING:
    from ..text.model import Reading, TopicModel


@dataclass(frozen=True)
class AreaFit:
    posts: pd.DataFrame
    areas: pd.DataFrame
    model: AreaModel
    slot_fits: dict[int, SlotFit]

    def centres(self) -> pd.DataFrame:
        lon, lat = self.model.plane.unproject(self.model.centres)
        return self.areas.drop(columns=["geometry", "model"]).assign(lon=lon, lat=lat)

    def validity(self) -> pd.DataFrame:
        """The paper's curve for each slot, with the count that was taken marked."""
        curves = []
        for slot, fitted in self.slot_fits.items():
            curve, clusters = fitted.curve(), fitted.fit.clusters
            curve.insert(0, "slot", slot)
            chosen = curve["clusters"] == len(clusters)
            curves.append(curve.assign(fuzziness=clusters.metric.fuzziness, chosen=chosen))
        return pd.concat(curves, ignore_index=True)


def find_areas(
    posts: pd.DataFrame,
    topics: "TopicModel | None" = None,
    reading: "Reading | None" = None,
    settings: AreaSettings = AreaSettings(),
    progress: Progress = SILENT,
) -> AreaFit:
    """`reading` is `topics.read(posts)`, if that is at hand already."""
    _check(settings)
    require_posts(posts)
    slots, hours, person = Slots.parse(settings.slots), local_hours(posts), person_codes(posts)
    if topics is not None and reading is None:
        reading = topics.read(posts, progress.part(0, 0.2))
    mixtures = reading.mixtures if reading else None
    plane = LocalPlane.around(*coordinates(posts))
    xy = plane.project(*coordinates(posts))

    progress.at(0.22)
    everyone = SlotPosts(xy, mixtures, person, slots.memberships(hours))
    fits = _fit_slots(everyone, slots, settings, progress.part(0.25, 0.8))
    progress.at(0.8)
    clusters = {slot: fitted.fit.clusters for slot, fitted in fits.items()}
    placement = place_posts(clusters, slots.strongest(hours), xy, mixtures)
    every = [(slot, index) for slot in clusters for index in range(len(clusters[slot]))]
    shown = _publishable(every, placement.area, person, settings, progress)
    renumbered = np.full(len(every) + 1, -1)
    renumbered[shown] = np.arange(len(shown))
    placement = replace(placement, area=renumbered[placement.area])

    progress.at(0.85)
    published = [(clusters[every[row][0]], every[row][1]) for row in shown]
    areas = _slot_fields(np.array([every[row][0] for row in shown]), slots)
    words = _words(posts, reading, settings, progress.part(0.85, 0.95))
    areas = areas.assign(
        **_descriptions(posts, words, placement.area, person, len(shown), settings)
    )
    areas = areas.assign(**_main_topics(published, topics), **_shapes(published, plane))
    pieces = model_pieces(published, plane, settings, topics.run if topics else "")
    run = fingerprint(pieces)
    areas["model"] = pack([piece | {"run": run} for piece in pieces])
    model = AreaModel.from_frame(areas)
    return AreaFit(model.with_areas(posts, placement), areas, model, fits)


def _check(settings: AreaSettings) -> None:
    if 0 < settings.fuzziness <= 1:
        raise WaypostError("FUZZINESS must be above 1, or 0 to have it chosen.")
    if max(settings.clusters, settings.max_clusters) > MOST_CLUSTERS:
        raise WaypostError(
            f"A slot can have at most {MOST_CLUSTERS} areas. Lower CLUSTERS and MAX_CLUSTERS, or "
            "analyse one part of the region at a time."
        )


def _fit_slots(
    posts: SlotPosts, slots: Slots, settings: AreaSettings, progress: Progress
) -> dict[int, SlotFit]:
    fits = {}
    for slot, stretch in progress.parts(range(1, len(slots) + 1)):
        membership = posts.membership[:, slot - 1]
        rows = np.flatnonzero(membership > 1e-6)
        if not len(rows):
            progress.log(f"{slots.title(slot)} has no posts.")
            continue
        mixtures = None if posts.mixtures is None else posts.mixtures[rows]
        own = SlotPosts(posts.xy[rows], mixtures, posts.person[rows], membership[rows])
        fits[slot] = fit_slot(own, settings, stretch)
        fit = fits[slot].fit
        state = "settled" if fit.converged else "still shifting"
        progress.log(
            f"{slots.title(slot)}: {len(fit.clusters)} areas at fuzziness "
            f"{fit.clusters.metric.fuzziness:g}, {state} after {fit.iterations} rounds."
        )
    return fits


def _publishable(
    every: list[tuple[int, int]],
    area: Ints,
    person: Ints,
    settings: AreaSettings,
    progress: Progress,
) -> Ints:
    """The clusters with enough people, by slot and then busiest first."""
    _, people = count_posts(area, person, len(every))
    order = np.lexsort((-people, np.array(every)[:, 0]))
    shown = order[people[order] >= settings.min_users]
    if not len(shown):
        raise WaypostError(
            f"No area has {settings.min_users} people, the privacy floor: the posts come from "
            f"{person.max() + 1:,}. Use more posts or fewer CLUSTERS; lower MIN_USERS only for "
            "results that stay private."
        )
    if withheld := int((people > 0).sum()) - len(shown):
        progress.log(f"{withheld} areas with fewer than {settings.min_users} people are withheld.")
    return shown


def _words(
    posts: pd.DataFrame, reading: "Reading | None", settings: AreaSettings, progress: Progress
) -> Terms | None:
    if reading is not None:
        return reading.corpus.counts, reading.corpus.words
    if not (text_of(posts) != "").any():
        return None
    from ..text.corpus import build_corpus
    from ..text.settings import TopicSettings

    corpus = build_corpus(posts, TopicSettings(min_users=settings.min_users), progress)
    return corpus.counts, corpus.words


def _slot_fields(slot: Ints, slots: Slots) -> pd.DataFrame:
    spans = slots.spans(slot)
    return pd.DataFrame(
        {
            "area_id": np.arange(1, len(slot) + 1, dtype="int32"),
            "slot": slot.astype("int32"),
            "slot_name": pd.array([slots.title(number) for number in slot], dtype=TEXT),
            "from_hour": spans[:, 0],
            "to_hour": spans[:, 1],
        }
    )


def _descriptions(
    posts: pd.DataFrame,
    words: Terms | None,
    area: Ints,
    person: Ints,
    areas: int,
    settings: AreaSettings,
) -> dict[str, object]:
    labels, lists = labels_and_words(posts, words, area, person, areas, settings.min_users)
    counts, people = count_posts(area, person, areas)
    platforms = platform_mix(posts, area, person, areas, settings.min_users)
    return {
        "label": pd.array(labels, dtype=TEXT),
        "posts": counts,
        "users": people,
        "platforms": pd.array(platforms, dtype=TEXT),
        "words": pd.array(lists, dtype=TEXT),
    }


def _main_topics(
    published: list[tuple[Clusters, int]], topics: "TopicModel | None"
) -> dict[str, object]:
    if topics is None:
        return {}
    prototypes = np.array([fitted.prototypes[index] for fitted, index in published])
    main, wordless = prototypes.argmax(axis=1), ~prototypes.any(axis=1)
    names = pd.Series(np.array(topics.labels)[main], dtype=TEXT).mask(wordless)
    numbers = pd.arrays.IntegerArray(main.astype("int32") + 1, wordless)
    return {"topic": numbers, "topic_name": names}


def _shapes(published: list[tuple[Clusters, int]], plane: LocalPlane) -> dict[str, object]:
    centres = np.array([fitted.centres[index] for fitted, index in published])
    covariances: Floats = np.array([fitted.covariances[index] for fitted, index in published])
    outlines = centres[:, None] + ellipse_outlines(covariances, ELLIPSE_SIGMAS)
    radius = ELLIPSE_SIGMAS * mean_spreads(covariances)
    return {"radius_m": radius.round(), "geometry": polygons(*plane.unproject(outlines))}
