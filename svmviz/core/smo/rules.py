"""The five ways to choose a pair.

In the paper, the loops that choose a pair call the step. Here a rule returns its pair, so that a run can pause after
any step, and the variables of those loops wait in a `Memory`. Two errors are compared by their gradients, as b cancels.
"""

from enum import IntEnum
from typing import Protocol, get_type_hints

import numpy as np

from svmviz.core.compiled import compiled_helper, compiled_inline
from svmviz.core.svm.ranking import NOBODY, ranked, winner
from svmviz.core.svm.settings import RULES
from svmviz.core.svm.state import State, extremes, load_row

rule_number = list(RULES).index
"""Compiled code knows a rule by its place in `RULES`."""

SIMPLIFIED = rule_number("simplified")
PLATT = rule_number("platt")
WORST_VIOLATOR = rule_number("worst-violator")
MAX_VIOLATING_PAIR = rule_number("max-violating-pair")
SECOND_ORDER = rule_number("second-order")

_MODULUS, _MULTIPLIER = 2**31 - 1, 48271  # Of Lehmer's random numbers, whose whole state is one integer.
_TAU = 1e-12  # Stands in for an η that is not positive, as in Fan, Chen and Lin (2005).


class Why(IntEnum):
    """How a point came to be chosen. Saved experiments hold these numbers."""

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


ChosenPair = tuple[int, int, Why, Why]
"""(i, j, why i, why j)."""

_GIVE_UP = (-1, -1, Why.BY_HAND, Why.BY_HAND)


class Memory(Protocol):
    """What a rule keeps between steps."""

    next_point: int
    """Where the sweep has got to."""
    num_changed: int
    """The steps taken in this sweep."""
    examine_all: bool
    """Whether this sweep visits every point, or only the free ones."""
    quiet_sweeps: int
    """How many sweeps in a row have taken no step."""
    random: int


def new_memory(seed: int) -> Memory:
    """A numpy record with the fields of `Memory`, which compiled code can change in place."""
    memory = np.zeros(1, np.dtype(list(get_type_hints(Memory).items()), align=True)).view(np.recarray)[0]
    memory.examine_all, memory.random = True, np.random.default_rng(seed).integers(1, _MODULUS)
    return memory


@compiled_inline
def choose(s: State, rule: int, memory: Memory, passes: int, tol: float, riser: int, faller: int) -> ChosenPair:
    """The rule's next pair, with i's kernel row loaded, or i = −1 if it finds none.

    `riser` and `faller` are the maximal violating pair.
    """
    if rule == SIMPLIFIED:
        choice = _simplified(s, memory, passes, tol)
    elif rule == PLATT:
        choice = _platt(s, memory, tol)
    elif rule == WORST_VIOLATOR:
        choice = _worst_violator(s, tol)
    elif rule == MAX_VIOLATING_PAIR:
        choice = riser, faller, Why.SMALLEST_ERROR, Why.LARGEST_ERROR
    elif rule == SECOND_ORDER:
        load_row(s, riser, s.rows[0])
        return riser, best_partner(s, riser), Why.SMALLEST_ERROR, Why.LARGEST_GAIN
    else:
        raise NotImplementedError("This rule has no branch in `choose`.")
    if choice[0] >= 0:
        load_row(s, choice[0], s.rows[0])
    return choice


@compiled_helper
def _simplified(s: State, memory: Memory, passes: int, tol: float) -> ChosenPair:
    """Sweep the points, and give each violator a random partner."""
    n = len(s.beta)
    while memory.quiet_sweeps < passes:
        i = _next_in_sweep(memory, n)
        if i < 0:
            memory.quiet_sweeps = 0 if memory.num_changed else memory.quiet_sweeps + 1
            memory.num_changed = 0
        elif _violates(s, i, tol):
            # Near the end only the few free points can move, and one draw a sweep would usually miss them all.
            # So each quiet sweep doubles the draws, up to n. The 20 only keeps the power from overflowing.
            for _ in range(min(1 << min(memory.quiet_sweeps, 20), n)):
                j = (i + 1 + _random_below(memory, n - 1)) % n
                if _makes_progress(s, i, j, tol):
                    memory.num_changed += 1
                    return i, j, Why.NEXT_VIOLATOR, Why.AT_RANDOM
    return _GIVE_UP


@compiled_helper
def _platt(s: State, memory: Memory, tol: float) -> ChosenPair:
    """The paper's main routine: sweep all the points once, then the free ones until none moves, and so on."""
    while True:
        i = _next_in_sweep(memory, len(s.beta))
        if i < 0:
            if memory.examine_all and memory.num_changed == 0:
                return _GIVE_UP
            memory.examine_all = memory.num_changed == 0
            memory.num_changed = 0
        elif (memory.examine_all or _is_free(s, i)) and _violates(s, i, tol):
            j, why_j = _second_choice(s, memory, i, tol)
            if j >= 0:
                memory.num_changed += 1
                return i, j, Why.NEXT_VIOLATOR if memory.examine_all else Why.NEXT_FREE_VIOLATOR, why_j


