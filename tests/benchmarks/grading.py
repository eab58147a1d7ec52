"""How well, and how fast, a student's SMO is checked."""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

import svmviz
from tests.benchmarks.timing import judged, ours_timed, show
from tests.core.mutants import mutated, trials
from tests.core.student_smo import STYLES, clouds, printed, smo

_OUTCOMES = ("right", "silent", "missed", "wrong")


def verdicts(seed):
    """Verdicts on random slips in a plain SMO, and on programs whose steps are all right"""
    first = 10_000 * seed + 1_000_000  # None of these was looked at in developing the checker.
    found = trials(range(first, first + 2700)) + trials(range(first + 2700, first + 3000), mutate=False)
    groups = {style: [each for each in found if each.truth and each.style == style] for style in STYLES}
    groups["all with a wrong step"] = [each for each in found if each.truth]
    groups["all without one"] = [each for each in found if not each.truth]
    print(f"{'':24}{'traces':>8}" + "".join(f"{name:>9}" for name in _OUTCOMES))
    for name, group in groups.items():
        counts = Counter(each.outcome for each in group)
        print(f"{name:24}{len(group):8}" + "".join(f"{counts[each] / len(group):9.1%}" for each in _OUTCOMES))
    slips = [each.outcome for each in groups["all with a wrong step"]]
    right, wrong = slips.count("right") / len(slips), sum(each.outcome == "wrong" for each in found)
    print(f"{right:.1%} right", judged("slips located", f"{right:.1%}", "85%", right >= 0.85))
    print(wrong, "wrong", judged("wrong verdicts", str(wrong), "none", not wrong))


def marking(seed):
    """Recording a step of 200 points, and setting and marking work for a class"""
    X, y = clouds(seed, 200)
    steps = []
    smo(
        X @ X.T,
        y,
        1.0,
        seed,
        most=1000,
        after=lambda _, w: steps.append((w["alpha"].copy(), w["new_b"], w["i"], w["j"])),
    )
    for name, form in ("arrays", np.asarray), ("lists", np.ndarray.tolist), ("matrices", lambda a: np.asmatrix(a).T):
        for whole in False, True:
            calls = [(form(alpha), b, *[i, j, form(alpha)] * whole) for alpha, b, i, j in steps]
            recorder = svmviz.Recorder(X, y)
            seconds, _ = ours_timed(lambda recorder=recorder, calls=calls: [recorder.step(*each) for each in calls])
            each_step, title = 1e6 * seconds / len(calls), f"a step, as {name}{', with i, j and errors' * whole}"
            print(f"{title:60}{each_step:10.1f} µs ", judged(title, f"{each_step:.1f} µs", "20 µs", each_step < 20))

    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "points.txt"), np.column_stack([X, y]), delimiter=",")
        random, count = Random(seed), 0
        while count < 60:
            style = STYLES["simplified"]
            style = replace(style, source=mutated(style.source, random)[0]) if count % 2 else style
            try:
                with np.errstate(all="ignore"):
                    Path(folder, f"{count}.csv").write_text(printed(smo(X @ X.T, y, 1.0, count, style, most=1000)[0]))
            except (NameError, TypeError, ValueError, ZeroDivisionError):
                continue
            count += 1
        _time_marking("traces, half of them wrong", "points.txt *.csv --kernel linear", folder)

    with tempfile.TemporaryDirectory() as folder:
        show("writing 60 exercises", _seconds(f"exercise --students 60 --seed {seed} --out .", folder), within=10)
        keys = sorted(Path(folder, "keys").iterdir())
        for k, key in enumerate(keys):
            answer = keys[k - k % 2].read_text("utf-8").split("```")[-2]
            Path(folder, f"{key.stem}.answer").write_text(answer)
        _time_marking("exercises, half of them wrong", "handouts *.answer --kernel linear -C inf", folder)


def _time_marking(name, words, folder):
    seconds = _seconds(f"check {words} --marks marks.txt", folder)
    show(f"marking {len(Path(folder, 'marks.txt').read_text('utf-8').splitlines()) - 1} {name}", seconds, within=10)


def _seconds(words, folder):
    """Of a whole command, start-up included."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "svmviz", *words.split()], cwd=folder, capture_output=True, check=False
    )
    assert not done.stderr, done.stderr
    return time.perf_counter() - start
