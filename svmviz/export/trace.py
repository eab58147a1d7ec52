"""A recorded run as CSV."""

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.errors import Checkpoint, carry_on, in_turn
from svmviz.core.models.run import Run
from svmviz.core.smo import log as column

_ROWS_PER_CHUNK = 4096


def trace_csv(run: Run, checkpoint: Checkpoint = carry_on) -> bytes:
    """A row for each step, with the values after it. In regression y_i is +1 for a point's α and −1 for its α*."""
    log, dual = run.history().log, run.dual
    b = _thresholds(run, log)
    chunks = [b"step,i,j,alpha_i,alpha_j,b,y_i,y_j,objective,violation\n"]
    for start in in_turn(range(0, len(log), _ROWS_PER_CHUNK), checkpoint):
        part = slice(start, start + _ROWS_PER_CHUNK)
        pair = log[part, [column.I, column.J]].T.astype(np.int64)
        columns = [
            start + 1 + np.arange(pair.shape[1]),
            *dual.rows[pair] + 1,
            *np.abs(log[part, [column.NEW_I, column.NEW_J]].T),
            b[part],
            *dual.sign[pair].astype(np.int64),
            *log[part, [column.DUAL, column.VIOLATION]].T,
        ]
        rows = zip(*(map(repr, values.tolist()) for values in columns), strict=True)
        chunks.append(("\n".join(map(",".join, rows)) + "\n").encode())
    return b"".join(chunks)


def _thresholds(run: Run, log: Floats) -> Floats:
    """`Step.b` of every step at once."""
    training, dual, start = run.training, run.dual, run.history().start
    b = (log[:, column.FIRST_B] + log[:, column.LAST_B]) / 2
    if training.recentred:
        offsets = training.b_offsets()
        sides = (column.I, column.OLD_I, column.NEW_I), (column.J, column.OLD_J, column.NEW_J)
        changes = sum((log[:, new] - log[:, old]) * offsets[log[:, k].astype(np.int64)] for k, old, new in sides)
        b -= start.beta @ offsets + np.cumsum(changes)
    if dual.svm == "nu-svc":
        rho = (log[:, column.LAST_B] - log[:, column.FIRST_B]) / 2
        b /= np.where(rho > 1e3 * start.rounding, rho, 1.0)
    return b * training.target_units.unit[0] + training.target_units.origin[0]
