"""Draft messages and hashtags. Nothing here posts anything."""

import re
from functools import partial

import pandas as pd
import pyarrow as pa

from ..posts import TEXT
from ..progress import SILENT, Progress
from .paths import is_path

_GENERAL_TAG = "#WorthAVisit"
_LONGEST_TAG = 40
_BLOCK = 20_000
_LINKS_AND_PEOPLE = re.compile(r"(?<!\S)\S*(?:https?://|www\.|@\w)\S*")


def draft_messages(
    comments: pd.Series,
    places: pd.Series,
    classes: pd.Series,
    hashtag: str,
    limit: int,
    progress: Progress = SILENT,
) -> dict[str, pd.Series]:
    """`hashtag` and `message`. With no tag given, it is the place's name, or else the class's."""
    tags = pd.Series(as_hashtag(hashtag), index=comments.index, dtype=TEXT)
    for names in (places, classes):
        codes, distinct = pd.factorize(names.fillna(""))
        made = pd.array([as_hashtag(name) for name in progress.part(0, 0.1).each(distinct)], TEXT)
        tags = tags.where(tags != "", pd.Series(made[codes], index=tags.index))
    tags = tags.where(tags != "", _GENERAL_TAG)
    blocks = []
    for rows in progress.part(0.1, 1).blocks(len(tags), _BLOCK):
        columns = (texts.iloc[rows].tolist() for texts in (comments, places, tags))
        blocks.append(pa.array(map(partial(_message, limit=limit), *columns), pa.string()))
    messages = pd.array(pa.chunked_array(blocks, pa.string()), TEXT)
    return {"hashtag": tags, "message": pd.Series(messages, index=tags.index)}


def as_hashtag(name: str) -> str:
    """'Plaza de España' gives '#PlazaDeEspaña'; a name with no words gives ''."""
    if is_path(name) or name.lower() in ("true", "false"):
        return ""
    # Splitting at what is not a word character would cut scripts that write vowels as marks.
    spaced = "".join(c if f"a{c}".isidentifier() else " " for c in re.sub("['’]", "", name))
    tag = "".join(word[0].upper() + word[1:] for word in spaced.split())[:_LONGEST_TAG]
    return f"#{tag}" if any(character.isalpha() for character in tag) else ""


def _message(comment: str, place: str, tag: str, limit: int) -> str:
    comment = " ".join(_LINKS_AND_PEOPLE.sub("", comment).split())
    body = f"{place}: {comment}" if place and comment else place or comment
    room = limit - len(tag) - 1
    if len(body) > room:
        cut = body[:room]
        body = (cut.rpartition(" ")[0] if " " in cut[room // 2 :] else cut[:-1]) + "…"
    return body if tag.lower() in body.lower().split() else f"{body} {tag}".strip()
