import gc
import sys

from threadpoolctl import threadpool_info, threadpool_limits

from svmviz.core.data.samples import generate
from svmviz.core.process_wide import collector_paused, imports_frozen, quick_switching
from svmviz.core.study.search import Validation
from svmviz.core.svm.settings import Settings


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_overlapping_searches_give_blas_its_threads_back():
    data = generate("moons", 30)
    validation = Validation(data.X, data.y, Settings(), 2)
    list(validation.search([1], [1]))  # This loads every library that a search needs.
    with threadpool_limits(2, "blas"):
        before = blas_threads()
        first, second = (validation.search([1, 2], [1]) for _ in range(2))
        for stages in first, first, second, second:
            next(stages)
        list(first)
        assert blas_threads() <= {1}
        list(second)
        assert blas_threads() == before


def test_a_change_lasts_until_its_last_user_leaves():
    interval = sys.getswitchinterval()
    with collector_paused, quick_switching:
        with collector_paused, quick_switching:
            pass
        assert (gc.isenabled(), sys.getswitchinterval()) == (False, 0.001)
    assert (gc.isenabled(), sys.getswitchinterval()) == (True, interval)


def test_only_what_is_there_at_an_import_is_kept_from_the_collector(monkeypatch):
    def is_scanned(made):
        gc.collect(0)
        return any(each is made for each in gc.get_objects())

    callbacks, early = list(gc.callbacks), []
    with imports_frozen:
        assert not is_scanned(early)
        assert is_scanned(late := [])
        monkeypatch.setitem(sys.modules, "a_late_import", sys)
        assert not is_scanned(late)
    assert is_scanned(early)
    assert gc.callbacks == callbacks
