"""Timing, and how it is reported."""

import time

import numpy as np

FRAME = 1 / 60
targets = []
"""A line for every figure so far that has a target."""


def timed(work, budget=0.25):
    """The median time of as many calls as fit the budget, and a result."""
    times = []
    while sum(times) < budget and len(times) < 200:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return float(np.median(times)), result


def ours_timed(work):
    """As `timed`, after a first call that loads the compiled code."""
    work()
    return timed(work)


def judged(name, figure, target, met):
    """What to print beside a figure. The run ends with a list of all of these."""
    verdict = f"[target {target}: {'met' if met else 'MISSED'}]"
    targets.append(f"{name.strip():64}{figure:>12}  {verdict}")
    return verdict


def show(name, ours, theirs=None, note="", *, within=None, at_least=None):
    """A time, and perhaps a peer's. The target is a time to stay `within`, or a ratio to reach `at_least`."""
    ratio = "" if theirs is None else f"{1000 * theirs:11.1f} ms {theirs / ours:8.1f}×"
    if within:
        note += "  " + judged(name, f"{1000 * ours:,.1f} ms", f"{round(1000 * within, 1):,g} ms", ours <= within)
    if at_least:
        note += "  " + judged(name, f"{theirs / ours:.1f}×", f"{at_least}×", theirs / ours >= at_least)
    print(f"{name:60}{1000 * ours:10.2f} ms{ratio}  {note.strip()}", flush=True)
    return None if theirs is None else theirs / ours


def rate(name, seconds, at_least=None):
    """The time of one frame among many."""
    frames = round(1 / seconds)
    verdict = judged(name, f"{frames} a second", at_least, frames >= at_least) if at_least else ""
    show(name, seconds, note=f"{frames} frames a second  {verdict}")


def summarise(name, ratios, mean=None, lowest=None):
    """Some ratios, and the targets for their geometric `mean` and their `lowest`."""
    found, least = np.exp(np.log(ratios).mean()), min(ratios)
    print(f"=> {name}: geometric mean {found:.2f}×, from {least:.2f} to {max(ratios):.2f}")
    for what, figure, target in ("mean", found, mean), ("lowest", least, lowest):
        if target:
            print(f"   {what}", judged(f"{name}: {what}", f"{figure:.2f}×", f"{target}×", figure >= target))
    print()
