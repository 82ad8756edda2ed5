"""Who is served: the settings files as they are now, and whose each address is."""

import logging
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from freebusy_itip._core.model.errors import BadSettings, FreebusyError
from freebusy_itip._core.model.links import owner_tag
from freebusy_itip._core.model.people import mailbox_of
from freebusy_itip._service.daemon.claims import addresses_of, clashes
from freebusy_itip._service.daemon.logs import working_for
from freebusy_itip._service.daemon.owner import Owner
from freebusy_itip._service.desk import Desk
from freebusy_itip._service.settings import Settings, load_settings
from freebusy_itip._service.settings.imported import imported_path
from freebusy_itip._service.workplace import Clock, system_clock

log = logging.getLogger(__name__)

_RETRY_REFUSED_EVERY = 60  # seconds; the cure may be in another file, such as a certificate
_Stamp = tuple[tuple[int, ...], ...]


class Roster:
    """`refresh` is for one thread. It replaces each mapping whole, so any thread may read them."""

    def __init__(self, path: Path, clock: Clock | None, *, is_folder: bool) -> None:
        self.is_folder, self.bell = is_folder, threading.Event()  # the bell rings when an owner is woken
        self.owners: dict[str, Owner] = {}
        self.refused: dict[str, str] = {}  # why a file's present content is not in use
        self._path, self._clock = path.expanduser().absolute(), clock or system_clock
        self._by_address: dict[str, Owner] = {}
        self._by_tag: dict[bytes, Owner] = {}
        self._stamps: dict[str, _Stamp] = {}
        self._next_retry, self._is_unlisted = 0.0, False

    @classmethod
    def of_file(cls, path: Path, clock: Clock | None = None) -> Self:
        """With nobody else to serve, settings or a state folder that cannot be used are raised."""
        Desk.open(path, clock).close()
        return cls(path, clock, is_folder=False)

    @classmethod
    def of_folder(cls, path: Path, clock: Clock | None = None) -> Self:
        roster = cls(path, clock, is_folder=True)
        roster._files()
        return roster

    def find(self, address: str) -> Owner | None:
        """By their own address or their assistant's, in lower case."""
        owner = self._by_address.get(address) or self._by_address.get(mailbox_of(address))
        return owner if owner and owner.settings.rules.is_ours(address) else None

    def find_host(self, tag: bytes) -> Owner | None:
        """By the tag in a link. One that was made under an address which is now an alias still works."""
        owner = self._by_tag.get(tag)
        return owner if owner and owner.settings.public_url else None

    def refresh(self) -> list[Owner]:
        """Takes up files that were added, changed or removed. Returns the owners who have left."""
        try:
            files = self._files()
        except BadSettings as error:
            if not self._is_unlisted:
                log.error("%s Until then, I keep the owners that I have.", error)
            self._is_unlisted = True
            return []
        self._is_unlisted = False
        stamps = {name: _stamp(path) for name, path in files.items()}
        retry = time.monotonic() >= self._next_retry and bool(self.refused)
        if stamps == self._stamps and not retry:
            return []
        changed = [name for name in files if stamps[name] != self._stamps.get(name) or name in self.refused]
        self._stamps, self._next_retry = stamps, time.monotonic() + _RETRY_REFUSED_EVERY
        left = self._let_go(self.owners.keys() - files.keys())
        self._take_up({name: files[name] for name in changed})
        return left

    def _files(self) -> dict[str, Path]:
        if not self.is_folder:
            return {self._path.stem: self._path}
        try:
            paths = sorted(path for path in self._path.iterdir() if path.suffix == ".toml")
        except OSError as error:
            raise BadSettings(
                f"The folder {self._path} cannot be read: {error.strerror}. Give --owners one that can."
            ) from error
        return {path.stem: path for path in paths if not path.name.startswith(".")}

    def _let_go(self, names: Iterable[str]) -> list[Owner]:
        left = [self.owners[name] for name in sorted(names)]
        self.owners = {name: owner for name, owner in self.owners.items() if owner not in left}
        for owner in left:
            with working_for(owner.name):
                log.info("The settings are gone, so I stop. The state stays.")
        return left

    def _take_up(self, files: dict[str, Path]) -> None:
        loaded = {name: _load(path) for name, path in files.items()}
        sound = {name: found for name, found in loaded.items() if isinstance(found, Settings)}
        refused = {name: found for name, found in loaded.items() if isinstance(found, str)}
        if sound:
            refused |= clashes({name: owner.settings for name, owner in self.owners.items()}, sound)
        seated = {name: self._seat(name, settings) for name, settings in sound.items() if name not in refused}
        self.owners = self.owners | seated
        self._by_address = {
            address: owner for owner in self.owners.values() for address in addresses_of(owner.settings)
        }
        self._by_tag = {owner_tag(address): owner for address, owner in self._by_address.items()}
        news, self.refused = refused.items() - self.refused.items(), refused
        for name, why in sorted(news):
            self._report(name, why)

    def _seat(self, name: str, settings: Settings) -> Owner:
        with working_for(name):
            if owner := self.owners.get(name):
                owner.settings = settings
                owner.wake()
                log.info("The settings have changed.")
            elif self.is_folder:
                log.info("Serving %s.", settings.rules.owner.address)
        return owner or Owner(name, settings, self._clock, self.bell.set)

    def _report(self, name: str, why: str) -> None:
        with working_for(name):
            if name in self.owners:
                log.error("The settings have changed, but I keep the old ones: %s", why)
            else:
                log.error("Not served, and the mail server keeps their mail: %s", why)


def _load(path: Path) -> Settings | str:
    """The settings, or why they cannot be used."""
    try:
        if path.is_fifo():  # opening it would wait for ever
            return f"{path} is a pipe. Put a file there."
        return load_settings(path)
    except FreebusyError as error:
        return str(error)
    except Exception as error:  # noqa: BLE001 - one owner's file must not stop the others
        return f"{path} could not be loaded: unexpected {error!r}."


def _stamp(settings: Path) -> _Stamp:
    return tuple(map(_version, (settings, imported_path(settings))))


def _version(path: Path) -> tuple[int, ...]:
    try:
        facts = path.stat()
    except OSError:
        return ()
    return facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns
