"""An open artifact."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from skillrt._errors import AmbiguousError, ArtifactError, NotFoundError
from skillrt._native import Handle
from skillrt._records import Atom, Bundle, Edge, File, Hit, Info, Level, Skill

Format = Literal["markdown", "xml"]
Metadata = Mapping[str, str | Iterable[str]]
Stage = Literal["lexical", "semantic", "spread", "close", "encoder"]
Folder = str | os.PathLike[str] | None

_MAX_EARLIER_TURNS = 3
_FILES, _ATOMS, _EDGES, _INCOMING = range(4)


def _choice(value: str, choices: object) -> int:
    """The number that the C library has for one of a Literal's values."""
    names = get_args(choices)
    if value not in names:
        raise ValueError(f"{value!r} is not one of {', '.join(names)}")
    return names.index(value)


def _stages(names: Stage | Iterable[Stage]) -> int:
    return sum(
        1 << _choice(name, Stage) for name in ({names} if isinstance(names, str) else {*names})
    )


def _path(folder: Folder) -> str | None:
    return None if folder is None else os.fsdecode(folder)


def _filters(metadata: Metadata | None) -> list[str] | None:
    if metadata is None:
        return None
    filters = []
    for key, given in metadata.items():
        values = [given] if isinstance(given, str) else list(given)
        if not values:  # it would vanish from the filters, and so hide nothing
            raise ValueError(f"the metadata key {key!r} has no value")
        filters += [f"{key}={value}" for value in values]
    return filters