@compiled_helper
def _second_choice(s: State, memory: Memory, i: int, tol: float) -> tuple[int, Why]:
    """The three tries of the paper's `examineExample` at a partner for i, or −1 if all fail."""
    # First the free point with the largest |Eᵢ − Eⱼ|, which promises the longest step.
    n, farthest, distance = len(s.beta), i, 0.0
    for k in range(n):
        if _is_free(s, k) and s.group[k] == s.group[i] and abs(s.gradient[k] - s.gradient[i]) > distance:
            farthest, distance = k, abs(s.gradient[k] - s.gradient[i])
    if _makes_progress(s, i, farthest, tol):
        return farthest, Why.FARTHEST_FREE
    # Then every free point, and then every point, each time from a random start.
    for free_only in (True, False):
        start = _random_below(memory, n)
        for place in range(start, start + n):
            k = place if place < n else place - n
            if (_is_free(s, k) or not free_only) and _makes_progress(s, i, k, tol):
                return k, Why.ANOTHER_FREE if free_only else Why.ANY_OTHER
    return -1, Why.ANY_OTHER


@compiled_helper
def _worst_violator(s: State, tol: float) -> ChosenPair:
    """The worst violator that can move, free points first, with the partner whose error is farthest from its own."""
    choice, worst = _GIVE_UP, (False, 0.0)
    for group in range(len(s.b)):
        riser, faller = extremes(s, group)
        if riser < 0 or faller < 0:
            continue
        lowest, highest = s.gradient[riser], s.gradient[faller]
        for i in range(len(s.beta)):
            free, violation = _is_free(s, i), _violation(s, i)
            if s.group[i] == group and _violates(s, i, tol) and (free, violation) > worst:
                # Of the partners that can move, the farthest error is at one end or the other.
                up = highest - s.gradient[i] if s.beta[i] < s.upper[i] else 0.0
                down = s.gradient[i] - lowest if s.beta[i] > s.lower[i] else 0.0
                j = faller if up >= down else riser
                if _makes_progress(s, i, j, tol):
                    why_i = Why.WORST_FREE_VIOLATOR if free else Why.WORST_VIOLATOR
                    choice, worst = (i, j, why_i, Why.FARTHEST), (free, violation)
    return choice


@compiled_helper
def best_partner(s: State, i: int) -> int:
    """The j that gains most, (Eⱼ − Eᵢ)²/2η, given i's loaded row (Fan, Chen and Lin 2005)."""
    beta, gradient, K_i = s.beta, s.gradient, s.rows[0]
    gradient_i, K_ii, group = gradient[i], s.diagonal[i], s.group[i]
    best = NOBODY
    for j in range(len(beta)):
        slope, eta = gradient[j] - gradient_i, K_ii + s.diagonal[j] - 2 * K_i[j]
        can_fall = (s.group[j] == group) & (beta[j] > s.lower[j]) & (slope > 0)
        best = max(best, ranked(slope * slope / max(eta, _TAU), j, can_fall))
    return winner(best)


@compiled_helper
def _is_free(s: State, k: int) -> bool:
    """The paper's "non-bound": 0 < α < C."""
    return (s.lower[k] < s.beta[k]) & (s.beta[k] < s.upper[k])


@compiled_helper
def _violation(s: State, k: int) -> float:
    """How badly a point breaks its KKT condition: |E| if β has room to move the way that would shrink it, else 0."""
    E = s.gradient[k] + s.b[s.group[k]]
    has_room = s.beta[k] < s.upper[k] if E < 0 else s.beta[k] > s.lower[k]
    return abs(E) if has_room else 0.0


@compiled_helper
def _violates(s: State, k: int, tol: float) -> bool:
    """`tol` limits a pair's violation, so each point is allowed half of it."""
    return _violation(s, k) > tol / 2


@compiled_helper
def _makes_progress(s: State, i: int, j: int, tol: float) -> bool:
    """Whether a step on the pair is worth taking, which the paper learns by trying it."""
    riser, faller = (i, j) if s.gradient[i] < s.gradient[j] else (j, i)
    has_room = s.beta[riser] < s.upper[riser] and s.beta[faller] > s.lower[faller]
    # Asking for less than tol/100 would fill a run with invisible steps. Asking for more would turn useful ones away.
    return has_room and s.group[i] == s.group[j] and s.gradient[faller] - s.gradient[riser] > tol / 100


@compiled_helper
def _next_in_sweep(memory: Memory, n: int) -> int:
    """The sweep's next point, or −1 between sweeps."""
    i = memory.next_point if memory.next_point < n else -1
    memory.next_point = i + 1
    return i


@compiled_helper
def _random_below(memory: Memory, n: int) -> int:
    memory.random = memory.random * _MULTIPLIER % _MODULUS
    return memory.random * n >> 31
