from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmviz.core.study.design import CANVAS
from svmviz.io.experiment import load_experiment
from svmviz.scene import labels
from svmviz.ui.dialogs.animation import AnimationDialog
from svmviz.ui.dialogs.export import ExportDialog


def previewed(app, command, kind):
    app.run(command)
    dialog = app.dialog(kind)
    app.wait(dialog.words.isEnabled)
    dialog.tabs.setCurrentIndex(1)
    return dialog


def test_choices_outlast_the_dialog_serve_animations_and_are_saved(app, tmp_path):
    dialog = previewed(app, "export", ExportDialog)
    before = dialog.preview.pixmap().size()
    app.choose(dialog.preset, "slide")
    for field, text in (dialog.words.title, "$x <b>"), (dialog.words.others[labels.BOUNDARY], "edge"):
        field.selectAll()
        QTest.keyClicks(field, text)
    QTest.keyClicks(dialog.words.limits[0][0], "-3")
    app.wait(lambda: dialog.preview.pixmap().size() != before)
    QTest.keyClick(dialog, Qt.Key.Key_Escape)

    dialog = previewed(app, "animation", AnimationDialog)
    assert dialog.preset.currentData() == "slide"
    assert (dialog.words.title.text(), dialog.words.limits[0][0].text()) == ("$x <b>", "-3")
    app.choose(dialog.kind, "html")
    app.wait(lambda: not dialog.font_size.isEnabled())
    app.will_name(tmp_path / "run")
    dialog.frames.setValue(2)
    app.push(dialog.main_button)
    assert "<title>$x &lt;b&gt;</title>" in (tmp_path / "run.html").read_text(encoding="utf-8")

    app.will_name(tmp_path / "work")
    app.press("Ctrl+S")
    design = load_experiment(tmp_path / "work.svmviz").design
    assert (design.width, design.animation_format, design.limits["x₁"][0]) == (24, "html", -3)
    assert (design.titles, design.wording) == ({CANVAS: "$x <b>"}, {labels.BOUNDARY: "edge"})
