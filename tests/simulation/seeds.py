"""Living through one seed."""

import logging
from contextlib import closing, contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from sys import maxsize
from tempfile import TemporaryDirectory

from tests.simulation.world import World

_IN_MEMORY = next(filter(Path.is_dir, [Path("/dev/shm")]), None)


def seeds_in(text):
    """`200` is the seeds below 200, and `17-18` is seed 17."""
    return range(*map(int, text.split("-")))


def live(seed):
    with world_of(seed) as world:
        world.run()
    return world


@contextmanager
def world_of(seed, tier=None):
    """A failure carries the diary of all that led to it."""
    with (
        TemporaryDirectory(dir=_IN_MEMORY) as folder,
        _records() as log,
        closing(World(Path(folder), seed, log, tier)) as world,
    ):
        try:
            yield world
        except Exception as failure:
            failure.add_note("\n".join(world.diary))
            raise


@contextmanager
def _records():
    logger, handler = logging.getLogger("freebusy_itip"), BufferingHandler(maxsize)
    level, propagate = logger.level, logger.propagate
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    logger.propagate = False
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate
