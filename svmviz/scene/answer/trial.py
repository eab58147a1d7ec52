"""A point that is tried, and a file that is predicted: in words, and on the canvas."""

from collections.abc import Iterator, Sequence

import numpy as np

from svmviz.core.answer.trial import Trial
from svmviz.core.arrays import Floats, Labels, Mask, Numbers
from svmviz.core.data.dataset import Label
from svmviz.core.models.model import Model
from svmviz.core.notation import counted, listed, number, percent, quantities, quantity
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.new_points import Predicted
from svmviz.core.study.projection import View
from svmviz.scene.answer.equation import LISTED_TERMS, signed_sum, threshold, variable
from svmviz.scene.answer.words import class_name
from svmviz.scene.blocks import Block, Display, Paragraph, plain_text
from svmviz.scene.formulas import verbatim
from svmviz.scene.palette import Palette, faded
from svmviz.scene.parts import Colour, Lines, Marks, Part, Texts, segments
from svmviz.scene.points import point_size, visible

MOST_DRAWN = 20_000
"""Of a file's points."""
_TERMS = {"classification": "αyK", "unlabelled": "αK", "regression": "(α − α*)K"}
_SPOKES, _WIDTHS = 60, 5  # More lines than this would hide the points.
_ROOM = np.array([0.12, 0.05])  # Of the view's width and height: about the size of a number.
_FAINTEST = 0.02  # Of the largest term.
_FILE_SIZES = ((300, 9), (3000, 6), (MOST_DRAWN, 4))
_FILE_TIP = "A point of the file that is predicted. It has the colour and shape of its prediction, and trains nothing."


def trial_blocks(trial: Trial) -> list[Block]:
    answer, terms = trial.answer, trial.terms
    if answer.flat:
        return [Paragraph(_verdict(trial), strong=True), Display([f"$f(x) = {quantity(trial.f)}$"])]
    parts = list(terms) if len(terms) <= LISTED_TERMS else [terms[terms > 0].sum(), terms[terms < 0].sum()]

    addends = signed_sum([(each, "") for each in (*parts, answer.b)], answer.digits, fractions=True)
    *_, f = quantities([*parts, answer.b, trial.f], answer.digits, fractions=True)
    term = signed_sum([(answer.stretch, f" {_TERMS[answer.model.settings.task]}")], fractions=True)
    story = f"Each support vector adds its term ${term}$ to $b$."
    if len(terms) > LISTED_TERMS:
        story += " Those of one sign are summed here, and the canvas shows the largest."
    sides = dict.fromkeys(["f(x)", addends, f])
    return [Paragraph(_verdict(trial), strong=True), Display([f"${' = '.join(sides)}$"]), Paragraph(story)]


def _verdict(trial: Trial) -> str:
    answer, model = trial.answer, trial.answer.whole
    if model.settings.task == "regression":
        return f"It predicts ${variable(answer.target_name)} = {quantity(trial.f, answer.digits)}$."
    if model.svm == "one-class":
        side = "inside" if trial.prediction == 1 else "outside"
        return f"It is {side if trial.f else 'on'} the outline."
    name = verbatim(class_name(model, trial.prediction))
    if trial.probability is not None:
        return f"It is class {name}, with a probability of {percent(trial.probability)}."
    if len(model.classes) > 2:
        return f"It is class {name}, by the vote of all the pairs."
    if trial.f == threshold(answer):
        return f"It is exactly on the boundary. The tie goes to class {name}."
    return f"It is class {name}."


def tally(model: Model, outcomes: Labels) -> str:
    """A file's predictions in a sentence."""
    if model.settings.task == "regression":
        return f"The predictions run from {number(outcomes.min())} to {number(outcomes.max())}."
    if model.svm == "one-class":
        return f"The outline holds {np.count_nonzero(outcomes > 0):,} of {counted(len(outcomes), 'point')}."
    labels, counts = np.unique(outcomes, return_counts=True)
    shares = (f"{count:,} in class {class_name(model, label)}" for label, count in zip(labels, counts, strict=True))
    return f"It puts {listed(shares)}."


