"""svmviz check"""

from argparse import Namespace

from svmviz.cli.report import print_json, print_notes
from svmviz.cli.task import opened_by, pictured, reading, style_of
from svmviz.core.grading.check import check
from svmviz.core.study.frame import Trainer, training_of
from svmviz.export.saving import save_figure
from svmviz.io.answer import read_answer
from svmviz.scene.multiples import answer_sheet


def run(arguments: Namespace) -> int:
    opened = opened_by(arguments)
    training = training_of(opened.experiment)
    with reading(arguments.answer):
        answer = read_answer(arguments.answer)
    report = check(training, answer)
    if arguments.figure:
        optimum, style = Trainer().frame(pictured(opened.experiment, arguments).but(step=None)), style_of(arguments)
        save_figure(answer_sheet(optimum, report.theirs, style.palette), arguments.figure, style)
    if arguments.json:
        comparison = [{"name": name, "yours": yours, "right": right} for name, yours, right in report.comparison]
        fields = {"ok": report.ok, "first_wrong_step": report.first_wrong_step, "diagnosis": report.diagnosis}
        print_json(fields | {"comparison": comparison})
    else:
        print_notes(opened.notes)
        print(f"{training.settings.caption()}\n{report.diagnosis}")
        if report.comparison:
            width = max(len(name) for name, _, _ in report.comparison)
            print(f"\n{'':{width}} {'yours':>14} {'right':>14}")
            for name, yours, right in report.comparison:
                print(f"{name:{width}} {yours:14.7g} {right:14.7g}")
    return 0 if report.ok else 1
