"""Writing a file so that nothing else is lost, and a failure leaves the old one whole."""

import errno
import os
import secrets
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from svmviz.core.errors import Checkpoint, InputError, carry_on, in_turn

_FULL = "the disk is full. Free some space, or save to another disk"
_READ_ONLY = "the file or its folder is read-only, or another program holds it. Save it somewhere else"
_NO_FOLDER = "a file stands where a folder is needed. Choose another folder"
_CAUSES: dict[int | None, str] = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EACCES: _READ_ONLY,
    errno.EPERM: _READ_ONLY,
    errno.EROFS: _READ_ONLY,
    errno.ENOENT: "its folder does not exist. Create the folder, or choose another",
    errno.ENOTDIR: _NO_FOLDER,
    errno.EEXIST: _NO_FOLDER,
    errno.EISDIR: "a folder has that name. Choose another name",
}


def check_outputs(outputs: Iterable[str | Path], inputs: Iterable[str | Path] = ()) -> None:
    """Refuse an output that is an input, another output, a pipe or a device."""
    read = {_identity(path) for path in inputs if os.path.lexists(path)}
    written = set()
    for path in outputs:
        with suppress(OSError):  # Writing will name the cause.
            if Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir():
                raise InputError(f"Cannot save {path}: it is a device or pipe. Choose a file.")
        if (file := _identity(path)) in read:
            raise InputError(f"Cannot save {path}: that would replace an input file. Choose another name.")
        if file in written:
            raise InputError(f"Cannot save {path}: two outputs would be the same file. Give each its own name.")
        written.add(file)


def _identity(path: str | Path) -> object:
    """It is equal for all the names of one file, even of one that does not exist yet."""
    with suppress(OSError):
        if (status := Path(path).stat()).st_ino:  # Some network drives number every file 0.
            return status.st_dev, status.st_ino
    name = os.path.realpath(path)
    return unicodedata.normalize("NFC", name).lower() if sys.platform in ("win32", "darwin") else name


def write_atomically(path: str | Path, content: bytes) -> None:
    """Write a draft beside the file, then rename it over the file. A symbolic link keeps pointing at it."""
    check_outputs([path])
    target = Path(os.path.realpath(path))
    draft = target.parent / f".svmviz-{secrets.token_hex(6)}.tmp"
    try:
        # A rename would replace even a write-protected file.
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        with draft.open("xb") as file:
            if target.is_file():
                with suppress(OSError):  # Memory sticks and network drives may have no permissions to set.
                    shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise _refusal(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def add_files(files: Mapping[Path, bytes], checkpoint: Checkpoint = carry_on) -> None:
    """Write those that are missing, and their folders. If one is there with other contents, nothing is written."""
    missing = {path: content for path, content in files.items() if not os.path.lexists(path)}
    try:
        for path, content in files.items():
            if path not in missing and not (path.is_file() and path.read_bytes() == content):
                raise InputError(
                    f"{path} exists already, with other contents, so nothing was saved. Choose another folder."
                )
        for path in sorted({path.parent for path in missing}):
            path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _refusal(path, error) from error
    for path, content in in_turn(missing.items(), checkpoint):
        write_atomically(path, content)


def _refusal(path: str | Path, error: OSError) -> InputError:
    cause = _CAUSES.get(error.errno, f"{error.strerror}. Choose another name or folder")
    return InputError(f"Cannot save {path}: {cause}.")
