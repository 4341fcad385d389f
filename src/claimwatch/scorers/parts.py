"""The parts of a source's scoring: each scorer, and the tables that need no model."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from importlib import import_module
from typing import TYPE_CHECKING

from claimwatch.bundle import RESULTS_VERSION, digest
from claimwatch.core.snapshot import STRAY_GAP_DAYS, Snapshot
from claimwatch.learning.registry import Model
from claimwatch.scorers import scorer
from claimwatch.scorers.claim_anomaly.rules import rules
from claimwatch.warehouse.statements import statement

if TYPE_CHECKING:
    from claimwatch.history.versions import ScoreWriter

RULES = "claim_anomaly.hits"
STAYS_MOVED, MEMBERS_MOVED = "due/stays.sql", "due/members.sql"


@dataclass(frozen=True)
class Part:
    name: str
    """Its module in this package, which has `score` and `close` as a scorer's steps do."""
    basis: str
    """Names what all its rows depend on, beyond their own member's history. When it changes, every member is due."""
    arguments: tuple[Model, ...] = ()
    moved_by_dates: str | None = None
    """A query for the members whose rows can change with the data date or the enrolment date alone."""
    is_by_member: bool = True

    def score(self, snapshot: Snapshot, writer: "ScoreWriter") -> None:
        with snapshot.planning():
            import_module(f"{__package__}.{self.name}").score(snapshot, *self.arguments, writer.of(snapshot))

    def close(self, snapshot: Snapshot, writer: "ScoreWriter") -> None:
        import_module(f"{__package__}.{self.name}").close(snapshot, *self.arguments, writer)


def parts(snapshot: Snapshot, models: dict[str, Model]) -> Iterator[Part]:
    """In the order in which they run. Without a calendar there is no news by member, so each is scored whole."""
    source, settings = snapshot.source, snapshot.settings
    history = (snapshot.first_deliveries, snapshot.member_history_until) if source.has_calendar else snapshot.inputs
    queries = [statement(rule.sql) for rule in rules().values()]
    shared = digest(RESULTS_VERSION, settings.seed, source.run_out_days, snapshot.reference_ids, queries, history)

    def part(name: str, *basis: object, model: Model | None = None, moved_by_dates: str | None = None) -> Part:
        return Part(name, digest(shared, basis), (model,) if model else (), moved_by_dates, source.has_calendar)

    if source.has_stays:
        yield part("stay_table", moved_by_dates=STAYS_MOVED)
    if snapshot.data_date:
        yield part("hcc_table", settings.hcc.model, hcc_windows_end(snapshot), moved_by_dates=MEMBERS_MOVED)
    for name, model in models.items():
        own = (f"{name}.steps", model.model_id, getattr(settings, name).model_dump())
        match scorer(name).entity:
            case "claim":
                if source.has_calendar:
                    yield part(RULES)
                    compared = snapshot.at(model.dated_on).inputs
                    yield Part("claim_anomaly.comparisons", compared, (model,), is_by_member=False)
                yield part(*own, model=model)
            case "stay":
                yield part(*own, model=model, moved_by_dates=STAYS_MOVED)
            case "member":
                ends = snapshot.data_date and windows_end(snapshot, model.dated_on)
                yield part(*own, ends, model=model, moved_by_dates=MEMBERS_MOVED)


def windows_end(snapshot: Snapshot, model_date: date) -> date:
    """Where the history of a member with no news ends: on a model's date, or the data date if that is earlier.

    While the claims catch up with the model's date by a day each night, it stays at the data date that the model saw.
    """
    assert snapshot.data_date
    reached, seen = min(model_date, snapshot.data_date), snapshot.at(model_date).data_date
    return seen if seen and seen <= reached <= seen + timedelta(STRAY_GAP_DAYS) else reached


def hcc_windows_end(snapshot: Snapshot) -> date:
    """As for the month's models, but within the calendar year that the claims have reached, whose coding is judged."""
    assert snapshot.data_date
    return max(windows_end(snapshot, snapshot.month_begun), snapshot.data_date.replace(month=1, day=1))
