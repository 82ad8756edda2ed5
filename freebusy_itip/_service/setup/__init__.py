"""Setup, one answer at a time and free of any terminal. See docs/setup.md."""

from freebusy_itip._service.setup.flow import Outcome, Setup
from freebusy_itip._service.setup.step import Question

__all__ = ["Outcome", "Question", "Setup"]
