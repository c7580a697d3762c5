"""Results. They own their data, and outlive the library. native/records.c fills them in order."""

import json
from dataclasses import dataclass, field, fields
from typing import Any, Literal

Level = Literal["full", "core", "summary"]


@dataclass(frozen=True, slots=True)
class Info:
    """What an artifact holds, and what it was built from."""

    format: int
    format_minor: int
    source_digest: str
    commit: str | None
    compiler: str
    skills: int
    files: int
    atoms: int
    edges: int
    size: int


@dataclass(frozen=True, slots=True)
class Skill:
    """A skill. Its id is its folder, from the library's root."""

    id: str
    name: str
    description: str
    replaced_by: str | None
    meets_spec: bool
    manual: bool
    frontmatter_json: str = field(repr=False)
    source: str | None = None  # that it was linked from
    commit: str | None = None  # of that source

    @property
    def frontmatter(self) -> dict[str, Any]:
        """The whole frontmatter, with YAML's own types."""
        parsed: dict[str, Any] = json.loads(self.frontmatter_json)
        return parsed


@dataclass(frozen=True, slots=True)
class File:
    """A file of a skill. Its path is from the skill's folder."""

    id: str
    skill: str
    path: str
    size: int
    mode: int
    sha256: str


@dataclass(frozen=True, slots=True)
class Atom:
    """The smallest piece that makes sense alone. `skill`, `file` and `parent` are ids."""

    id: str
    skill: str
    file: str
    parent: str | None
    kind: str
    heading: str
    first_line: int
    last_line: int
    tokens: int
    binding: bool


@dataclass(frozen=True, slots=True)
class Edge:
    """Reads as "source verb target". The ends are skills' ids, narrowed to atoms if need be."""

    source: str
    verb: str
    target: str
    origin: str
    weight: float
    source_atom: str | None
    target_atom: str | None


@dataclass(frozen=True, slots=True)
class Hit:
    """A skill that a search found. `why` is None unless the search asked for it."""

    skill: Skill
    score: float
    required_by: str | None
    why: str | None
    confidence: float = field(default=0.0, compare=False)
    copies: int = field(default=0, compare=False)

    @property
    def id(self) -> str:
        return self.skill.id

    @property
    def name(self) -> str:
        return self.skill.name

    @property
    def description(self) -> str:
        return self.skill.description


@dataclass(frozen=True, slots=True)
class Item:
    """A part of a bundle. What is in the text has a `level`, and what is omitted a `reason`.

    Only a skill has a `name`, `why`, `score` and `confidence`.
    """

    id: str
    tokens: int
    score: float
    level: Level | None
    reason: str | None
    required_by: str | None
    contradicts: str | None
    name: str | None = None
    why: str | None = None
    confidence: float = 0.0
    copies: int = 0
    required: bool = False


@dataclass(frozen=True, slots=True)
class Bundle:
    """Text for an agent. It is `complete` if nothing that it requires is omitted."""

    text: str = field(repr=False)
    tokens: int
    complete: bool
    skills: tuple[Item, ...]
    atoms: tuple[Item, ...]
    omitted: tuple[Item, ...]
    next: tuple[Item, ...] = ()
    abstained: bool = False
    delivered: str = ""

    def __str__(self) -> str:
        return self.text


def slots_of(record: Any) -> tuple[object, ...]:
    """The descriptors through which the extension sets a record's fields."""
    return tuple(getattr(record, each.name) for each in fields(record))
