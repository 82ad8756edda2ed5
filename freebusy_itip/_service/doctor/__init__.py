"""The live checks with which setup ends, and which `freebusy doctor` repeats. See docs/setup.md."""

from freebusy_itip._service.doctor.checkup import Checkup, examine
from freebusy_itip._service.doctor.findings import Check, Finding, Status

__all__ = ["Check", "Checkup", "Finding", "Status", "examine"]
