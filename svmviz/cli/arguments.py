"""The command line's grammar. The settings' flags come from their declarations."""

import argparse
import re
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from svmviz.cli.paths import Frames, Input, Output
from svmviz.core.data.dataset import label_text
from svmviz.core.data.samples import SHAPES
from svmviz.core.errors import InputError
from svmviz.core.notation import read_number
from svmviz.core.study.design import COLOURS, PRESETS
from svmviz.core.svm.settings import SETTINGS
from svmviz.core.svm.spec import Spec

COMMANDS = {
    "train": "Train on a file, report the result, and save a figure, animation, trace or model.",
    "predict": "Predict a file's points from a saved model, ours or LIBSVM's.",
    "search": "Choose C and gamma by cross-validation over a grid.",
    "compare": "Draw the same points under several settings.",
    "check": "Check the trace or the final alpha of your own SMO, or of a whole class's.",
    "exercise": "Write a different small problem for each student, with a question sheet and a key.",
}
RECORDING = ("rule", "max_steps", "passes")
_OWN_KERNELS = ' Or precomputed, or a formula in dot, dist, x1, z1, gamma and those names, such as "(dot + 1)^2".'
_TAKE_ANY_TEXT = ("--libsvm", "--kernel", "--title", "--xlabel", "--ylabel")
_FILE = f"a data file, a saved .svmviz experiment, or a sample: {', '.join(SHAPES)}"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def parse(words: Sequence[str]) -> argparse.Namespace:
    if not words or words[0] not in COMMANDS:
        if len(words) > 1 and words[0].isalpha() and not words[1].startswith("-"):
            raise InputError(f"{words[0]!r} is an unrecognized command. Choose from {', '.join(COMMANDS)}.")
        return _window_parser().parse_args(words, argparse.Namespace(command=None))
    command = words[0]
    parser = _Parser(prog=f"svmviz {command}", description=COMMANDS[command], allow_abbrev=False)
    _GRAMMARS[command](parser)
    return parser.parse_args(_joined(words[1:]), argparse.Namespace(command=command))


def flag_words(name: str, value: Any) -> list[str]:
    """The words that `parse` reads as this value."""
    if value is None:
        return []
    if isinstance(value, bool):
        return [_flag(name if value else f"no_{name}")]
    if isinstance(value, dict | tuple):
        value = [f"{label_text(label)}={label_text(weight)}" for label, weight in dict(value).items()]
    text = ",".join(value) if isinstance(value, list) else label_text(value)
    return [f"{_flag(name)}={text}"] if text.startswith("-") else [_flag(name), text]


def _flag(name: str) -> str:
    return "-C" if name == "C" else f"--{name.replace('_', '-')}"


def _joined(words: Sequence[str]) -> list[str]:
    """argparse takes a value that starts with a minus for a flag, unless "=" joins it to its own."""
    joined: list[str] = []
    for word in words:
        is_rewording = "--reword" in joined[-2:]
        wants_value = joined and joined[-1].startswith("-") and "=" not in joined[-1] and not is_rewording
        if wants_value and (joined[-1] in _TAKE_ANY_TEXT or re.match(r"-[\d.]", word)):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _window_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="svmviz",
        usage="svmviz [FILE]\n       svmviz COMMAND ... [--help]",
        description="Watch a support vector machine being trained. Without a command, this opens the window.",
        epilog="commands:\n" + "\n".join(f"  {name:10}{text}" for name, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", metavar="FILE", nargs="?", help=f"a .toml lesson, {_FILE}")
    parser.add_argument("--version", action="store_true", help="print the version")
    return parser


def _add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Input, metavar="FILE", help=_FILE)


def _add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _add_problem(parser: argparse.ArgumentParser, *, recording: bool = False) -> None:
    """The file, and the settings to train on it with."""
    _add_file(parser)
    group = parser.add_argument_group("settings")
    group.add_argument("--features", type=_words, metavar="A,B", help="columns to train on, by name or number from 1")
    group.add_argument("--label", metavar="NAME", help="the label's column, by name or number from 1")
    for name, spec in SETTINGS.items():
        if recording or name not in RECORDING:
            choices = f" One of {', '.join(spec.choices)}." if spec.choices else ""
            choices += _OWN_KERNELS * (name == "kernel")
            group.add_argument(_flag(name), help=spec.help + choices, **_kind(spec))
    group.add_argument("--libsvm", metavar="LINE", help="an svm-train option line, with LIBSVM's defaults, instead")


def _kind(spec: Spec) -> dict[str, Any]:
    if spec.kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if spec.kind is tuple:
        return {"type": _weights, "metavar": "balanced|LABEL=W,..."}
    return {"metavar": "NAME"} if spec.choices else {"type": _number, "metavar": "N"}


def _add_testing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--test", type=Input, metavar="FILE", help="score the model on this file too")
    parser.add_argument(
        "--holdout", type=_number, metavar="SHARE", help="test on this share of the points, such as 0.3"
    )


