import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from svmviz.cli.main import main
from svmviz.core.errors import InputError
from svmviz.io.model_file import save_model
from svmviz.scene.parts import Marks, Texts
from svmviz.ui.controls.typed import typed_point


def words(writing):
    return " ".join(writing.toPlainText().split())


def drawn(app, kind):
    canvas = app.window.canvas
    parts = app.session.trying.parts(app.frame, canvas.places, [], app.session.palette)
    return [part for part in parts if isinstance(part, kind)]


@pytest.fixture
def pane(app, tmp_path):
    (tmp_path / "three.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    app.open(tmp_path / "three.csv")
    app.session.set(kernel="linear")
    return app.panel("answer")


def test_the_textbook_exercise_with_a_point_typed_and_then_dragged(app, pane):
    assert "0.5x1 + 0.5x2 − 2 = 0" in words(pane.summary)
    app.push(pane.folds["programme"].button)
    assert "α1 + α2 − α3 = 0" in words(pane.programme)

    points = app.experiment.points
    app.type(pane.point.field, "(2, 1)")
    assert "It is class −1. f(x) = 9/4 − 3/4 − 2 = −1/2" in words(pane.point.result)
    assert [text for part in drawn(app, Texts) for text in part.texts] == ["+9/4", "−3/4", "f = −1/2"]
    app.drag((2, 1), (3, 2), (3.5, 2))
    app.wait(lambda: "It is class +1." in words(pane.point.result))
    assert typed_point(pane.point.field.text(), "xy") == pytest.approx([3.5, 2], abs=0.03)
    assert app.experiment.points is points

    app.type(pane.point.field, "2, -5")
    assert app.window.canvas.viewport.view[2] < -5
    app.type(pane.point.field, "1, 2, 3")
    assert "2 numbers" in pane.point.message.text()
    app.push(pane.point.remove)
    assert not drawn(app, Marks)


def test_rows_and_points_light_each_other_up(app, pane):
    app.push(pane.folds["table"].button)
    table = pane.table
    assert table.cells.texts(2) == ["3", "−1", "1/4", "1", "0", "free, on the margin"]
    app.hover((4, 3))
    assert table.cells.marked.tolist() == [False, True, False]
    cell = table.visualRect(table.cells.index(2, 1)).center()
    QTest.mouseMove(table.viewport(), cell + QPoint(1, 0))
    QTest.mouseMove(table.viewport(), cell)
    assert app.session.hovered == 2
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    assert app.session.selection.tolist() == [2]


def test_a_point_in_the_margin_view_of_many_features(make_app):
    app = make_app("ten-features")
    pane, places = app.panel("answer"), app.frame.places.points
    app.type(pane.point.field, ", ".join(map(str, app.xy[5])))
    assert app.session.trying.tried.predicted.places[0] == pytest.approx(places[5])
    alone = places[:, 0].argmax()
    app.drag(places[5], places[alone])
    assert app.session.trying.point.tolist() == app.xy[alone].tolist()


@pytest.mark.parametrize(("sample", "rows"), [("moons", "0,1\n1,\n1,-0.5\n"), ("sinc", "x\n0.5\n?\n2\n")])
def test_a_file_is_drawn_and_saved_as_the_command_predicts_it(make_app, tmp_path, capsys, sample, rows):
    app, file, saved = make_app(sample), tmp_path / "new.csv", tmp_path / "out.txt"
    pane = app.panel("answer")
    file.write_text(rows)
    app.will_name(file)
    app.push(pane.file.open)
    assert sum(len(marks.xy) for marks in drawn(app, Marks)) == 2
    app.will_name(saved)
    app.push(pane.file.save)

    save_model(app.frame.model, tmp_path / "m.model", app.experiment.dataset().feature_names)
    main(["predict", str(tmp_path / "m.model"), str(file)])
    lines = saved.read_text().splitlines()
    assert lines[1] == "?"
    assert list(map(float, lines[::2])) == pytest.approx(list(map(float, capsys.readouterr().out.split()[::2])))
    with pytest.raises(InputError, match="replace an input"):
        app.session.trying.save(file)
    app.panel("points")
    assert not drawn(app, Marks)


def test_it_follows_a_run_and_every_type(app, pane):
    for fold in pane.folds.values():
        app.push(fold.button)
    app.push(pane.point.place)
    app.press("Home")
    app.panel("answer")
    assert "where training starts" in words(pane.summary)
    app.session.document.look(step=None)
    for svm, verdict in ("one-class", "the outline"), ("nu-svr", "It predicts"):
        app.session.set(svm=svm)
        app.settle()
        app.type(pane.point.field, "2" if "svr" in svm else "2 2")
        assert verdict in words(pane.point.result)


@pytest.mark.parametrize("text", ["0.5, -3", "(1/2 −3)", "0,5; -3", "0.5\t-3", "（0.5，-3）", "[0.5,-3]"])
def test_a_point_is_read_as_people_type_it(text):
    assert np.array_equal(typed_point(text, "xy"), [0.5, -3])


@pytest.mark.parametrize("text", ["1", "1, a", "1, nan", "1, 1/0", "1, inf", "0,5 1,5"])
def test_a_bad_point_is_refused(text):
    with pytest.raises(InputError):
        typed_point(text, "xy")