class Library:
    """An artifact that skillc built. Any number of threads may share one.

    `verify` hashes every byte now, instead of what is used when it is used. `copy` reads the file
    into memory instead of mapping it, so that writing over the file does no harm.
    """

    __slots__ = ("__weakref__", "_handle")

    def __init__(
        self, path: str | os.PathLike[str], *, verify: bool = False, copy: bool = False
    ) -> None:
        try:
            self._handle = Handle(os.fsencode(path), True, verify, copy)
        except ArtifactError as error:
            raise type(error)(f"{os.fsdecode(path)}: {error}") from None

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview, *, verify: bool = False) -> Library:
        """Opens a copy of an artifact that is in memory."""
        library = cls.__new__(cls)
        library._handle = Handle(data, False, verify, True)
        return library

    def close(self) -> None:
        """Calls that are under way finish; later ones raise ClosedError. Results stay valid."""
        self._handle.close()

    @property
    def closed(self) -> bool:
        return self._handle.is_closed()

    def __enter__(self) -> Library:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def search(
        self,
        text: str = "",
        limit: int = 10,
        *,
        why: bool = False,
        earlier: Iterable[str] = (),
        min_confidence: float | None = None,
        without: Stage | Iterable[Stage] = (),
        seeds: Mapping[str, float] | None = None,
        pin: Iterable[str] = (),
        exclude: Iterable[str] = (),
        paths: Iterable[str] = (),
        metadata: Metadata | None = None,
    ) -> list[Hit]:
        """The best skills for a task first, with their prerequisites."""
        filters = None if metadata is None else _filters(metadata)
        stages = _stages(without) if without else 0
        return self._handle.search(
            text, limit, seeds, pin, exclude, paths, filters, earlier, min_confidence, stages, why
        )

    def bundle(
        self,
        text: str = "",
        budget: int | None = 4000,
        *,
        max_bytes: int | None = None,
        have: Iterable[str] = (),
        delivered: str | None = None,
        materialize: Folder = None,
        earlier: Iterable[str] = (),
        min_confidence: float | None = None,
        without: Stage | Iterable[Stage] = (),
        format: Format = "markdown",
        limit: int = 10,
        seeds: Mapping[str, float] | None = None,
        pin: Iterable[str] = (),
        exclude: Iterable[str] = (),
        paths: Iterable[str] = (),
        metadata: Metadata | None = None,
    ) -> Bundle:
        """What to read for a task, in at most `budget` tokens, less the ids in `have`."""
        query = (text, limit, seeds, pin, exclude, paths, _filters(metadata))
        judging = (earlier, min_confidence, _stages(without))
        limits = (budget, max_bytes, have, _choice(format, Format), delivered)
        return self._handle.bundle(*query, *judging, *limits, _path(materialize))

    def conversation(self, **options: Any) -> Conversation:
        """Begins a conversation. The options are those of `bundle`, for each of its turns."""
        earlier, delivered = options.pop("earlier", ()), options.pop("delivered", None)
        turns = [earlier] if isinstance(earlier, str) else list(earlier)
        return Conversation(self, options, turns, delivered or "")

    def catalog(
        self,
        budget: int | None = None,
        *,
        max_bytes: int | None = None,
        format: Format = "markdown",
        pin: Iterable[str] = (),
        exclude: Iterable[str] = (),
        paths: Iterable[str] = (),
        metadata: Metadata | None = None,
    ) -> Bundle:
        """The name and description of every visible skill that fits."""
        query = ("", None, None, pin, exclude, paths, _filters(metadata), None, None, 0)
        return self._handle.catalog(*query, budget, max_bytes, None, _choice(format, Format), None)

    def read(self, id: str, level: Level = "full", *, materialize: Folder = None) -> str:
        """The text of a skill, file or atom. Raises UnicodeDecodeError if a file is not UTF-8."""
        return self.read_bytes(id, level, materialize=materialize).decode()

    def read_bytes(self, id: str, level: Level = "full", *, materialize: Folder = None) -> bytes:
        """As `read`; for a file in full, these are its original bytes."""
        return self._handle.read_text(id, _choice(level, Level), _path(materialize))

    def find(self, id: str) -> Skill | File | Atom:
        """Takes SKILL, SKILL:FILE, SKILL#fragment or SKILL:FILE#fragment."""
        return self._handle.look_up(id)

    def skill(self, id: str) -> Skill:
        """The skill with that id or name."""
        found = self.find(id)
        if not isinstance(found, Skill):
            raise ValueError(f"{id!r} is not the id of a skill")
        return found

    def files(self, skill: str) -> list[File]:
        """A skill's files, SKILL.md first."""
        return self._handle.parts(skill, _FILES)

    def atoms(self, skill: str) -> list[Atom]:
        """A skill's atoms, in the order of its files."""
        return self._handle.parts(skill, _ATOMS)

    def edges(self, skill: str, *, incoming: bool = False) -> list[Edge]:
        """The edges that leave a skill, or those that lead to it."""
        return self._handle.parts(skill, _INCOMING if incoming else _EDGES)

    @property
    def info(self) -> Info:
        return self._handle.info()

    def __len__(self) -> int:
        return self.info.skills

    def __iter__(self) -> Iterator[Skill]:
        """Every skill, by id, whether or not a model may see it."""
        return iter(self._handle.skills())

    def __contains__(self, item: str | Skill) -> bool:
        try:
            self.find(item.id if isinstance(item, Skill) else item)
        except (NotFoundError, AmbiguousError) as error:
            return isinstance(error, AmbiguousError)
        return True


@dataclass
class Conversation:
    """Bundles that build on each other. Save `earlier` and `delivered` to go on another day."""

    library: Library = field(repr=False)
    options: dict[str, Any] = field(default_factory=dict)
    earlier: list[str] = field(default_factory=list)
    delivered: str = ""

    def bundle(self, text: str, **options: Any) -> Bundle:
        """What this turn needs and the agent lacks. Takes the keywords of Library.bundle."""
        given = self.options | options
        bundle = self.library.bundle(text, earlier=self.earlier, delivered=self.delivered, **given)
        self.earlier = [*self.earlier, text][-_MAX_EARLIER_TURNS:]
        self.delivered = bundle.delivered
        return bundle

    def forget(self) -> None:
        """Call it when the agent's context has been compacted. The subject is kept."""
        self.delivered = ""
