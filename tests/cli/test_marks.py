import csv

import svmviz
from svmviz.io.bundled import sample_path
from tests.core.student_smo import SIMPLIFIED, Style, printed, smo

SETTINGS = "--kernel linear -C 1"


def write_class(folder):
    data = svmviz.load(sample_path("moons"))
    K, y = data.X @ data.X.T, data.y
    (folder / "张三.csv").write_text(printed(smo(K, y, 1, 0, most=5000)[0]))
    (folder / "=1+1.csv").write_text(printed(smo(K, y, 1, 0, Style(SIMPLIFIED.replace("- 2 * K", "+ 2 * K")))[0]))
    (folder / "007.csv").write_text(printed(smo(K, y, 1, 0, most=5)[0]))
    (folder / "essay.csv").write_bytes(b"\0\1\2")


def test_each_submission_gets_a_row(cli, tmp_path):
    write_class(tmp_path)
    files = "张三.csv essay.csv =1+1.csv absent.csv 007.csv"
    assert cli(f"check moons {files} {SETTINGS} --marks marks.txt").status == 1
    rows = list(csv.DictReader((tmp_path / "marks.txt").read_text("utf-8-sig").splitlines()))
    assert [(row["file"], row["verdict"], row["faulty"]) for row in rows] == [
        ("张三.csv", "right", ""),
        ("essay.csv", "unreadable", ""),
        ("'=1+1.csv", "wrong", "eta"),
        ("absent.csv", "unreadable", ""),
        ("'007.csv", "short", ""),
    ]
    assert float(rows[0]["share_of_optimum"]) > 0.99 > float(rows[4]["share_of_optimum"])
    assert len(cli(f"check moons *.csv {SETTINGS} --json").json["submissions"]) == 4
    assert cli(f"check moons 张三.csv 007.csv {SETTINGS}").status == 0
    assert cli(f"check moons *.csv {SETTINGS} --marks 007.csv").status == 2


def test_the_margin_view_shows_their_model(cli, tmp_path):
    write_class(tmp_path)
    assert cli(f"check moons =1+1.csv {SETTINGS} --view margin --figure mine.svg").status == 1
    assert "Your model after step 1" in (tmp_path / "mine.svg").read_text("utf-8")
