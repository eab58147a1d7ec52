"""Timing, and how it is reported."""

import time

import numpy as np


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


def show(name, ours, theirs=None, note=""):
    ratio = "" if theirs is None else f"{1000 * theirs:11.1f} ms {theirs / ours:8.1f}×"
    print(f"{name:52}{1000 * ours:10.2f} ms{ratio}  {note}", flush=True)
    return None if theirs is None else theirs / ours


def summarise(name, ratios):
    print(
        f"=> {name}: geometric mean {np.exp(np.log(ratios).mean()):.1f}×, from {min(ratios):.1f} to {max(ratios):.1f}\n"
    )