def trial_parts(trial: Trial, at: Predicted, places: Floats, hovered: Sequence[int], palette: Palette) -> list[Part]:
    """The point in its predicted class, and its terms. `places` are those of the training points."""
    answer, here = trial.answer, at.places
    rows = answer.rows[answer.support]
    has_terms = not answer.flat and rows.max() < len(places) and trial.terms.any()
    colour, symbol = _look(trial.prediction, at.frame.experiment, palette)
    return [
        *(_term_parts(trial, at, places[rows], np.isin(rows, hovered), palette) if has_terms else ()),
        Marks(here, size=26, fill=faded(palette.paper, 0.85), edge=palette.accent, width=2),
        Marks(here, symbol, 12, colour),
        Texts(here, [plain_text(f"$f = {quantity(trial.f, 3)}$")], palette.ink, (0.5, 0), (0, 16), halo=True),
    ]


def _term_parts(trial: Trial, at: Predicted, ends: Floats, hovered: Mask, palette: Palette) -> Iterator[Part]:
    """A spoke to each support vector that counts. It is as wide as the term, in the colour of the side it helps."""
    experiment, sizes = at.frame.experiment, np.abs(trial.terms).astype(float)
    largest = named = np.argsort(-sizes)[:_SPOKES]
    if len(sizes) > LISTED_TERMS:
        largest = largest[sizes[largest] >= _FAINTEST * sizes.max()]
        named = largest[_apart(ends[largest], at.places, at.frame.view)][:LISTED_TERMS]
    widths = np.ceil(_WIDTHS * sizes[largest] / sizes.max()).clip(1, _WIDTHS)
    for positive, colour in zip((False, True), _sides(trial, experiment, palette), strict=True):
        for width in np.unique(widths).tolist():
            own = ends[largest[(widths == width) & ((trial.terms[largest] > 0) == positive)]]
            yield Lines(segments(own, np.broadcast_to(at.places, own.shape)), faded(colour, 0.45), 0.7 * width)
    named = np.append(named[~hovered[named]], np.flatnonzero(hovered))
    below = (0, -point_size(experiment))
    yield Texts(ends[named], _signed(trial.terms[named]), palette.ink, (0.5, 1), below, 0.9, halo=True)


def _apart(xy: Floats, taken: Floats, view: View) -> Mask:
    """The places that leave room for a number at each earlier one, and for the point's own above and below it."""
    room = _ROOM * np.array([view[1] - view[0], view[3] - view[2]])
    taken, kept = taken + np.outer([0, 1.5], [0, room[1]]), np.zeros(len(xy), bool)
    for k, place in enumerate(xy):
        kept[k] = (np.abs(np.vstack([taken, xy[kept]]) - place) > room).any(axis=1).all()
    return kept


def _signed(terms: Numbers) -> list[str]:
    texts = quantities(terms, 3, fractions=True)
    return [plain_text(f"${'+' * int(term > 0)}{text}$") for term, text in zip(terms, texts, strict=True)]


def _sides(trial: Trial, experiment: Experiment, palette: Palette) -> list[Colour]:
    """The colours of negative and of positive terms."""
    classes = trial.answer.model.classes.tolist()
    return [_look(label, experiment, palette)[0] for label in classes] or [palette.colour(1), palette.colour(0)]


def _look(outcome: Label, experiment: Experiment, palette: Palette) -> tuple[Colour, str]:
    if experiment.settings.task == "classification":
        code = experiment.classes.index(outcome)
        return palette.colour(code), palette.symbol(code)
    if experiment.regression:
        return palette.accent, "diamond"
    return (palette.colour(0), "diamond") if outcome == 1 else (palette.warning, "wedge")


def predicted_parts(predicted: Predicted, palette: Palette) -> Iterator[Part]:
    """Each has its predicted class's colour and shape, and an outline that no training point has."""
    frame, step = predicted.frame, -(-len(predicted.outcomes) // MOST_DRAWN)
    experiment, outcomes, places = frame.experiment, predicted.outcomes[::step], predicted.places[::step]
    size = next(size for most, size in _FILE_SIZES if len(places) <= most)
    shown = outcomes[:1] if experiment.regression else np.unique(outcomes)
    if frame.edge_on is not None and experiment.settings.task == "classification":
        shown = np.intersect1d(shown, frame.edge_on.optimum.classes)
    for outcome in shown.tolist():
        colour, symbol = _look(outcome, experiment, palette)
        own = places if experiment.regression else places[outcomes == outcome]
        yield Marks(visible(own), symbol, size, palette.tinted(colour, 0.55), palette.ink, size / 8)
    yield Marks(places[:0], "diamond", size, palette.faint, palette.ink, label="from the file", tip=_FILE_TIP)
