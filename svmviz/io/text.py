"""From a path to bytes, and from bytes to text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from svmviz.core.errors import FileError, InputError

MAX_BYTES = 200_000_000
MAX_SAVED_BYTES = 2_000_000_000
"""For experiments and models, in which a number can take ten times the room that it took in its data file."""

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
_ALIKE = bytes.maketrans(b"123456789;\t\r", b"000000000,,,")
_NOT_TEXT = "The file is not text in UTF-8, UTF-16, GBK or Windows-1252. Save the data as UTF-8 CSV."


def check_bytes(count: int, subject: str, limit: int = MAX_BYTES) -> None:
    if count > limit:
        raise InputError(
            f"{subject} takes {-(-count // 10**6):,} MB, and the limit is {limit // 10**6:,} MB. Save a part of it."
        )


def read_bytes(path: str | Path, limit: int = MAX_BYTES) -> bytes:
    path = Path(path)
    try:
        if path.exists() and not path.is_file():
            raise FileError(f"{path} is a {'folder' if path.is_dir() else 'device or pipe'}. Choose a file.")
        check_bytes(path.stat().st_size, path.name, limit)
        return path.read_bytes()
    except FileNotFoundError as error:
        raise FileError(f"{path} does not exist. Check the name and the folder.") from error
    except PermissionError as error:
        raise FileError(f"There is no permission to read {path}. Close it in other programs, or copy it.") from error
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}. Check the name and the disk.") from error


@contextmanager
def unpacking(if_damaged: str) -> Iterator[None]:
    """A damaged binary file fails in too many ways to list, and some are not an Exception."""
    try:
        yield
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise InputError(if_damaged) from error


def decode(content: bytes) -> str:
    """The text, with every kind of line end made a newline."""
    import chardet

    try:
        text = content.decode(chardet.detect(_words(content), include_encodings=_ENCODINGS)["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        raise InputError(_NOT_TEXT) from error
    if "\0" in text:
        raise InputError(_NOT_TEXT)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _words(content: bytes) -> bytes:
    """A table's text, each cell once. chardet expects prose, and is misled by numbers and by labels that repeat."""
    lines = dict.fromkeys(content[:5_000_000].translate(_ALIKE).split(b"\n"))
    cells = dict.fromkeys(b",".join(lines).replace(b"0 ", b"0,").split(b","))
    return b",".join(cell for cell in cells if cell.strip(b"0+-.eE "))
