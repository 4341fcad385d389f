"""Pins: dated, signed decisions to use one model whatever is trained later."""

from datetime import date
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.errors import UsageError
from claimwatch.learning import registry
from claimwatch.learning.registry import Model
from claimwatch.pipeline.kept import why_retired
from claimwatch.warehouse.connection import locked
from claimwatch.warehouse.statements import execute


def in_force(db: Connection, source: str, scorer: str, as_of: date) -> Row[Any] | None:
    last = execute(db, "models/last_pin.sql", source=source, scorer=scorer, as_of=as_of).first()
    return last if last and last.model_id else None


def pin(db: Connection, model_id: str, as_of: date, who: str, why: str) -> None:
    """Use the model for its source and scorer from a date on."""
    place: dict[str, Any] = registry.place_of(db, model_id) | {"as_of": as_of, "model_id": model_id}
    with locked(db, place["source"]):
        trained = execute(db, "models/last_trained.sql", **place).first()
        if not trained:
            raise UsageError(f"Model {model_id} is dated after {as_of}, so it has seen what that day could not.")
        if retired := why_retired(Model(db, model_id, trained.dated_on), place["scorer"]):
            raise UsageError(f"Model {model_id} cannot run. {retired}")
        execute(db, "models/add_pin.sql", model_dated_on=trained.dated_on, **place, **_signed(who, why))


def unpin(db: Connection, model_id: str, as_of: date, who: str, why: str) -> None:
    """Go back to the newest model from a date on."""
    place: dict[str, Any] = registry.place_of(db, model_id) | {"as_of": as_of}
    with locked(db, place["source"]):
        pinned = in_force(db, **place)
        if not pinned or model_id not in (pinned.model_id, pinned.refitted_as):
            raise UsageError(f"Model {model_id} is not pinned on {as_of}. `claimwatch models` lists the pins.")
        execute(db, "models/add_pin.sql", model_id=None, model_dated_on=None, **place, **_signed(who, why))


def _signed(who: str, why: str) -> dict[str, str]:
    if not who.strip() or not why.strip():
        raise UsageError("A pin or an unpin must say who made it and why.")
    return {"who": who.strip(), "why": why.strip()}
