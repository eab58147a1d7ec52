"""Rich text that is exactly as tall as its words."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy

from svmviz.scene.blocks import Block, as_html
from svmviz.ui.controls.text import Page


class Writing(Page):
    """A label would lay its text out at several widths for each change. A wide table scrolls sideways."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.document().setDocumentMargin(0)
        self.viewport().setAutoFillBackground(False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def show_blocks(self, blocks: Iterable[Block]) -> None:
        self.show_html(as_html(blocks))

    def sizeHint(self) -> QSize:
        size = self.document().size()
        bar = self.horizontalScrollBar().sizeHint().height() if size.width() > self.viewport().width() else 0
        return QSize(0, math.ceil(size.height()) + bar)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()
