"""Which quantity goes wrong first, worked out from all the steps together.

A step computes the errors, η, the limits, αⱼ, αᵢ and b, and each leaves its own mark when it alone is wrong:

    αᵢ        Σαy changes, and αⱼ is right.
    limits    Steps that need no clipping are right. The others leave the box, or stop at some sum of αᵢ, αⱼ and C.
    η         A step is off by a factor that belongs to its pair. b is right for the α that were reached.
    αⱼ        The same, but the factor is a sign, or the step is made of the right terms in the wrong way.
    errors    b is wrong along with αⱼ, or steps of one kind are right at some times and wrong at others.
    b         Every α is right.

A cache takes the error of a pair that has just moved to be 0, so any wrong step spoils the errors of its two points.
Steps on points that are still clean count most. A recorder may not know which of a pair is i, so formulas are also
tried mirrored.
"""

from collections.abc import Sequence
from itertools import product
from typing import Literal

import numpy as np

from svmviz.core.arrays import Floats, Ints
from svmviz.core.grading.replay import Replay

Quantity = Literal["start", "pair", "error", "eta", "limits", "alpha_j", "alpha_i", "b"]

SEVERAL = 3
_CHANCE = 0.05  # A match that luck would give more often than this is no evidence.
_SAMPLE = 20
_MEMORY = 300  # Steps for which a cache is thought able to hold an error.


