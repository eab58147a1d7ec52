"""Run as a program, this compiles every hot loop into the cache, in the order that a new user will need them."""

from svmviz.core.data.samples import generate
from svmviz.core.models.model import fit
from svmviz.core.models.run import Run, trace
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.training import prepare

if __name__ == "__main__":
    few, many = generate("moons"), generate("moons", 2000, 0.3)
    trace(few.X, few.y)[0].working.gain(0.0, 0.0)
    trace(few.X, few.y).model_at(1)
    for sigma in 1.0, 0.05:
        fit(many.X, many.y, sigma=sigma)
    fit(few.X, few.y, kernel="poly", C=1e9)  # So large a C needs the precise sums.
    Run(prepare(few.X, few.y, Settings()), picks=[(0, 0, 1)]).record(1)
    fit(few.X, few.y, kernel="rbf + dot")
