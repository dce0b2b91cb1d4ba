"""Giving memory back between the phases of a long command, which runs with garbage collection off."""

import gc

# A collection over fewer new objects frees too little to be worth its time. A book of fifty stocks stays below.
_MANY_OBJECTS = 300_000


def free_cycles() -> None:
    if gc.get_count()[0] > _MANY_OBJECTS:
        gc.collect()
