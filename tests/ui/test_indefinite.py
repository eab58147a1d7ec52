def test_the_sigmoid_is_not_called_the_optimum(app):
    page = app.panel("step").text
    app.wait(lambda: "gap to the primal" in page.toPlainText())
    assert "shows the optimum" in page.toPlainText()
    app.session.set(kernel="sigmoid")
    app.wait(lambda: "a better solution may exist" in page.toPlainText())
    assert "optimum" not in page.toPlainText()
    assert "gap" not in page.toPlainText()
