"""Stores fitted models in Postgres, and loads them."""

import hashlib
import json
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from sqlalchemy import Connection

from claimwatch.bundle import digest
from claimwatch.errors import ClaimwatchError, UsageError
from claimwatch.learning.outcomes import Trained
from claimwatch.warehouse.statements import execute


class Unloadable(ClaimwatchError):
    """A stored model cannot be read."""

    def __init__(self, model_id: str, error: Exception) -> None:
        super().__init__(f"Model {model_id} cannot be loaded: reading it raised {type(error).__name__}.")
        self.model_id = model_id


@dataclass(frozen=True)
class Model:
    """A stored model, as it is in force from a date."""

    db: Connection
    model_id: str
    dated_on: date
    refitted_from: str | None = None

    @cached_property
    def card(self) -> dict[str, Any]:
        return execute(self.db, "select card from models.model where model_id = :id", id=self.model_id).scalar_one()

    @cached_property
    def fitted(self) -> Any:
        """Its scorer's steps must have been imported."""
        from claimwatch.learning import archive

        sql = "select artifact from models.model where model_id = :id"
        artifact = bytes(execute(self.db, sql, id=self.model_id).scalar_one())
        try:
            return archive.loads(artifact)
        except Exception as error:
            raise Unloadable(self.model_id, error) from None


def is_readable(db: Connection, model_id: str) -> bool:
    """Whether the model is stored and has not failed to load."""
    return bool(execute(db, "select is_readable from models.model where model_id = :id", id=model_id).scalar())


def mark(db: Connection, model_id: str, *, readable: bool) -> None:
    execute(db, "update models.model set is_readable = :readable where model_id = :id", id=model_id, readable=readable)
    db.commit()


def place_of(db: Connection, model_id: str) -> dict[str, Any]:
    """The model's source and scorer."""
    found = execute(db, "select source, scorer from models.model where model_id = :id", id=model_id).first()
    if not found:
        raise UsageError(f"There is no model {model_id!r}. `claimwatch models` lists them.")
    return found._asdict()


def store(db: Connection, model_id: str, source: str, scorer: str, trained: Trained) -> str:
    """The id that it got. One id is one model: a refit that differs from the stored one at all gets another."""
    from claimwatch.learning import archive

    artifact = archive.dumps(trained.fitted)
    sha256 = hashlib.sha256(artifact).hexdigest()
    # JSON has no NaN: a figure that could not be measured is null.
    card = json.loads(json.dumps(trained.card | {"sha256": sha256}, default=str), parse_constant=lambda _: None)
    row = {"source": source, "scorer": scorer, "card": json.dumps(card), "artifact": artifact}
    other_id = f"{scorer}-{digest(model_id, sha256)[:12]}"
    stored = execute(db, "models/store.sql", model_id=model_id, **row).scalar()
    return stored or execute(db, "models/store.sql", model_id=other_id, **row).scalar_one()
