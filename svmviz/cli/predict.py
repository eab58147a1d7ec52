"""svmviz predict"""

import sys
from argparse import Namespace

from svmviz.cli.opening import reading, table_of
from svmviz.cli.progress import Progress
from svmviz.cli.report import print_json, print_notes, score_fields
from svmviz.core.arrays import Floats
from svmviz.core.models.evaluation import Score
from svmviz.core.models.predictor import Predictor
from svmviz.core.svm.settings import REGRESSORS
from svmviz.io.columns.matching import Matched, rows_like
from svmviz.io.model_file import load_model
from svmviz.io.predictions import in_place, prediction_lines


def run(arguments: Namespace, progress: Progress) -> int:
    progress.reading(arguments.model)
    saved = load_model(arguments.model)
    progress.reading(arguments.file)
    with reading(arguments.file):
        table = table_of(arguments.file)
    progress.stage("Predicting")
    saved = saved.matched_to(table)
    model, rows = saved.predictor, rows_like(table, saved.feature_names)
    values = saved.values(rows.X[rows.complete])
    predictions = in_place(model.outcome(values).tolist(), rows.complete)
    notes, score = [*saved.notes, *rows.notes], _score(model, values, rows)
    if arguments.json:
        fields = {"predictions": predictions, "notes": notes}
        if model.sigmoids is not None:
            probabilities = in_place(model.probabilities(values).tolist(), rows.complete)
            fields |= {"classes": model.classes.tolist(), "probabilities": probabilities}
        print_json(fields | (score_fields(score) if score else {}))
    else:
        print_notes(notes)
        print(prediction_lines(predictions), end="")
        if score:
            print(f"On the file's own labels: {score}", file=sys.stderr)
    return 0


def _score(model: Predictor, values: Floats, rows: Matched) -> Score | None:
    """On the rows that have both a prediction and a label, if the labels are of the model's kind."""
    if rows.label is None or not (labelled := rows.label.present[rows.complete]).any():
        return None
    y = rows.label.values[rows.complete][labelled]
    if model.svm in REGRESSORS:
        is_comparable = rows.label.is_numeric
    else:
        is_comparable = model.svm == "one-class" or not set(y.tolist()).isdisjoint(model.classes.tolist())
    return Score.of(model, values[:, labelled], y) if is_comparable else None
