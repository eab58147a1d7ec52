"""svmviz compare"""

from argparse import Namespace
from functools import partial

from svmviz.cli.figures import design_of, save_picture
from svmviz.cli.opening import opened_by, pictured
from svmviz.cli.progress import Progress
from svmviz.cli.report import print_notes
from svmviz.core.errors import InputError
from svmviz.core.study.comparison import compare, parse_values
from svmviz.core.study.design import COMPARISON
from svmviz.export.saving import figure_format
from svmviz.scene.multiples import comparison_sheet


def run(arguments: Namespace, progress: Progress) -> int:
    opened = opened_by(arguments, progress)
    design = design_of(arguments, opened.experiment.design, COMPARISON)
    figure_format(arguments.figure)
    varied = {name: parse_values(name, values) for name, values in arguments.vary}
    if len(varied) < len(arguments.vary):
        raise InputError("Each --vary needs a different setting.")
    designed = pictured(opened.experiment, arguments).but(design=design).as_designed()
    comparison = compare(designed, varied, progress.stage("Training"))
    sheet = save_picture(
        partial(comparison_sheet, comparison), arguments, opened.experiment.design, COMPARISON, progress
    )
    print_notes(opened.notes)
    for scene in sheet.scenes:
        print(scene.title.replace("\n", ": "))
    return 0
