"""The entry point. Each command's module is imported only when it runs, so that start-up stays short."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from svmviz.cli.arguments import parse
from svmviz.cli.paths import check_paths
from svmviz.cli.progress import INTERRUPTED, showing_progress
from svmviz.core.errors import InputError
from svmviz.core.process_wide import collector_paused


def main(words: Sequence[str] | None = None) -> int:
    """0 when done, 1 when `check` found a fault or training did not converge, and 2 for bad input."""
    atexit.register(gc.freeze)  # Python would take a fifth of a second to collect what the system frees anyway.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # Not every terminal can show σ. Files and pipes get UTF-8, which Windows would not choose.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        arguments = parse(sys.argv[1:] if words is None else words)
        if arguments.command is not None:
            with showing_progress() as progress:
                check_paths(arguments)
                with collector_paused:
                    command = import_module(f"svmviz.cli.{arguments.command}")
                return command.run(arguments, progress)
        if arguments.version:
            print("svmviz", import_module("importlib.metadata").version("svmviz"))
        else:
            import_module("svmviz.cli.window").run_window(arguments.file)
    except InputError as error:
        print(f"svmviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has all it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
