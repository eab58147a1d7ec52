"""An active-set method, for the problems on which SMO crawls.

SMO moves one variable against one partner, and zigzags when the kernel matrix is ill-conditioned. A pivot moves one
variable against a whole *basis* of free variables, in the proportions that keep all of their errors at 0. It ends at
the minimum along that line, where the variable joins the basis, or where a variable meets its bound and leaves. The
number of pivots hardly depends on C or on the conditioning, and in few dimensions the basis stays small.

The first member of each group is its *anchor*, which takes up the slack in Σβ. Every other member a is measured from
its anchor, as the vector φ(a) − φ(anchor), and `factor` is the Cholesky factor of those vectors' inner products. With
anchors alone, a pivot is an SMO step.
"""

import math
from typing import NamedTuple

import numpy as np

from svmviz.core.aligned import aligned
from svmviz.core.arrays import Floats, Ints
from svmviz.core.compiled import compiled, compiled_helper, compiled_inline
from svmviz.core.svm.kernels import add_multiple
from svmviz.core.svm.state import State, load_row, violating_pair

DONE, UNFINISHED, FULL, UNBOUNDED = range(4)

# A β this close to a bound, for the size of its move, is put on it. Less would leave specks of α, and more would
# disturb Σβ.
_HAIR = 1e-13
# A curvature this small, for the size of its terms, counts as 0. Less would let dependent members into the basis, and
# more would overshoot true minima.
_FLAT = 1e-15
# The second of a pair enters if its error is still this share of the first one's. Less would waste pivots on small
# gains, and more would spare fewer updates of the gradient.
_SECOND = 0.5


class Basis(NamedTuple):
    """Arrays by position in the basis. The entering variable stands at position `size[0]`, just past the members."""

    size: Ints
    members: Ints
    slots: Ints
    """Where in `rows` each position's kernel row is, so that a member can leave without rows being copied."""
    rows: Floats
    factor: Floats
    direction: Floats
    moved: Floats
    """Changes of β that the gradient does not include yet."""

    @staticmethod
    def empty(capacity: int, variables: int) -> "Basis":
        return Basis(
            size=np.zeros(1, np.int64),
            members=np.empty(capacity, np.int64),
            slots=np.arange(capacity),
            rows=aligned(capacity, variables, np.float64),
            factor=np.empty((capacity, capacity)),
            direction=np.empty(capacity),
            moved=np.zeros(capacity + 1),
        )


@compiled
def pivot(s: State, basis: Basis, tol: float, ceiling: float, far: float, limit: int, room: int) -> tuple[int, int]:
    """Up to `limit` pivots. Returns how many, and why they ended.

    A move past `ceiling` counts as unbounded, and a point with K(x, x) above `far` is avoided as an anchor.
    """
    pivots = 0
    while pivots < limit:
        if basis.size[0] == 0 or _has_needless_far_anchor(s, basis, far):
            _start(s, basis, far)
        for group in range(len(s.b)):
            s.b[group] = -s.gradient[basis.members[group]]
        i, j, violation = violating_pair(s)
        if violation <= tol:
            return pivots, DONE
        if basis.size[0] >= room:
            return pivots, FULL
        b = s.b[s.group[i]]
        E_i, E_j = s.gradient[i] + b, s.gradient[j] + b
        worse, other, least = (i, j, -_SECOND * E_i) if -E_i > E_j else (j, i, -_SECOND * E_j)
        if _is_member(basis, worse):  # Only rounding gives a member an error, and pivots cannot mend that.
            return pivots, DONE
        # The gradient takes longer than the rest of a pivot, so both of the pair enter before it is brought up to date.
        both = not _is_member(basis, other) and pivots + 1 < limit and basis.size[0] + 1 < room
        for entering in worse, other:
            if not _enter(s, basis, entering, ceiling, far):
                _flush_all(s, basis)
                return pivots, UNBOUNDED
            pivots += 1
            if entering == other or not (both and basis.size[0] and _error(s, basis, other) / least > 1):
                break
        _flush_all(s, basis)
    return pivots, UNFINISHED


@compiled_inline
def _is_member(basis: Basis, k: int) -> bool:
    found = False
    for position in range(basis.size[0]):
        found |= basis.members[position] == k
    return found


