"""Timing whole processes, side by side."""

import compileall
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryFile

import tool

BIN = Path(sys.executable).parent
# The most megabytes that each named command has held.
PEAKS = {}


def race(commands, rounds, cwd, now, reset=None, cpu=False):
    """Median wall milliseconds of each named command. They take turns, so that a busy spell slows all alike.

    `reset` is called with each command's name before it runs. `cpu` counts user and system time in place of wall time.
    """
    compileall.compile_dir(Path(tool.__file__).parent, quiet=1)
    env = os.environ | {"TOOL_NOW": str(now)}
    seconds = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, (program, *words) in commands.items():
            if reset:
                reset(name)
            seconds[name].append(_timed(name, [BIN / program, *words], cwd, env, cpu))
    # The first round only warms the disk cache.
    return {name: 1000 * statistics.median(each[1:]) for name, each in seconds.items()}


def _timed(name, words, cwd, env, cpu):
    with TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(words, cwd=cwd, env=env, stdout=output, stderr=output)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        taken = time.perf_counter() - start
        if process.returncode:
            output.seek(0)
            sys.exit(f"{name} failed:\n{output.read().decode()[-4000:]}")
    PEAKS[name] = max(PEAKS.get(name, 0), usage.ru_maxrss / (10**6 if sys.platform == "darwin" else 1000))
    return usage.ru_utime + usage.ru_stime if cpu else taken
