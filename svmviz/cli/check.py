"""svmviz check"""

from argparse import Namespace
from pathlib import Path
from typing import Any

from svmviz.cli.opening import opened_by, pictured, reading
from svmviz.cli.progress import Progress
from svmviz.cli.report import print_json, print_notes
from svmviz.core.errors import FileError, InputError, in_turn
from svmviz.core.grading.check import Checker
from svmviz.core.grading.report import Report
from svmviz.core.notation import percent
from svmviz.core.study.design import CHECK
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.frame import Trainer, training_of
from svmviz.io.atomic import check_outputs, write_atomically
from svmviz.io.bundled import sample_name
from svmviz.io.handed_in import files_in, problem_of, problems_in
from svmviz.io.marks import mark, marks_csv
from svmviz.io.submission import read_submission


def run(arguments: Namespace, progress: Progress) -> int:
    files = [file for word in arguments.submissions for file in files_in(word)]
    each_their_own = Path(arguments.file).is_dir() and not sample_name(arguments.file)
    problems = problems_in(arguments.file) if each_their_own else [arguments.file]
    check_outputs(filter(None, [arguments.marks, arguments.figure]), [*files, *problems])
    if arguments.figure and (len(files) > 1 or each_their_own):
        raise InputError("--figure draws one submission. Give just that one and its data file, or leave it out.")
    opened = {file: opened_by(Namespace(**vars(arguments) | {"file": file}), progress) for file in problems}
    checkers = {file: Checker(training_of(each.experiment), progress) for file, each in opened.items()}

    def outcome(file: str) -> Report | InputError:
        try:
            checker = checkers[problem_of(file, problems) if each_their_own else arguments.file]
            with reading(file):
                submission = read_submission(file)
            return checker.check(submission)
        except InputError as error:
            if len(files) == 1 and not arguments.marks:
                raise
            return error  # In a class, a bad file stops nothing.

    outcomes = list(map(outcome, in_turn(files, progress.stage("Checking"))))
    if arguments.marks:
        write_atomically(arguments.marks, marks_csv(files, outcomes))
    if arguments.figure and isinstance(outcomes[0], Report):
        _draw(opened[arguments.file].experiment, outcomes[0], arguments, progress)

    if not arguments.json:
        print_notes(list(dict.fromkeys(note for each in opened.values() for note in each.notes)))
        print(*dict.fromkeys(each.training.settings.caption() for each in checkers.values()), sep="\n")
        print(outcomes[0] if len(files) == 1 else _table(files, outcomes))
    elif len(files) == 1:
        print_json(_fields(files[0], outcomes[0]))
    else:
        print_json({"submissions": list(map(_fields, files, outcomes))})
    return 0 if all(isinstance(each, Report) and each.ok for each in outcomes) else 1


def _fields(file: str, outcome: Report | InputError) -> dict[str, Any]:
    rows = outcome.comparison if isinstance(outcome, Report) else ()
    return mark(file, outcome) | {
        "comparison": [dict(zip(("name", "yours", "right"), row, strict=True)) for row in rows]
    }


def _table(files: list[str], outcomes: list[Report | InputError]) -> str:
    lines = [f"{'verdict':10} {'reached':>9} {'step':>6}  {'faulty':7}  file"]
    for file, each in zip(files, outcomes, strict=True):
        if isinstance(each, Report):
            share = percent(each.share_of_optimum) if abs(each.share_of_optimum) < 10 else ""
            step = "" if each.first_wrong_step is None else each.first_wrong_step
            lines.append(f"{each.verdict:10} {share:>9} {step:>6}  {each.faulty or '':7}  {file}")
        else:
            lines.append(f"{'unreadable':38}" + (str(each) if isinstance(each, FileError) else f"{file}: {each}"))
    return "\n".join(lines)


def _draw(experiment: Experiment, report: Report, arguments: Namespace, progress: Progress) -> None:
    from svmviz.cli.figures import design_of, save_picture  # Marking a class should not wait for matplotlib.
    from svmviz.scene.submission import submission_sheet

    design = design_of(arguments, experiment.design, CHECK)
    optimum = Trainer().frame(pictured(experiment, arguments).but(step=None, design=design).as_designed(), progress)
    save_picture(
        lambda palette: submission_sheet(optimum, report, palette), arguments, experiment.design, CHECK, progress
    )