def _add_train(parser: argparse.ArgumentParser) -> None:
    _add_problem(parser, recording=True)
    _add_testing(parser)
    parser.add_argument("--folds", type=int, metavar="K", help="report a K-fold cross-validation score")
    parser.add_argument(
        "--classes", type=_words, metavar="A,B", help="the two of many classes to step through or see edge on"
    )
    parser.add_argument("--model", type=Output, metavar="F", help="save the model in LIBSVM's format")
    parser.add_argument("--trace", type=Output, metavar="F.csv", help="save every step")
    parser.add_argument(
        "--worked", type=Output, metavar="F.md|tex", help="save steps with their arithmetic written out"
    )
    parser.add_argument("--steps", type=_numbers(2), default=[1, 10], metavar="FIRST,LAST", help="for --worked")
    parser.add_argument(
        "--animation",
        type=Frames,
        metavar="F.gif|html",
        help="save the run as a GIF or a web page, or F.png|svg|pdf for frames",
    )
    parser.add_argument("--sweep", type=_named, metavar="sigma=FROM,TO", help="animate a setting instead of the run")
    parser.add_argument(
        "--frames", type=int, metavar="N", help="at most this many frames (100; for a run on a page, 1000)"
    )
    _add_figure(parser)
    _add_json(parser)


def _add_predict(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Input, metavar="MODEL", help="a model file")
    _add_file(parser)
    _add_json(parser)


def _add_search(parser: argparse.ArgumentParser) -> None:
    _add_problem(parser)
    _add_testing(parser)
    parser.add_argument("--folds", type=int, metavar="K", help="the number of folds (default 5)")
    for flag, what in ("--log2c", "log2 C"), ("--log2g", "log2 gamma"), ("--nus", "nu, for the types without C"):
        parser.add_argument(flag, type=_numbers(3), metavar="FROM,TO,STEP", help=f"the range of {what}")
    _add_figure(parser, of_points=False)
    _add_json(parser)


def _add_compare(parser: argparse.ArgumentParser) -> None:
    _add_problem(parser)
    text = "a setting and its values. Give it twice for a grid"
    parser.add_argument("--vary", type=_named, action="append", required=True, metavar="sigma=0.3,1,4", help=text)
    _add_figure(parser, required=True)


def _add_check(parser: argparse.ArgumentParser) -> None:
    _add_problem(parser)
    text = "a trace, or a final alpha and b; or a folder of them. If FILE is a folder, each has its own problem there"
    parser.add_argument("submissions", type=Input, nargs="+", metavar="SUBMISSION", help=text)
    parser.add_argument("--marks", type=Output, metavar="MARKS.csv", help="save a row of marks for each")
    _add_figure(parser)
    _add_json(parser)


def _add_exercise(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--students", type=int, required=True, metavar="N", help="how many problems to write")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="which problems (default 0)")
    parser.add_argument(
        "--out", type=Output, required=True, metavar="FOLDER", help="where to save them, replacing nothing"
    )
    parser.add_argument("--format", choices=("md", "tex"), default="md", help="Markdown (the default) or LaTeX")


_GRAMMARS = {
    "train": _add_train,
    "predict": _add_predict,
    "search": _add_search,
    "compare": _add_compare,
    "check": _add_check,
    "exercise": _add_exercise,
}


def _add_figure(parser: argparse.ArgumentParser, *, required: bool = False, of_points: bool = True) -> None:
    group = parser.add_argument_group("figure")
    group.add_argument("--figure", type=Output, metavar="F.png|svg|pdf", required=required, help="save the picture")
    if of_points:
        group.add_argument("--view", metavar="plane|margin|slice|pca", help="how to look at the points")
        group.add_argument("--axes", type=_words, metavar="A,B", help="a slice's features, or its components' numbers")
    group.add_argument("--title", help="its title, instead of the settings")
    for axis in "xy":
        group.add_argument(f"--{axis}label", metavar="TEXT", help=f"the label of its {axis} axis, or '' for none")
        group.add_argument(f"--{axis}lim", type=_numbers(2), metavar="LOW,HIGH", help=f"the limits of its {axis} axis")
    group.add_argument("--legend", action=argparse.BooleanOptionalAction, help="whether it has a legend")
    text = "print NEW for the legend entry or caption OLD, or '' for nothing. In a caption, # stands for a number"
    group.add_argument("--reword", nargs=2, action="append", default=[], metavar=("OLD", "NEW"), help=text)
    group.add_argument("--preset", choices=PRESETS, help="a size, font and colours, which other flags can change")
    group.add_argument("--size", type=_numbers(2), metavar="W,H", help="its width and height in cm")
    group.add_argument("--dpi", type=int, metavar="N", help="its resolution")
    group.add_argument("--font-size", type=_number, metavar="PT", help="the size of its text")
    group.add_argument("--colours", choices=COLOURS)


def _number(text: str) -> float:
    try:
        return read_number(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"give a number, not {text!r}") from None


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.replace("，", ",").split(",")]


def _numbers(count: int) -> Callable[[str], list[float]]:
    def numbers(text: str) -> list[float]:
        if len(values := [_number(word) for word in _words(text)]) != count:
            raise argparse.ArgumentTypeError(f"give {count} numbers with commas between them, not {text!r}")
        return values

    return numbers


def _named(text: str) -> tuple[str, str]:
    name, equals, values = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"give a setting and its values, such as sigma=0.3,1, not {text!r}")
    return "C" if name.strip().lower() == "c" else name.strip().lower(), values


def _weights(text: str) -> str | dict[str, float]:
    if "=" not in text:
        return text
    try:
        pairs = (word.split("=") for word in _words(text))
        return {label.strip(): read_number(weight) for label, weight in pairs}
    except ValueError:
        raise argparse.ArgumentTypeError(f"give balanced, or weights such as 1=5,-1=1, not {text!r}") from None
