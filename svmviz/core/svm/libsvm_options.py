"""LIBSVM's option line, read into settings and written from them."""

import re
from dataclasses import dataclass
from typing import Any

from svmviz.core.data.dataset import Label, label_text
from svmviz.core.errors import InputError
from svmviz.core.svm.kernel_types import KERNELS
from svmviz.core.svm.own_kernels import PRECOMPUTED
from svmviz.core.svm.settings import SPECS, Settings

_NAMES = {f"-{spec.libsvm}": name for name, spec in SPECS.items() if spec.libsvm}
_NUMBERED = {
    "svm": dict(enumerate(("c-svc", "nu-svc", "one-class", "epsilon-svr", "nu-svr"))),
    "kernel": {each.libsvm.option: each.name for each in (*KERNELS.values(), PRECOMPUTED) if each.libsvm},
}
_SPEED_FLAGS = ("-h", "-m")  # Shrinking and the cache's size do not change the model.
_PROGRAM = re.compile(r"(.*[/\\])?svm-?train(\.exe)?")
_WEIGHT = re.compile(r"-w[-+]?\d{1,10}")


@dataclass(frozen=True)
class Options:
    settings: Settings
    folds: int | None = None
    """From -v."""


def parse_options(line: str, features: int) -> Options:
    """What the line leaves out takes LIBSVM's default, not ours."""
    defaults = Settings(gamma=1 / max(features, 1), coef0=0.0, rule="second-order")
    settings, folds = defaults, None
    weights: dict[float, float] = {}
    for flag, word in _flags(line):
        try:
            value = _number(word)
            if flag == "-v":
                folds = _folds(value)
            elif _WEIGHT.fullmatch(flag):
                # LIBSVM multiplies the weights of a class that is named twice.
                weights[int(flag[2:])] = weights.get(int(flag[2:]), 1) * value
                settings = settings.but(class_weight=weights)
            elif (flag, value) == ("-g", 0):  # LIBSVM's way to ask for the default.
                settings = settings.but(gamma=defaults.gamma)
            elif flag not in _SPEED_FLAGS:
                settings = settings.but(**{_NAMES[flag]: _setting(_NAMES[flag], value)})
        except InputError as error:
            raise InputError(f"{flag} {word}: {error}") from None
    return Options(settings, folds)


def option_line(settings: Settings) -> str:
    """The options that train this model in LIBSVM. The settings are resolved, with a weight for each label or none."""
    assert not isinstance(settings.class_weight, str), "balanced weights depend on the data"
    if settings.kernel_type.libsvm is None:
        raise InputError(f"LIBSVM has no {settings.kernel_type.name} kernel. Choose another, or use scikit-learn.")
    if settings.scale:
        raise InputError("svm-train has no option that standardises. Switch standardising off, or use scikit-learn.")
    words = []
    for flag, name in _NAMES.items():
        value = getattr(settings, name)
        goes_without_saying = name in ("probability", "tol") and value == getattr(Settings, name)
        if settings.uses(name) and not goes_without_saying:
            numbers = {choice: number for number, choice in _NUMBERED.get(name, {}).items()}
            words += [flag, label_text(numbers.get(value, value))]
    for label, weight in (settings.uses("class_weight") and settings.class_weight) or ():
        if not is_libsvm_label(label):
            raise InputError(f"svm-train weights classes by whole number, not as {label!r}. Number the classes.")
        words += [f"-w{label_text(label)}", label_text(weight)]
    return " ".join(words)


def is_libsvm_label(label: Label) -> bool:
    """LIBSVM keeps a class's label in a C int."""
    return not isinstance(label, str) and label % 1 == 0 and abs(label) < 2**31


def _flags(line: str) -> list[tuple[str, str]]:
    """Each flag with its value. Slides and PDFs turn quotes and minus signs into look-alikes."""
    words = re.sub("[−–]", "-", line).strip().strip("'\"‘’“”").split()
    files = 0
    if words and _PROGRAM.fullmatch(words[0]):
        words, files = words[1:], 2  # A whole command ends with its data file and model file.
    flags = []
    while len(words) > files or any(word.startswith("-") for word in words):
        flag = words.pop(0)
        if flag == "-q":
            continue
        if flag not in (*_NAMES, *_SPEED_FLAGS, "-v") and not _WEIGHT.fullmatch(flag):
            known = " ".join([*_NAMES, *_SPEED_FLAGS, "-wi", "-v", "-q"])
            raise InputError(f"{flag!r} is not a LIBSVM option. Choose from {known}, as in -c 10 -w1 2.")
        if not words or re.match("-[a-z]", words[0]):
            raise InputError(f"{flag} needs a number after it.")
        flags.append((flag, words.pop(0)))
    return flags


def _number(word: str) -> float:
    try:
        return int(word) if re.fullmatch(r"[-+]?\d{1,15}", word) else float(word)
    except ValueError:
        raise InputError("the value must be a number.") from None


def _folds(value: float) -> int:
    if value % 1 or value < 2:
        raise InputError("the number of folds must be a whole number, 2 or more.")
    return int(value)


def _setting(name: str, value: float) -> Any:
    if name not in _NUMBERED:
        return value
    choices = ", ".join(f"{number} ({choice})" for number, choice in _NUMBERED[name].items())
    if value not in _NUMBERED[name]:
        raise InputError(f"there is no such {SPECS[name].label.lower()}. Choose from {choices}.")
    return _NUMBERED[name][int(value)]
