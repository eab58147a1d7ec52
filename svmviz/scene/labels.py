"""What the canvas's legend calls its marks."""

POINTS = "points"
TEST = "test"
HOLLOW_TEST = "hollow: test"
BOUNDARY = "boundary"
PREDICTION = "prediction f(x)"
EXACT_PREDICTION = "exact prediction"
MARGINS = "margins"
TUBE = "tube f ± ε"
LIKELIER = "deeper shade: likelier"
FREE = "support vector"
BOUND = "support vector at its limit"
MISCLASSIFIED = "misclassified"
OUTSIDE = "outside"
SLACK = "slack ξ"
VIOLATOR = "KKT violator"
TRUE_PREDICTION = "true prediction"
BEFORE = "one step before"
ACTIVE_PAIR = "active pair"

AFTER_THE_POINTS = (
    *(BOUNDARY, PREDICTION, EXACT_PREDICTION, MARGINS, TUBE, LIKELIER),
    *(FREE, BOUND, MISCLASSIFIED, OUTSIDE, SLACK, VIOLATOR, TRUE_PREDICTION, BEFORE, ACTIVE_PAIR),
)
"""In the legend's order."""


def positive(name: str) -> str:
    """The class on whose side f is above 0."""
    return f"{name} (positive)"
