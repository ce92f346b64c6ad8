"""A fitted model inside a layer: JSON in the text field `model`, one piece a row."""

import hashlib
import json
from typing import Any

import pandas as pd

from .errors import WaypostError
from .posts import TEXT

FORMAT = 1


def pack(pieces: list[dict[str, Any]]) -> Any:
    """The values of the `model` field."""
    return pd.array([_to_json({"format": FORMAT, **piece}) for piece in pieces], dtype=TEXT)


def unpack(frame: pd.DataFrame, layer: str, step: str, needs: str) -> list[dict[str, Any]]:
    """The pieces saved in `layer`, an output of `step`. `needs` is a key only its pieces have."""
    wrong_layer = WaypostError(
        f"The layer given as {layer} holds no model of that kind. Use the {layer} output of "
        f"'{step}', saved as a GeoPackage with all its fields."
    )
    edited = WaypostError(
        f"The field 'model' of {layer} is cut short or was edited; a Shapefile keeps only 254 "
        f"characters. Run '{step}' again and save {layer} as a GeoPackage."
    )

    class Piece(dict[str, Any]):
        def __missing__(self, key: str) -> None:
            raise edited

    if "model" not in frame:
        raise wrong_layer
    try:
        pieces = [json.loads(text, object_hook=Piece) for text in frame["model"]]
    except (TypeError, ValueError):
        raise edited from None
    if not all(isinstance(piece, dict) and needs in piece for piece in pieces):
        raise wrong_layer
    if any(piece["format"] > FORMAT for piece in pieces):
        raise WaypostError(f"{layer} was saved by a newer Waypost. Update the plugin to read it.")
    return pieces


def fingerprint(content: Any) -> str:
    """A short name for a fit, by which layers from different runs are told apart."""
    return "r" + hashlib.sha256(_to_json(content).encode()).hexdigest()[:11]


def _to_json(content: Any) -> str:
    return json.dumps(
        content, ensure_ascii=False, separators=(",", ":"), default=lambda array: array.tolist()
    )
