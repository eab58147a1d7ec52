"""What Jupyter is given to show."""

import base64
import html
import io
import json
import re
import zlib

import numpy as np
import pandas as pd
from PIL import Image

import svmviz

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]


def words(page):
    return html.unescape(re.sub("<[^>]*>", "", page))


def picture(page):
    return Image.open(io.BytesIO(base64.b64decode(re.search(r'base64,([^"]+)', page)[1])))


def test_a_model_shows_its_picture_and_its_answer():
    page = svmviz.fit(X, Y, kernel="linear", C=np.inf)._repr_html_()
    assert "0.5x1+0.5x2−2=0" in "".join(words(page).split())
    assert len(picture(page).getcolors(10**6)) > 100


def test_a_model_without_an_answer_says_why():
    assert "Give C a finite value" in svmviz.fit([[0], [1], [2]], [0, 1, 0], kernel="linear", C=np.inf)._repr_html_()


def test_names_stay_text():
    model = svmviz.fit(pd.DataFrame(X, columns=["<img x>", "b"]), ["<script>", "<script>", "n"], kernel="linear")
    page = model._repr_html_()
    assert not re.search("<img x|<script", page)
    assert "<img x>" in " ".join(words(page).split())


def test_a_run_shows_the_player_with_its_own_steps():
    data = svmviz.load("xor")
    run = svmviz.trace(data.X, data.y, max_steps=7)
    film = zlib.decompress(base64.b64decode(re.search(r'data-film="([^"]+)', run._repr_html_())[1]))
    frames = json.loads(film[4 : 4 + int.from_bytes(film[:4], "little")])["frames"]
    assert (len(frames), len(run), run.status) == (8, 7, "capped")
    assert f"i = {run[6].i + 1}, j = {run[6].j + 1}" in frames[7]["story"][0]
    assert f"Point {run[2].i + 1}" in words(run[2]._repr_html_())


def test_a_search_shows_its_grid():
    data = svmviz.load("moons")
    found = svmviz.search(data.X, data.y, C=[1, 10], sigma=[0.3, 1])
    assert f'alt="Best: C = {found.best["C"]:g}' in (page := found._repr_html_())
    assert picture(page).width > 900
