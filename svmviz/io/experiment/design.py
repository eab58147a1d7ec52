"""The choices for figures, in a saved experiment."""

from typing import Any

from svmviz.core.study.design import Design
from svmviz.core.study.experiment import LAYERS
from svmviz.io.experiment.fields import numbers, require


def design_from(fields: Any) -> Design:
    """A choice that is left out has its default."""
    design = Design().but(**{name: value for name, value in dict(fields).items() if name != "limits"})
    require(all(isinstance(each, dict) for each in (design.layers, design.titles, design.wording)), "figure")
    require(all(isinstance(text, str) for text in (*design.titles.values(), *design.wording.values())), "figure")
    require(all(isinstance(count, int) for count in (design.dpi, design.animation_dpi, design.rate)), "figure")
    return design.but(
        layers={layer: bool(shown) for layer, shown in design.layers.items() if layer in LAYERS},
        limits={
            name: tuple(numbers(ends, (2,), "limits").tolist())
            for name, ends in dict(dict(fields).get("limits", {})).items()
        },
    )
