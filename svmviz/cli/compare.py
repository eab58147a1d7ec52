"""svmviz compare"""

from argparse import Namespace
from dataclasses import replace

from svmviz.cli.report import print_notes
from svmviz.cli.task import Task, style_of
from svmviz.core.errors import InputError
from svmviz.core.study.studies import compare, parse_values
from svmviz.export.style import figure_format, save_figure
from svmviz.scene.multiples import comparison_sheet


def run(arguments: Namespace) -> int:
    task, style = Task.of(arguments), style_of(arguments)
    figure_format(arguments.figure)
    varied = {name: parse_values(name, values) for name, values in arguments.vary}
    if len(varied) < len(arguments.vary):
        raise InputError("Each --vary needs a different setting.")
    if task.saved is None and arguments.scale is None and {"sigma", "gamma", "epsilon"} & set(varied):
        task = replace(task, settings=task.settings.but(scale=False))  # The values are in the file's own units.
    sheet = comparison_sheet(compare(task.experiment(), varied), style.palette)
    save_figure(replace(sheet, title=arguments.title or ""), arguments.figure, style)
    print_notes(task.data.notes)
    for scene in sheet.scenes:
        print(scene.title.replace("\n", ": "))
    return 0
