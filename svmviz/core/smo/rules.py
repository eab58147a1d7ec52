"""The five ways to choose a pair, and the loop that records their steps."""

from enum import IntEnum

from svmviz.core.arrays import Floats, Ints
from svmviz.core.compiled import compiled, compiled_helper
from svmviz.core.smo.step import State, best_partner, extremes, load_row, objectives, take_step, violating_pair
from svmviz.core.svm.settings import RULES

SIMPLIFIED, PLATT, WORST_VIOLATOR, MAX_VIOLATING_PAIR, SECOND_ORDER = range(len(RULES))
GOING, CONVERGED, STALLED = range(3)

# A rule's memory between steps: the next point of its sweep, whether this sweep has changed anything, how many sweeps
# in a row have not, whether it visits free points only, and the state of its random numbers.
NEXT, CHANGED, QUIET, FREE_ONLY, RANDOM = range(5)

# The columns of the log, which has a row for each step: first the pair and its values before, then the values after.
I, J, WHY_I, WHY_J, OLD_I, OLD_J, ERROR_I, ERROR_J, K_IJ, OLD_B = range(10)  # noqa: E741
NEW_I, NEW_J, FIRST_B, LAST_B, DUAL, PRIMAL, VIOLATION, SUPPORT = range(10, 18)
LOG_COLUMNS = 18


class Why(IntEnum):
    """How a point came to be chosen."""

    BY_HAND = 0
    NEXT_VIOLATOR = 1
    NEXT_FREE_VIOLATOR = 2
    WORST_FREE_VIOLATOR = 3
    WORST_VIOLATOR = 4
    SMALLEST_ERROR = 5
    LARGEST_ERROR = 6
    LARGEST_GAIN = 7
    AT_RANDOM = 8
    FARTHEST_FREE = 9
    FARTHEST = 10
    ANOTHER_FREE = 11
    ANY_OTHER = 12


Choice = tuple[int, int, Why, Why]
"""(i, j, why i, why j), with i = −1 when the rule gives up."""


@compiled
def record(
    s: State, rule: int, memory: Ints, passes: int, tol: float, log: Floats, steps: int, stop: int
) -> tuple[int, int]:
    """Go on from `steps` until `stop`, convergence or a stall. Returns the step count, and which it was."""
    i, j, violation = violating_pair(s)
    while violation > tol:
        if steps == stop:
            return steps, GOING
        choice = (i, j, Why.SMALLEST_ERROR, Why.LARGEST_ERROR)
        if rule == SIMPLIFIED:
            choice = _simplified(s, memory, passes, tol)
        elif rule == PLATT:
            choice = _platt(s, memory, tol)
        elif rule == WORST_VIOLATOR:
            choice = _worst_violator(s, tol)
        if choice[0] < 0 or violation > 1e100:  # With the sigmoid kernel and no bound, α can run off to overflow.
            return steps, STALLED
        load_row(s, choice[0], s.rows[0])
        if rule == SECOND_ORDER:
            choice = (i, best_partner(s, i), Why.SMALLEST_ERROR, Why.LARGEST_GAIN)
        moved, (i, j, violation) = logged_step(s, choice[0], choice[1], log[steps])
        if not moved:
            return steps, STALLED
        log[steps, WHY_I], log[steps, WHY_J] = choice[2].value, choice[3].value
        steps += 1
    return steps, CONVERGED


@compiled
def logged_step(s: State, i: int, j: int, entry: Floats) -> tuple[bool, tuple[int, int, float]]:
    """`take_step`, written into `entry`. Returns whether the pair moved, and the maximal violating pair after it."""
    b = s.b[s.group[i]]
    entry[I], entry[J], entry[WHY_I], entry[WHY_J] = i, j, Why.BY_HAND.value, Why.BY_HAND.value
    entry[OLD_I], entry[OLD_J], entry[OLD_B] = s.beta[i], s.beta[j], b
    entry[ERROR_I], entry[ERROR_J], entry[K_IJ] = s.gradient[i] + b, s.gradient[j] + b, s.rows[0, j]
    moved = take_step(s, i, j)
    worst = violating_pair(s)
    entry[NEW_I], entry[NEW_J], entry[FIRST_B], entry[LAST_B] = s.beta[i], s.beta[j], s.b[0], s.b[-1]
    _, entry[DUAL], entry[PRIMAL] = objectives(s)
    support = 0
    for k in range(len(s.beta)):
        support += s.beta[k] != 0
    entry[VIOLATION], entry[SUPPORT] = worst[2], support
    return moved, worst


