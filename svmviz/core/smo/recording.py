"""The loop of SMO: choose a pair, take its step, and write it in the log."""

from svmviz.core.arrays import Floats, Ints
from svmviz.core.compiled import compiled, compiled_helper, compiled_inline
from svmviz.core.smo import log as column
from svmviz.core.smo.rules import Memory, Why, choose
from svmviz.core.smo.step import take_step
from svmviz.core.svm.kernels import add_multiple
from svmviz.core.svm.state import State, load_row, objectives, violating_pair

GOING, CONVERGED, STALLED, STRAYED = range(4)

_RUNAWAY = 1e100  # With an indefinite kernel and no bound, α can grow for ever. This stops it short of overflow.


@compiled
def follow_rule(
    s: State, rule: int, memory: Memory, passes: int, tol: float, log: Floats, steps: int, stop: int, taken: Ints
) -> tuple[int, int]:
    """Go on from `steps` until `stop`. Returns the step count, and why it ended.

    `taken` holds the first choices of an earlier run, if any. The rule has strayed as soon as it chooses otherwise.
    """
    riser, faller, violation = violating_pair(s)
    while violation > tol:
        if steps == stop:
            return steps, GOING
        i, j, why_i, why_j = choose(s, rule, memory, passes, tol, riser, faller)
        if i < 0 or violation > _RUNAWAY:
            return steps, STALLED
        choice = i, j, why_i.value, why_j.value
        if steps < len(taken) and choice != _choice_at(taken, steps):
            return steps, STRAYED
        moved, (riser, faller, violation) = _logged_step(s, choice, log[steps])
        if not moved:
            return steps, STALLED
        steps += 1
    return steps, CONVERGED


@compiled
def follow_choices(s: State, choices: Ints, log: Floats) -> int:
    """Take a step on each of these pairs, and log it even if nothing moves. Returns how many, fewer if α runs away."""
    for steps in range(len(choices)):
        load_row(s, choices[steps, column.I], s.rows[0])
        _logged_step(s, _choice_at(choices, steps), log[steps])
        if log[steps, column.VIOLATION] > _RUNAWAY:
            return steps + 1
    return len(choices)


@compiled
def follow_values(s: State, pairs: Ints, beta: Floats, b: Floats, log: Floats) -> None:
    """Log another program's steps, which give these pairs these β, and end with these b."""
    for steps in range(len(pairs)):
        i, j = pairs[steps, 0], pairs[steps, 1]
        load_row(s, i, s.rows[0])
        load_row(s, j, s.rows[1])
        _log_before(s, (i, j, Why.BY_HAND.value, Why.BY_HAND.value), log[steps])
        for which in range(2):
            k = pairs[steps, which]
            add_multiple(s.gradient, beta[steps, which] - s.beta[k], s.rows[which])
            s.beta[k] = beta[steps, which]
        s.b[0] = b[steps]
        _log_after(s, i, j, log[steps])


@compiled_helper
def _choice_at(choices: Ints, k: int) -> tuple[int, int, int, int]:
    return choices[k, column.I], choices[k, column.J], choices[k, column.WHY_I], choices[k, column.WHY_J]


@compiled_helper
def _logged_step(s: State, choice: tuple[int, int, int, int], entry: Floats) -> tuple[bool, tuple[int, int, float]]:
    """`take_step`, written into `entry`. Returns whether the pair moved, and the maximal violating pair after it."""
    _log_before(s, choice, entry)
    moved = take_step(s, choice[0], choice[1])
    return moved, _log_after(s, choice[0], choice[1], entry)


@compiled_inline
def _log_before(s: State, choice: tuple[int, int, int, int], entry: Floats) -> None:
    i, j, why_i, why_j = choice
    b = s.b[s.group[i]]
    entry[column.I], entry[column.J], entry[column.WHY_I], entry[column.WHY_J] = i, j, why_i, why_j
    entry[column.OLD_I], entry[column.OLD_J], entry[column.OLD_B] = s.beta[i], s.beta[j], b
    entry[column.ERROR_I], entry[column.ERROR_J] = s.gradient[i] + b, s.gradient[j] + b
    entry[column.K_IJ] = s.rows[0, j]


@compiled_inline
def _log_after(s: State, i: int, j: int, entry: Floats) -> tuple[int, int, float]:
    riser, faller, violation = violating_pair(s)
    entry[column.NEW_I], entry[column.NEW_J] = s.beta[i], s.beta[j]
    entry[column.FIRST_B], entry[column.LAST_B] = s.b[0], s.b[-1]
    _, entry[column.DUAL], entry[column.PRIMAL] = objectives(s)
    support = 0
    for k in range(len(s.beta)):
        support += s.beta[k] != 0
    entry[column.VIOLATION], entry[column.SUPPORT] = violation, support
    return riser, faller, violation
