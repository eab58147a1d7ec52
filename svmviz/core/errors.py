"""The two ways in which work ends early, and the checkpoints at which long work is watched."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Remedy:
    """A change of settings that a message suggests, which the window offers as a button."""

    label: str
    changes: Mapping[str, Any]


class InputError(ValueError):
    """A bad file or setting. The text names the cause and what to do."""

    def __init__(self, text: str, remedy: Remedy | None = None) -> None:
        super().__init__(text)
        self.remedy = remedy


class FileError(InputError):
    """One whose text says which file it is about."""


@contextmanager
def naming_file(opening: str) -> Iterator[None]:
    """Starts a refusal with this sentence about the file, unless it names its file already."""
    try:
        yield
    except FileError:
        raise
    except InputError as error:
        raise FileError(f"{opening} {error}", error.remedy) from error


class Cancelled(Exception):
    """Raised by a `Checkpoint` to abandon work that nobody waits for any more."""


Checkpoint = Callable[[], None]
"""Called every few milliseconds during long work. It raises `Cancelled` to stop it."""


def carry_on() -> None:
    """The checkpoint of work that is never cancelled."""


class Counting(ABC):
    """A checkpoint that also wants to know how far the work is."""

    @abstractmethod
    def __call__(self) -> None: ...

    @abstractmethod
    def count(self, done: int, total: int) -> None: ...


def in_turn(items: Collection[Item], checkpoint: Checkpoint) -> Iterator[Item]:
    """The parts of a piece of work, with a checkpoint before each."""
    count = checkpoint.count if isinstance(checkpoint, Counting) else lambda done, total: None
    for done, item in enumerate(items):
        count(done, len(items))
        checkpoint()
        yield item
    count(len(items), len(items))
