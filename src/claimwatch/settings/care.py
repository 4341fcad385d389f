"""Settings of the call list."""

from pydantic import PositiveInt

from claimwatch.settings.section import Section


class Care(Section):
    capacity: PositiveInt = 100
    """How many members `care_list` holds for each source. A change shows after the next run."""
    reached_days: PositiveInt = 30
    """How long a member who was reached stays off the list, unless the contact names a date."""
    no_answer_days: PositiveInt = 2
    """The same after no answer."""
    declined_days: PositiveInt = 180
    """The same for a member who declined."""
