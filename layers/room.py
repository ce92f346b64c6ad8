"""Refuses at once an input that this computer's memory could not hold."""

from qgis.core import QgsApplication

from ..core.errors import WaypostError

# The least that any step needs, so that nothing is refused that might have worked.
_BYTES_A_ROW, _BYTES_A_FILE_BYTE = 400, 3


def require_room(rows: int = 0, file_bytes: int = 0, copies: int = 1) -> None:
    """`copies` is how many times the usual memory a step needs for each row."""
    needed = (rows * copies * _BYTES_A_ROW + file_bytes * _BYTES_A_FILE_BYTE) / 2**30
    installed = QgsApplication.systemMemorySizeMb() / 1024
    if 0 < installed < needed:
        raise WaypostError(
            f"This input needs at least {needed:.0f} GB of memory, and the computer has "
            f"{installed:.0f}. Split it by period or region, and run each part."
        )