@compiled_helper
def _simplified(s: State, memory: Ints, passes: int, tol: float) -> Choice:
    count = len(s.beta)
    while memory[QUIET] < passes:
        i = _sweep(memory, count)
        if i < 0:
            memory[QUIET] = 0 if memory[CHANGED] else memory[QUIET] + 1
            memory[CHANGED] = 0
        elif _violation(s, i) > tol / 2:
            # Near the end only the few free points can move, and one draw a sweep would usually miss them all.
            # So each sweep without a change doubles the draws.
            for _ in range(min(1 << min(memory[QUIET], 20), count)):
                j = (i + 1 + _random(memory, count - 1)) % count
                if _makes_progress(s, i, j, tol):
                    memory[CHANGED] = 1
                    return i, j, Why.NEXT_VIOLATOR, Why.AT_RANDOM
    return -1, -1, Why.NEXT_VIOLATOR, Why.AT_RANDOM


@compiled_helper
def _platt(s: State, memory: Ints, tol: float) -> Choice:
    while True:
        i = _sweep(memory, len(s.beta))
        if i < 0:
            if not memory[FREE_ONLY] and not memory[CHANGED]:
                return -1, -1, Why.NEXT_VIOLATOR, Why.ANY_OTHER
            # Sweep the free points until they are content, then all the points once.
            memory[FREE_ONLY], memory[CHANGED] = memory[CHANGED], 0
        elif (_is_free(s, i) or not memory[FREE_ONLY]) and _violation(s, i) > tol / 2:
            j, why = _platt_partner(s, memory, i, tol)
            if j >= 0:
                memory[CHANGED] = 1
                return i, j, Why.NEXT_FREE_VIOLATOR if memory[FREE_ONLY] else Why.NEXT_VIOLATOR, why


@compiled_helper
def _platt_partner(s: State, memory: Ints, i: int, tol: float) -> tuple[int, Why]:
    count, farthest, distance = len(s.beta), i, 0.0
    for k in range(count):
        if _is_free(s, k) and s.group[k] == s.group[i] and abs(s.gradient[k] - s.gradient[i]) > distance:
            farthest, distance = k, abs(s.gradient[k] - s.gradient[i])
    if _makes_progress(s, i, farthest, tol):
        return farthest, Why.FARTHEST_FREE
    for free_only in (True, False):
        start = _random(memory, count)
        for offset in range(start, start + count):
            k = offset if offset < count else offset - count
            if (_is_free(s, k) or not free_only) and _makes_progress(s, i, k, tol):
                return k, Why.ANOTHER_FREE if free_only else Why.ANY_OTHER
    return -1, Why.ANY_OTHER


@compiled_helper
def _worst_violator(s: State, tol: float) -> Choice:
    choice, worst = (-1, -1, Why.WORST_VIOLATOR, Why.FARTHEST), (False, 0.0)
    for group in range(len(s.b)):
        riser, faller = extremes(s, group)
        if riser < 0 or faller < 0:
            continue
        low, high = s.gradient[riser], s.gradient[faller]
        for i in range(len(s.beta)):
            rank = (_is_free(s, i), _violation(s, i))
            if s.group[i] == group and rank[1] > tol / 2 and rank > worst:
                # Of the partners that can move, the farthest error is at one end or the other.
                up = high - s.gradient[i] if s.beta[i] < s.upper[i] else 0.0
                down = s.gradient[i] - low if s.beta[i] > s.lower[i] else 0.0
                j = faller if up >= down else riser
                if _makes_progress(s, i, j, tol):
                    why = Why.WORST_FREE_VIOLATOR if rank[0] else Why.WORST_VIOLATOR
                    choice, worst = (i, j, why, Why.FARTHEST), rank
    return choice


@compiled_helper
def _sweep(memory: Ints, count: int) -> int:
    """The sweep's next point, or −1 between sweeps."""
    i = memory[NEXT] if memory[NEXT] < count else -1
    memory[NEXT] = i + 1
    return i


@compiled_helper
def _random(memory: Ints, count: int) -> int:
    """Lehmer's generator, whose whole state is one number that can wait in `memory`."""
    memory[RANDOM] = memory[RANDOM] * 48271 % (2**31 - 1)
    return memory[RANDOM] * count >> 31


@compiled_helper
def _is_free(s: State, k: int) -> bool:
    return (s.lower[k] < s.beta[k]) & (s.beta[k] < s.upper[k])


@compiled_helper
def _violation(s: State, k: int) -> float:
    """How badly one variable breaks its KKT condition, judged by the running b."""
    error = s.gradient[k] + s.b[s.group[k]]
    return abs(error) if (s.beta[k] < s.upper[k] if error < 0 else s.beta[k] > s.lower[k]) else 0.0


@compiled_helper
def _makes_progress(s: State, i: int, j: int, tol: float) -> bool:
    riser, faller = (i, j) if s.gradient[i] < s.gradient[j] else (j, i)
    room = s.beta[riser] < s.upper[riser] and s.beta[faller] > s.lower[faller]
    return room and s.group[i] == s.group[j] and s.gradient[faller] - s.gradient[riser] > tol / 100
