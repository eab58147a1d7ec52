"""The lines that a student pastes into their own SMO, to have it checked."""

from svmviz.core.notation import exact
from svmviz.core.svm.settings import Settings

LANGUAGES = {"recorder": "Python", "print": "Python, to print a trace", "matlab": "MATLAB or Octave"}

_PRINTS = {
    "print": """\
# After each update of the pair and b. Then copy all the output.
print("i =", i, "j =", j, "alpha_i =", alpha[i], "alpha_j =", alpha[j], "b =", b)""",
    "matlab": """\
% After each update of the pair and b. Then copy all the output.
fprintf('i=%d j=%d alpha_i=%.17g alpha_j=%.17g b=%.17g\\n', i, j, alpha(i), alpha(j), b);""",
}


def snippet(language: str, settings: Settings) -> str:
    if language in _PRINTS:
        return _PRINTS[language]
    kernel = repr(settings.kernel) if isinstance(settings.kernel, str) and not settings.precomputed else "kernel"
    used = [name for name in (settings.width_name, "degree", "coef0", "C") if settings.uses(name)]
    words = [f"{name}={exact(getattr(settings, name))}".replace("∞", "float('inf')") for name in used]
    if weights := settings.class_weight:
        words.append(f"class_weight={weights if isinstance(weights, str) else dict(weights)!r}")
    return f"""\
# Before the loop. The kernel may also be your function or matrix.
import svmviz
recorder = svmviz.Recorder(X, y, kernel={kernel}, {", ".join(words)})

# After each update of the pair and b.
recorder.step(alpha, b)

# After the loop.
print(recorder.report())
recorder.show()"""
