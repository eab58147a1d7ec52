"""svmviz predict"""

import sys
from argparse import Namespace

from svmviz.cli.report import print_json, print_notes, score_fields
from svmviz.cli.task import reading, table_of
from svmviz.core.data.dataset import Task, label_text
from svmviz.core.models.evaluation import Score
from svmviz.core.svm.settings import REGRESSORS
from svmviz.io.columns.matching import extract_like
from svmviz.io.model_file import load_model


def run(arguments: Namespace) -> int:
    saved = load_model(arguments.model)
    with reading(arguments.file):
        table = table_of(arguments.file)
    saved = saved.matched_to(table)
    model = saved.predictor
    task: Task = "regression" if model.svm in REGRESSORS else "classification"
    data = extract_like(table, saved.feature_names, task)
    values = saved.values(data.X)
    predictions, notes = model.outcome(values), [*saved.notes, *data.notes]
    comparable = data.y is not None and (data.y.dtype.kind == predictions.dtype.kind or model.svm == "one-class")
    score = Score.of(model, values, data.y) if comparable else None
    if arguments.json:
        fields = {"predictions": predictions.tolist(), "notes": notes}
        if model.sigmoids is not None:
            fields |= {"classes": model.classes.tolist(), "probabilities": model.probabilities(values).tolist()}
        print_json(fields | (score_fields(score) if score else {}))
    else:
        print_notes(notes)
        print("\n".join(map(label_text, predictions.tolist())))
        if score:
            print(f"On the file's own labels: {score}", file=sys.stderr)
    return 0
