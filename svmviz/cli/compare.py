"""svmviz compare"""

from argparse import Namespace
from dataclasses import replace

from svmviz.cli.report import print_notes
from svmviz.cli.task import opened_by, pictured, style_of
from svmviz.core.errors import InputError
from svmviz.core.study.studies import compare, parse_values
from svmviz.export.saving import figure_format, save_figure
from svmviz.scene.multiples import comparison_sheet


def run(arguments: Namespace) -> int:
    opened, style = opened_by(arguments), style_of(arguments)
    figure_format(arguments.figure)
    varied = {name: parse_values(name, values) for name, values in arguments.vary}
    if len(varied) < len(arguments.vary):
        raise InputError("Each --vary needs a different setting.")
    sheet = comparison_sheet(compare(pictured(opened.experiment, arguments), varied), style.palette)
    save_figure(replace(sheet, title=arguments.title or ""), arguments.figure, style)
    print_notes(opened.notes)
    for scene in sheet.scenes:
        print(scene.title.replace("\n", ": "))
    return 0
