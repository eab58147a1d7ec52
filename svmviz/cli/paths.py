"""The types of the arguments that name files. Declaring one is all that a command does to have its outputs checked."""

from argparse import Namespace
from pathlib import Path


class Input(str):
    pass


class Output(str):
    pass


class Frames(str):
    """An animation, which may be a file for each of `--frames`."""


def check_paths(arguments: Namespace) -> None:
    """Before any work, refuse outputs that would destroy an input or each other."""
    from svmviz.io.atomic import check_outputs  # --help should not wait for the readers.

    words = [word for value in vars(arguments).values() for word in (value if isinstance(value, list) else [value])]
    outputs: list[str | Path] = [word for word in words if isinstance(word, Output)]
    for word in words:
        if isinstance(word, Frames):
            from svmviz.export.animating import animation_paths

            outputs += animation_paths(Path(word), arguments.frames)
    check_outputs(outputs, [word for word in words if isinstance(word, Input)])
