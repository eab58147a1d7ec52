"""Watch a support vector machine being trained, one SMO step at a time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from svmviz.core.data.dataset import Dataset
from svmviz.core.display import Displayed
from svmviz.core.errors import InputError

if TYPE_CHECKING:
    from svmviz.cli.window import show
    from svmviz.core.models.model import Model, fit
    from svmviz.core.models.run import trace
    from svmviz.core.study.search import search
    from svmviz.io import load
    from svmviz.plotting import plot
    from svmviz.recorder import Recorder

__all__ = ["Dataset", "InputError", "Model", "Recorder", "fit", "load", "plot", "search", "show", "trace"]

# numba is slow to import, and neither the window's first paint nor `--help` should wait for it.
_HOMES = {
    "Model": "core.models.model",
    "Recorder": "recorder",
    "fit": "core.models.model",
    "load": "io",
    "plot": "plotting",
    "search": "core.study.search",
    "show": "cli.window",
    "trace": "core.models.run",
}
Displayed.as_html = lambda result: import_module("svmviz.notebook").as_html(result)


def __getattr__(name: str) -> Any:
    if name == "estimators":
        return import_module("svmviz.estimators")
    if name not in _HOMES:
        raise AttributeError(f"module 'svmviz' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"svmviz.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
