"""The two processes that compile for the window, where they cannot slow it down and can be ended at any moment.

One takes orders for the loops that are missing now. The other works ahead, through `warm_up`. Both fill the cache.
"""

import pickle
import sys
from contextlib import suppress
from pkgutil import resolve_name
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from threading import Event, Lock, Thread

from svmviz.core import compiled
from svmviz.core.compiled import Order


class Compilers:
    """They start with the first order, so a launch that finds all its machine code starts none."""

    def __init__(self) -> None:
        self.processes: list[Popen[bytes]] = []
        self._dealt_with: dict[Order, Event] = {}
        self._queue: SimpleQueue[Order | None] = SimpleQueue()
        self._lock = Lock()
        compiled.elsewhere.append(self._take)

    def stop(self) -> None:
        with self._lock:
            if self._take in compiled.elsewhere:
                compiled.elsewhere.remove(self._take)
            self._queue.put(None)
            for process in self.processes:
                process.kill()
                process.wait()

    def _take(self, order: Order) -> bool:
        with self._lock:
            if self._take not in compiled.elsewhere:
                return False
            if not self.processes:
                self.processes = [_start(__name__, PIPE), _start("svmviz.app.warm_up", DEVNULL)]
                Thread(target=self._pass_on, args=self.processes[:1], daemon=True).start()
            if order not in self._dealt_with:
                self._dealt_with[order] = Event()
                self._queue.put(order)
            return not self._dealt_with[order].is_set()

    def _pass_on(self, process: Popen[bytes]) -> None:
        """If the process has failed, each order is soon dealt with, and whoever needs the loop compiles it."""
        assert process.stdin
        assert process.stdout
        with suppress(OSError), process:
            while order := self._queue.get():
                with suppress(OSError):
                    pickle.dump(order, process.stdin)
                    process.stdin.flush()
                    process.stdout.readline()
                self._dealt_with[order].set()


def _start(module: str, pipes: int) -> Popen[bytes]:
    # In a group of its own, it is not ended by a Ctrl+C that only asks the window to close.
    return Popen([sys.executable, "-P", "-m", module], stdin=pipes, stdout=pipes, stderr=DEVNULL, process_group=0)


if __name__ == "__main__":
    while True:  # It ends with its input.
        name, signature = pickle.load(sys.stdin.buffer)
        resolve_name(name).compile(signature)
        print(flush=True)
