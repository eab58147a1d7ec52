"""The same problem solved by several rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.models.run import Run
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import run_of

_MOST_STEPS = 200_000


def race(experiment: Experiment, rules: Sequence[str], checkpoint: Checkpoint = carry_on) -> Iterator[Run]:
    """Each rule's finished run, from the same start. They run in turn, so that their times can be compared."""
    problem = run_of(experiment.live(), checkpoint).training  # Shared, and with it the matrix of a user's own kernel.
    for rule in rules:
        settings = problem.settings.but(rule=rule, max_steps=min(problem.settings.max_steps, _MOST_STEPS))
        start = partial(Run, replace(problem, settings=settings), (), checkpoint)
        start().record(1)  # Compile untimed.
        run = start().record(checkpoint=checkpoint)
        # One wait for the window's thread would swamp a short time, so those get three more tries.
        tries = [start().record() for _ in range(3 if run.seconds < 0.02 else 0)]
        yield min([run, *tries], key=lambda each: each.seconds)
