"""Imported by the process that others are forked from, so that they start with every cache filled."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.office import Office

with TemporaryDirectory() as folder, closing(Office(Path(folder))) as office:
    office.book()