@compiled_inline
def _moving(basis: Basis) -> int:
    """How many positions may have `moved`: the members, and a variable that entered but went to its bound."""
    return int(basis.size[0] + (basis.moved[basis.size[0]] != 0))


@compiled_inline
def _error(s: State, basis: Basis, k: int) -> float:
    """With the moves that the gradient does not include yet. An anchor's error is 0."""
    anchor = basis.members[s.group[k]]
    error = s.gradient[k] - s.gradient[anchor]
    for position in range(_moving(basis)):
        row = basis.rows[basis.slots[position]]
        error += basis.moved[position] * (row[k] - row[anchor])
    return error


@compiled_helper
def _start(s: State, basis: Basis, far: float) -> None:
    """Begin with anchors alone."""
    for group in range(len(s.b)):
        basis.members[group] = _best_anchor(s, group, far)[0]
        load_row(s, basis.members[group], basis.rows[basis.slots[group], : len(s.beta)])
    basis.size[0] = len(s.b)


@compiled_helper
def _best_anchor(s: State, group: int, far: float) -> tuple[int, bool]:
    """Near if possible, and then free, so that it lasts. Also returns whether it is both."""
    count, best = len(s.beta), -1
    for k in range(count):  # The merit and the number in one, so that the loop vectorises.
        near, free = abs(s.diagonal[k]) <= far, (s.lower[k] < s.beta[k]) & (s.beta[k] < s.upper[k])
        best = max(best, (2 * count if near else 0) + (count if free else 0) + k if s.group[k] == group else -1)
    return best % count, best >= 3 * count


@compiled_inline
def _has_needless_far_anchor(s: State, basis: Basis, far: float) -> bool:
    """Measured from a far point, all the others look alike, and their differences are lost to rounding."""
    for group in range(len(s.b)):
        if abs(s.diagonal[basis.members[group]]) > far and _best_anchor(s, group, far)[1]:
            return True
    return False


@compiled_inline
def _enter(s: State, basis: Basis, entering: int, ceiling: float, far: float) -> bool:
    """Move one variable until its error is 0 or it meets its bound, dropping the members that get in the way."""
    members, direction, last = basis.members, basis.direction, basis.size[0]
    _flush(s, basis, last, _moving(basis))  # Its position is needed.
    members[last], error = entering, _error(s, basis, entering)
    load_row(s, entering, basis.rows[basis.slots[last], : len(s.beta)])
    sign, slope = (1.0 if error < 0 else -1.0), abs(error)
    while True:
        eta = _aim(s, basis, last, sign)
        length, blocker = (slope / eta if eta > 0 else math.inf), int(np.int64(-1))
        for position in range(last + 1):
            k, rate = members[position], direction[position]
            if rate != 0:
                room = ((s.upper[k] if rate > 0 else s.lower[k]) - s.beta[k]) / rate
                if room <= length:
                    length, blocker = room, position
        if length > ceiling:
            return False
        for position in range(last + 1):
            k, change = members[position], length * direction[position]
            old, hair = s.beta[k], _HAIR * abs(change)
            new = old + change
            s.beta[k] = s.lower[k] if new <= s.lower[k] + hair else s.upper[k] if new >= s.upper[k] - hair else new
            basis.moved[position] += s.beta[k] - old
        if blocker < 0:
            basis.factor[last, last] = math.sqrt(eta)
            basis.size[0] = last + 1
            return True
        if blocker < len(s.b):
            group = blocker
            blocker = _replace_anchor(s, basis, group, last)
            if blocker != last and abs(s.diagonal[members[group]]) > far:
                _flush_all(s, basis)
                basis.size[0] = 0  # The heir is a far point, so the next pivot starts afresh.
                return True
        if blocker == last:
            return True
        _flush(s, basis, blocker, blocker + 1)
        _remove(basis, blocker, last, len(s.b))
        last, slope = last - 1, max(slope - length * eta, 0.0)
        basis.size[0] = last


