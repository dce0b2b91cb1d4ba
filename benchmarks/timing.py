"""Timing whole processes, side by side."""

import compileall
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import tool

BIN = Path(sys.executable).parent


def race(commands, rounds, cwd, now, reset=None):
    """Median wall milliseconds of each named command. They take turns, so that a busy spell slows all alike."""
    compileall.compile_dir(Path(tool.__file__).parent, quiet=1)
    env = os.environ | {"TOOL_NOW": str(now)}
    seconds = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, (program, *words) in commands.items():
            start = time.perf_counter()
            done = subprocess.run([BIN / program, *words], cwd=cwd, env=env, capture_output=True, check=False)
            seconds[name].append(time.perf_counter() - start)
            if done.returncode:
                sys.exit(f"{name} failed:\n{done.stdout.decode()[-2000:]}{done.stderr.decode()[-2000:]}")
            if reset:
                reset()
    # The first round only warms the disk cache.
    return {name: 1000 * statistics.median(each[1:]) for name, each in seconds.items()}
