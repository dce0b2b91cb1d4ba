"""Giving memory back between the phases of a long command, which runs with garbage collection off."""

import gc
import sys

# A collection over fewer objects frees too little to be worth its time. A book of fifty stocks stays below.
_MANY_OBJECTS = 1_000_000


def free_cycles() -> None:
    if not gc.isenabled() and sys.getallocatedblocks() > _MANY_OBJECTS:
        gc.collect()