class Evidence:
    """A replay with a wrong step in it."""

    def __init__(self, r: Replay) -> None:
        self.r, self.first = r, int(r.wrong.argmax())
        spoilt_at, faults = np.full(len(r.dual), len(r.trace)), np.flatnonzero(r.wrong | r.unusual_b)
        np.minimum.at(spoilt_at, r.reading.pairs[faults], faults[:, None])
        self.clean = r.fair & (spoilt_at[r.reading.pairs].min(axis=1) >= np.arange(len(r.trace)))
        """Steps on points that no earlier wrong step has touched."""
        # Any b between the extreme thresholds passes. But a program that means to take b₁ or b₂ slips when it does not.
        self.b_tells = r.has_b and bool(r.wrong_b.any() or r.unusual_b.mean() < 0.5)
        self.bad_b = r.unusual_b & self.b_tells
        if r.wrong_b.any() or not self.clean[self.first]:
            self.first = int((r.wrong | self.bad_b).argmax())
        self.move = r.new[1] - r.old[1]
        self.missed = r.wrong_alpha & r.fair & r.kept
        """Steps that keep to their line, and stop at the wrong place on it."""
        self.telling = self.missed & r.inside
        """Those of them that no right limit stopped, and which so show the step that was computed."""
        self.exact = r.fair & r.inside & ~r.wrong_alpha & (r.slack < 0.05 * np.abs(self.move))
        self.eta = r.slope / self.move
        """The η that would make each step right."""
        self.eta_doubt = np.abs(self.eta) * (r.box / np.abs(self.move) + r.slope_noise / np.abs(r.slope))

    def faulty(self) -> Quantity | None:
        r, first = self.r, self.first
        if r.trace.lone[first]:
            return "alpha_i"
        if r.unpaired[first]:
            return "pair"
        if not r.wrong_alpha[first]:
            return self._behind_b()
        if r.flat[first] and not r.finite[first]:
            return "eta"
        if not r.finite[first]:
            return "alpha_i" if r.j_is_right[first] else None
        if not r.kept[first]:
            return self._off_the_line()
        if not r.within[first]:
            return "limits"
        return "eta" if r.eta[first] < 0 or r.flat[first] else self._on_the_line()

    def _off_the_line(self) -> Quantity | None:
        r, first = self.r, self.first
        if r.j_is_right[first]:
            return "alpha_i"
        if r.i_is_right[first]:
            return "alpha_j" if r.within[first] else "limits"
        return None

    def _on_the_line(self) -> Quantity | None:
        r, first = self.r, self.first
        if (self.missed & ~r.within).any() and not self.bad_b[first]:
            return "limits"
        if self._follows_own_errors():
            return "error"
        if self.telling.any():
            k = int(self.telling.argmax())
            if (self.bad_b & self.clean)[: k + 1].any():
                return "error"
            if not self.bad_b[: k + 1].any() and self._stops_at_a_limit(k):
                return "limits"
            if self._is_misassembled(k):
                return "alpha_j"
            if self._is_kernel_sum(k):
                return "eta"
        return self._by_elimination()

    def _by_elimination(self) -> Quantity | None:
        """No formula was found for the wrong steps, so what counts is when they come."""
        r, first = self.r, self.first
        same, different = self._repeats()
        if same >= SEVERAL - 1 and not different:
            return "eta"
        if (self.bad_b & self.clean).any():
            return "error"
        proven = self.exact & (r.s == r.s[first]) & (np.abs(r.old[0] - r.old[1]) > r.box)
        if self._spares_one_kind():
            return None
        if self._b_vouches_for_the_errors():
            if self.telling.sum() < SEVERAL or proven.any():
                return None
            # A wrong η would still lead uphill, and repeat with its pair. But so can a wrong αⱼ.
            return None if (self.move * r.slope > 0)[self.missed].all() and not different else "alpha_j"
        at_times = self.exact[:first].any() or proven.sum() >= SEVERAL
        return "error" if first and self.telling.any() and at_times and not r.unusual_b[:first].any() else None

    def _behind_b(self) -> Quantity | None:
        """b is the first to show a fault. But a wrong error shows there too, if the step is clipped."""
        r, first = self.r, self.first
        if not r.wrong_alpha.any() and self.exact[first:].sum() >= SEVERAL:
            return "b"
        if _is_among(r.b[first], r.b_noise[first], np.append(r.thresholds[:, first], r.thresholds[:, first].mean())):
            return "b"  # b₁ or b₂ is right, but is not the one to take.
        if self.clean[self.missed][:1].any():
            return "error"
        if self.exact[first]:
            return "b"
        if self.is_stale(first):
            return None if self._b_is_misassembled(first) else "error"
        if (self.exact & self.clean & self.bad_b).any() or self._b_is_misassembled(first):
            return "b"
        # b's formula may have proved itself, in earlier steps with the same α free. With neither, too many b pass.
        proofs = (r.free[:, first] == r.free[:, :first].T).all(axis=1) & ~r.stays[:first]
        proven = proofs.sum() >= SEVERAL and r.free[:, first].any() and self.missed.any()
        return "error" if proven or self.clean[self.missed][: 2 * SEVERAL].any() else None

    def _spares_one_kind(self) -> bool:
        """Whether the first misses all have equal labels, or all unequal, while steps of the other kind are right.

        Wrong errors would spoil both kinds. The limits have a case for each, but η or αⱼ may take a wrong label too.
        """
        s, misses = self.r.s, np.flatnonzero(self.missed)[: 2 * SEVERAL]
        others = (self.exact & (s != s[self.first]))[self.first : misses.max(initial=0)]
        return bool((s[misses] == s[self.first]).all() and others.sum() >= 2)

    def _b_vouches_for_the_errors(self) -> bool:
        """b is always right, and has been made from each of Eᵢ and Eⱼ where b₁ and b₂ differ."""
        r = self.r
        moved, (b1, b2) = ~r.stays & r.finite, r.thresholds
        leaves_the_other = np.abs(r.b - [b2, b1]) > r.b_noise
        return bool(r.book_b[moved].all() and (leaves_the_other & moved)[:, self.first :].any(axis=1).all())

    def _follows_own_errors(self) -> bool:
        """Whether the errors that the program gave are wrong, and are what it took its first wrong step from."""
        r, first = self.r, self.first
        difference = r.trace.errors[:, 0] - r.trace.errors[:, 1]
        steps = (r.clipped(r.old[1] + sign * r.y[1] * difference / r.eta) for sign in (1, -1))
        known = np.flatnonzero((np.isfinite(difference) & ~r.stays)[: first + 1])
        return first in known and any((np.abs(step - r.new[1]) <= r.slack)[known].all() for step in steps)

    def _stops_at_a_limit(self, k: int) -> bool:
        """Whether the kth αⱼ is a sum of αᵢ, αⱼ, C and 1, and so are most of the next that stop in the wrong place."""
        r = self.r

        def stops(k: int) -> bool:
            terms = [*r.old[:, k], min(r.bound[1, k], 1e300), 1.0]
            return _is_among(r.new[1, k], r.box[k], _sums(terms, (-1, 0, 1)))

        stopped = [stops(each) for each in self._witnesses(k) if self.telling[each]]
        return stops(k) and 2 * sum(stopped) >= len(stopped)

    def _witnesses(self, k: int) -> Ints:
        """The steps up to the kth, and the next few clean ones that show the step that was computed."""
        later = np.flatnonzero((self.telling | self.exact) & self.clean)
        return np.append(np.arange(k + 1), later[later > k][:SEVERAL])

    def _is_misassembled(self, k: int) -> bool:
        """Whether one rearrangement of αⱼ + yⱼ(Eᵢ − Eⱼ)/η gives the kth step, and all its witnesses."""
        r, upto = self.r, self._witnesses(k)
        old, E, y, eta = r.old[:, upto], (r.gradient + r.old_b)[:, upto], r.y[:, upto], r.eta[upto]
        as_named = _rearrangements(old, E, y, eta)
        mirrored = old[1] - r.s[upto] * (_rearrangements(old[::-1], E[::-1], y[::-1], eta) - old[0])
        guesses = np.array([as_named, mirrored])
        near = np.abs(np.clip(guesses, r.low[upto], r.high[upto]) - r.new[1, upto]) <= r.slack[upto]
        fitting = (near.any(axis=0) | ~r.fair[upto] | r.stays[upto]).all(axis=1)
        return _is_among(r.new[1, k], r.slack[k], guesses[:, fitting, k])

    def _is_kernel_sum(self, k: int) -> bool:
        """Whether the η that they seem to use is one sum of Kᵢᵢ, Kᵢⱼ and Kⱼⱼ, for pairs with labels like the kth."""
        r = self.r
        shown = np.flatnonzero((self.telling | self.exact) & self.clean & (r.s == r.s[k]))[:_SAMPLE]
        if k not in shown:
            return False
        sums, eta, doubt = _sums(list(r.k[:, shown]), range(-4, 5)), self.eta[shown], self.eta_doubt[shown]
        mirrored = _sums(list(r.k[::-1, shown]), range(-4, 5))
        if not (np.abs(np.array([sums, mirrored]) - eta) <= doubt).any(axis=0).all(axis=1).any():
            return False
        sharp = doubt < _CHANCE * np.abs(eta - r.eta[shown])
        return bool(sharp.sum() >= SEVERAL) or _is_among(eta[shown == k][0], self.eta_doubt[k], sums[:, shown == k])

    def _repeats(self) -> tuple[int, int]:
        """How often a pair comes again with the same wrong η, and how often with another."""
        steps, keys = self.telling | self.exact, self.r.reading.pairs @ [len(self.r.dual), 1]
        order = np.flatnonzero(steps)[np.argsort(keys[steps], kind="stable")]
        earlier, later = (each[keys[order[:-1]] == keys[order[1:]]] for each in (order[:-1], order[1:]))
        doubt = self.eta_doubt[earlier] + self.eta_doubt[later]
        same = np.abs(self.eta[earlier] - self.eta[later]) <= doubt
        return int((same & (doubt < _CHANCE * np.abs(self.eta - self.r.eta)[later])).sum()), int((~same).sum())

    def _b_is_misassembled(self, k: int) -> bool:
        """Whether b is off by some of the terms that b₁ and b₂ are made of."""
        r = self.r
        (d_i, d_j), (k_ii, k_ij, k_jj), b = r.y[:, k] * (r.new - r.old)[:, k], r.k[:, k], r.old_b[k]
        E_i, E_j = r.gradient[:, k] + b
        terms = np.array([b, E_i, E_j, *np.outer([d_i, d_j, *r.new[:, k], *r.old[:, k]], [k_ii, k_ij, k_jj]).ravel()])
        slips = np.append(np.outer([-2, -1, 0, 1, 2], terms), terms[:, None] - terms)
        (b1, b2), whole = r.thresholds[:, k], [b, 0.0, *_sums(list(r.thresholds[:, k]), (-1, -0.5, 0, 0.5, 1, 2))]
        guesses = np.concatenate([whole, b1 + slips, b2 + slips, (b1 + b2 + slips) / 2])
        return _is_among(r.b[k], r.b_noise[k], guesses)

    def is_stale(self, k: int) -> bool:
        """Whether the kth b is what it would be from errors that i and j once had, or from the 0 of a free point."""
        r = self.r
        dual, pairs, since = r.dual, r.reading.pairs[:k], max(k - _MEMORY, 0)
        changes, held = (r.y * (r.new - r.old)).T[since:k], []
        for which, point in enumerate(r.reading.pairs[k]):
            row = dual.kernel.matrix(dual.points[[point]], dual.points)[0]
            later = np.append(np.cumsum((row[pairs[since:]] * changes).sum(axis=1)[::-1])[::-1], 0.0)
            once = np.append(r.gradient[which, k] - later + r.old_b[since : k + 1], 0.0)
            held.append(r.thresholds[which, k] + r.gradient[which, k] + r.old_b[k] - once)
        means = [] if r.free[:, k].any() else [np.add.outer(*held).ravel() / 2]
        return any(_is_among(r.b[k], r.b_noise[k], guesses) for guesses in held + means)


def _rearrangements(old: Floats, E: Floats, y: Floats, eta: Floats) -> Floats:
    bases, labels = (*old, -old[1], 0.0), (*y, *-y, 1.0, -1.0)
    changes = (E[0] - E[1]) / eta, (E[0] + E[1]) / eta, (E[0] - E[1]) * eta, E[0] - E[1]
    return np.array([base + label * change for base, label, change in product(bases, labels, changes)])


def _sums(terms: list[Floats] | list[float], factors: Sequence[float]) -> Floats:
    return np.array(list(product(factors, repeat=len(terms)))) @ np.array(terms)


def _is_among(value: float, slack: float, guesses: Floats) -> bool:
    """Whether a guess gives the value, where the guesses around it lie too thinly for that to be luck."""
    distances = np.abs(guesses - value)
    crowd = np.unique((distances[(distances > slack) & (distances < slack / _CHANCE)] / slack).round())
    return bool((distances <= slack).any() and len(crowd) <= 1)
