"""What can go wrong. An error that Python has a name for is of that class too."""


class Error(Exception):
    """The base of this package's exceptions."""


class ArgumentError(Error, ValueError):
    """The library refused an argument."""


class ClosedError(Error, ValueError):
    """The library has been closed."""


class ArtifactError(Error):
    """The artifact cannot be used."""


class ReadError(ArtifactError, OSError):
    """The file cannot be opened or mapped."""


class NotArtifactError(ArtifactError):
    """It is some other kind of file."""


class UnsupportedError(ArtifactError):
    """It needs a newer reader, or a different text analyser."""


class DamagedError(ArtifactError):
    """A checksum or a bound does not hold."""


class WriteError(Error, OSError):
    """A skill's files cannot be written to disk."""


class NotFoundError(Error, LookupError):
    """Nothing has that id."""


class AmbiguousError(Error, LookupError):
    """Several skills have that name; the message lists their ids."""


# By skillrt_status. The first stands for any status that is not listed.
BY_STATUS = (
    Error,
    ArgumentError,
    MemoryError,
    ReadError,
    NotArtifactError,
    UnsupportedError,
    DamagedError,
    NotFoundError,
    AmbiguousError,
)