@compiled_inline
def _aim(s: State, basis: Basis, last: int, sign: float) -> float:
    """Fill in how each member moves as the entering variable moves by `sign`, and return the curvature that way."""
    members, factor, direction, groups = basis.members, basis.factor, basis.direction, len(s.b)
    entering, home = members[last], s.group[members[last]]
    row, anchor_row = basis.rows[basis.slots[last]], basis.rows[basis.slots[home]]
    eta = (row[entering] - anchor_row[entering]) - (row[members[home]] - anchor_row[members[home]])
    new = factor[last, groups:]
    for a in range(groups, last):  # Forward substitution gives the factor's next row.
        k, anchor, old = members[a], members[s.group[members[a]]], factor[a, groups:]
        product = (row[k] - anchor_row[k]) - (row[anchor] - anchor_row[anchor])
        for c in range(a - groups):
            product -= old[c] * new[c]
        factor[last, a] = product / factor[a, a]
        eta -= factor[last, a] ** 2
        direction[a] = -sign * factor[last, a]
    for group in range(groups):
        direction[group] = -sign if group == home else 0.0
    direction[last], size = sign, abs(s.diagonal[entering]) + abs(s.diagonal[members[home]])
    for a in range(last - 1, groups - 1, -1):  # Back substitution gives the direction.
        direction[a] /= factor[a, a]
        add_multiple(direction[groups:a], -direction[a], factor[a, groups:a])
        group = s.group[members[a]]
        direction[group] -= direction[a]
        size += direction[a] ** 2 * (abs(s.diagonal[members[a]]) + abs(s.diagonal[members[group]]))
    return eta if abs(eta) > _FLAT * size else 0.0


@compiled_inline
def _flush_all(s: State, basis: Basis) -> None:
    _flush(s, basis, int(np.int64(0)), _moving(basis))  # For a plain literal, numba would compile a second copy.


@compiled_helper
def _flush(s: State, basis: Basis, start: int, stop: int) -> None:
    """Bring the gradient up to date with these positions' moves."""
    gradient, rows, slots, moved = s.gradient, basis.rows, basis.slots, basis.moved
    for a in range(start, stop, 4):  # Four rows at a time, since the loop is limited by its loads and stores.
        a1, a2, a3 = min(a + 1, stop - 1), min(a + 2, stop - 1), min(a + 3, stop - 1)
        m0, m1, m2, m3 = moved[a], moved[a1] * (a1 > a), moved[a2] * (a2 > a1), moved[a3] * (a3 > a2)
        r0, r1, r2, r3 = rows[slots[a]], rows[slots[a1]], rows[slots[a2]], rows[slots[a3]]
        for k in range(len(gradient)):
            gradient[k] += m0 * r0[k] + m1 * r1[k] + m2 * r2[k] + m3 * r3[k]
    for a in range(start, stop):
        moved[a] = 0.0


@compiled_inline
def _swap(basis: Basis, a: int, c: int) -> None:
    basis.members[a], basis.members[c] = basis.members[c], basis.members[a]
    basis.slots[a], basis.slots[c] = basis.slots[c], basis.slots[a]
    basis.moved[a], basis.moved[c] = basis.moved[c], basis.moved[a]


@compiled_helper
def _replace_anchor(s: State, basis: Basis, group: int, last: int) -> int:
    """Swap the anchor with the next variable of its group, and return the position that it went to."""
    heir = len(s.b)
    while s.group[basis.members[heir]] != group:
        heir += 1
    for a in range(heir + 1, last):
        if s.group[basis.members[a]] == group:
            for c in range(len(s.b), heir + 1):
                basis.factor[a, c] -= basis.factor[heir, c]
    _swap(basis, group, heir)
    return heir


@compiled_helper
def _remove(basis: Basis, position: int, last: int, groups: int) -> None:
    """Close the gap that a member leaves, and make the factor triangular again by Givens rotations."""
    factor = basis.factor
    for a in range(position, last):
        _swap(basis, a, a + 1)
    for a in range(position, last - 1):
        for c in range(groups, a + 2):
            factor[a, c] = factor[a + 1, c]
    for a in range(position, last - 1):
        radius = math.sqrt(factor[a, a] ** 2 + factor[a, a + 1] ** 2)
        cos, sin = factor[a, a] / radius, factor[a, a + 1] / radius
        for r in range(a, last - 1):
            left, right = factor[r, a], factor[r, a + 1]
            factor[r, a], factor[r, a + 1] = cos * left + sin * right, cos * right - sin * left
