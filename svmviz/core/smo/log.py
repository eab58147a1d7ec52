"""The columns of a run's log, which has a row for each step."""

from svmviz.core.arrays import Floats
from svmviz.core.compiled import compiled

I, J, WHY_I, WHY_J = range(4)  # noqa: E741
CHOICE = slice(I, WHY_J + 1)
# Before the step.
OLD_I, OLD_J, ERROR_I, ERROR_J, K_IJ, OLD_B = range(4, 10)
# After it. The ν types have a b for each sign.
NEW_I, NEW_J, FIRST_B, LAST_B, DUAL, PRIMAL, VIOLATION, SUPPORT = range(10, 18)
WIDTH = 18


@compiled
def wind(log: Floats, start: int, stop: int, beta: Floats) -> None:
    """Take `beta` from position `start` to position `stop`, forwards or backwards."""
    for k in range(start, stop):
        beta[int(log[k, I])], beta[int(log[k, J])] = log[k, NEW_I], log[k, NEW_J]
    for k in range(start - 1, stop - 1, -1):
        beta[int(log[k, I])], beta[int(log[k, J])] = log[k, OLD_I], log[k, OLD_J]
