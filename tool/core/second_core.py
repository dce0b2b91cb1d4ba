"""Work done in a copy of this process, while the original goes on."""

import os
import pickle
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def _has_second_core() -> bool:
    # A container may be given fewer than the machine has.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return hasattr(os, "fork") and cores > 1


def start(work: Callable[[], T]) -> Callable[[], T]:
    """Return a function that waits for the result. Only a process with one thread may call this.

    It forks directly, since importing `multiprocessing` takes a third of the time that is saved.
    """
    if not _has_second_core():
        return work
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        os.close(reading)
        os.close(writing)
        return work
    if child == 0:
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump(work(), pipe)
        finally:
            os._exit(0)
    os.close(writing)

    def result() -> T:
        try:
            with os.fdopen(reading, "rb") as pipe:
                found: T = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            # The copy failed. Here the same failure is raised where it can be reported.
            return work()
        finally:
            os.waitpid(child, 0)
        return found

    return result
