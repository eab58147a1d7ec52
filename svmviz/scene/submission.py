"""A student's model against the optimum."""

from dataclasses import replace

from svmviz.core.grading.report import Report
from svmviz.core.models.model import Model
from svmviz.core.study.frame import Frame
from svmviz.core.study.projection import view_of_both
from svmviz.scene.canvas import canvas_figure
from svmviz.scene.field import SCREEN_DETAIL
from svmviz.scene.grid import Grid
from svmviz.scene.palette import Palette
from svmviz.scene.parts import Lines, Sheet


def submission_sheet(optimum: Frame, report: Report, palette: Palette) -> Sheet:
    """Their boundary over the optimum. In the margin view a model is where its points lie, so each gets a picture."""
    optimum = optimum.unrivalled
    if optimum.model is None:
        return Sheet([canvas_figure(optimum, palette, detail=SCREEN_DETAIL)])
    theirs = Model.of(optimum.model.training, (report.shown,), recorded=True)
    if optimum.edge_on is None:
        scene = canvas_figure(optimum, palette, detail=SCREEN_DETAIL)
        grid = Grid.over(scene.view, SCREEN_DETAIL)
        boundary = grid.contours(grid.values(theirs, optimum.experiment)[0], 0)
        line = Lines(boundary, palette.accent, 2.5, "dashed", "your boundary")
        return Sheet([replace(scene, parts=[*scene.parts, line])])
    own = "Your model" if report.first_wrong_step is None else f"Your model after step {report.first_wrong_step}"
    frames = {own: replace(optimum, model=theirs), "The trained model": optimum}
    both = optimum.experiment.but(view=view_of_both(*(frame.view for frame in frames.values())))
    scenes = [
        canvas_figure(replace(each, experiment=both), palette, title, SCREEN_DETAIL) for title, each in frames.items()
    ]
    return Sheet(scenes, 2)
