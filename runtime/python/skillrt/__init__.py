"""Searches and reads a library of Agent Skills that skillc compiled.

>>> with skillrt.open("skills.skb") as library:
...     print(library.bundle("add a column to a large table", budget=2000).text)
"""

import os

from skillrt import _native
from skillrt._errors import (
    AmbiguousError,
    ArgumentError,
    ArtifactError,
    ClosedError,
    DamagedError,
    Error,
    NotArtifactError,
    NotFoundError,
    ReadError,
    UnsupportedError,
    WriteError,
)
from skillrt._library import Conversation, Format, Library, Metadata, Stage
from skillrt._records import Atom, Bundle, Edge, File, Hit, Info, Item, Level, Skill

# Without `open`, so that `import *` leaves the built-in alone.
__all__ = [
    "AmbiguousError",
    "ArgumentError",
    "ArtifactError",
    "Atom",
    "Bundle",
    "ClosedError",
    "Conversation",
    "DamagedError",
    "Edge",
    "Error",
    "File",
    "Format",
    "Hit",
    "Info",
    "Item",
    "Level",
    "Library",
    "Metadata",
    "NotArtifactError",
    "NotFoundError",
    "ReadError",
    "Skill",
    "Stage",
    "UnsupportedError",
    "WriteError",
    "tokens",
]
__version__ = _native.VERSION


def open(path: str | os.PathLike[str], *, verify: bool = False, copy: bool = False) -> Library:
    """Opens an artifact. See Library."""
    return Library(path, verify=verify, copy=copy)


def tokens(text: str | bytes) -> int:
    """The estimate that budgets are held to."""
    return _native.tokens(text)
