"""The same points trained under several settings, to be seen side by side."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from svmviz.core.errors import Checkpoint, InputError, carry_on, in_turn
from svmviz.core.notation import read_number
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Frame, Trainer
from svmviz.core.svm.own_kernels import checked_kernel
from svmviz.core.svm.settings import SVMS

VARIABLE = ("sigma", "gamma", "C", "kernel", "degree", "coef0", "nu", "epsilon")
MAX_PANELS = 36


@dataclass(frozen=True, eq=False)
class Comparison:
    """One frame for each combination of values. The first setting runs along a row, and the second down the rows."""

    changes: list[dict[str, Any]]
    frames: list[Frame]
    columns: int


def parse_values(name: str, text: str) -> list[Any]:
    """A typed list, such as "0.3, 0.6, 1" or "linear, Gaussian"."""
    if name not in VARIABLE:
        raise InputError(f"{name} cannot be varied. Choose from {', '.join(VARIABLE)}.")
    if name == "kernel":
        return [checked_kernel(each) for each in _kernels_in(text)]
    words = text.replace("，", ",").replace(";", ",").replace(",", " ").lower().split()
    try:
        return [read_number(word) for word in words]
    except ValueError:
        raise InputError(f"The values of {name} must be numbers with commas between them, not “{text}”.") from None


def _kernels_in(text: str) -> list[str]:
    """A comma inside brackets belongs to a formula. Spaces part names, but not the pieces of a formula."""
    items, depth = [""], 0
    for letter in text:
        depth += (letter in "(（") - (letter in ")）")
        if letter in ",，;" and depth <= 0:
            items.append("")
        else:
            items[-1] += letter
    return [each for item in items for each in (item.split() if re.fullmatch(r"[a-zA-Z\s]*", item) else [item])]


def compare(
    experiment: Experiment, varied: Mapping[str, Sequence[Any]], checkpoint: Checkpoint = carry_on
) -> Comparison:
    if not 1 <= len(varied) <= 2 or not all(varied.values()):
        raise InputError("Vary one or two different settings, each over at least one value.")
    changes = [dict(zip(varied, values[::-1], strict=True)) for values in product(*reversed(list(varied.values())))]
    if len(changes) > MAX_PANELS:
        raise InputError(f"That makes {len(changes):,} panels, and the limit is {MAX_PANELS}. Give fewer values.")
    settings = [experiment.settings.but(**change) for change in changes]
    for name in varied:
        if not any(each.uses(name) for each in settings):
            model = f"{SVMS[settings[0].svm]} with the {settings[0].kernel_type.title} kernel"
            raise InputError(f"{name} has no effect on {model}. Vary another setting.")
    common, trainer = experiment.live().but(view=None), Trainer()
    frames = [trainer.frame(common.but(settings=each), checkpoint) for each in in_turn(settings, checkpoint)]
    if not any(frame.model for frame in frames):
        raise InputError(frames[0].problem)
    across = len(next(iter(varied.values())))
    if len(varied) == 1 and across > 3:  # One long row is wrapped.
        across = 2 if across == 4 else 3
    return Comparison(changes, frames, across)
