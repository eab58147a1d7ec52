def test_the_sigmoid_is_not_called_finished(app):
    pane = app.panel("step")
    app.wait(lambda: "shows the finished model" in pane.words)
    assert "primal" not in pane.words
    app.session.set(kernel="sigmoid")
    app.wait(lambda: "a better solution may exist" in pane.words)
    assert "finished" not in pane.words
