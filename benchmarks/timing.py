"""Timing whole processes, side by side."""

import os
import resource
import statistics
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import tool

BIN = Path(sys.executable).parent


class Cost(NamedTuple):
    ms: float
    # Of the largest process, in any run. None if that is no more than this one's, from which a child's peak starts.
    megabytes: float | None


def race(commands, rounds, cwd, now, reset=None, cpu=False):
    """The median milliseconds of each named command."""
    return {name: cost.ms for name, cost in costs(commands, rounds, cwd, now, reset, cpu).items()}


def costs(commands, rounds, cwd, now, reset=None, cpu=False, *, warm_up=True):
    """The commands take turns, so that a busy spell slows all alike.

    `reset` is called with each command's name before it runs. `cpu` counts user and system time in place of wall time.
    """
    _compile()
    env = os.environ | {"TOOL_NOW": str(now)}
    seconds, peaks = {name: [] for name in commands}, dict.fromkeys(commands, 0)
    for turn in range(-1 if warm_up else 0, rounds):
        for name, (program, *words) in commands.items():
            if reset:
                reset(name)
            wall, usage = _run(name, [BIN / program, *words], cwd, env)
            peaks[name] = max(peaks[name], usage.ru_maxrss)
            if turn >= 0:
                seconds[name].append(usage.ru_utime + usage.ru_stime if cpu else wall)
    return {name: Cost(1000 * statistics.median(seconds[name]), _megabytes(peaks[name])) for name in commands}


@cache
def _compile():
    subprocess.run([sys.executable, "-m", "compileall", "-q", Path(tool.__file__).parent], check=True)


def _run(name, words, cwd, env):
    with TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(words, cwd=cwd, env=env, stdout=output, stderr=output)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        if process.returncode:
            output.seek(0)
            sys.exit(f"{name} failed:\n{output.read().decode()[-4000:]}")
    return wall, usage


def _megabytes(peak):
    if peak <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        return None
    return peak * (1 if sys.platform == "darwin" else 1024) / 10**6
