"""Stores fitted models in Postgres, without pickle, and loads them."""

import json
import warnings
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any
from zipfile import ZIP_DEFLATED

from sqlalchemy import Connection

from claimwatch.bundle import code_versions
from claimwatch.errors import ClaimwatchError, UsageError
from claimwatch.learning.outcomes import Trained
from claimwatch.warehouse.statements import execute

# Beyond what skops trusts by itself. None of these runs code that an archive supplies.
TRUSTED = (
    "claimwatch.",
    "sklearn.",
    "xgboost.core.Booster",
    "numpy.dtype",
    "numpy.random.",
)


class Unloadable(ClaimwatchError):
    """A stored model cannot be read, or not safely."""

    def __init__(self, model_id: str, cause: str) -> None:
        super().__init__(f"Model {model_id} cannot be loaded: {cause}.")
        self.model_id = model_id


@dataclass(frozen=True)
class Model:
    """A stored model, as it is in force from a date."""

    db: Connection
    model_id: str
    dated_on: date

    @cached_property
    def card(self) -> dict[str, Any]:
        return execute(self.db, "select card from models.model where model_id = :id", id=self.model_id).scalar_one()

    @cached_property
    def fitted(self) -> Any:
        if self.card["versions"] != code_versions():  # it might load, and then mean something else
            raise Unloadable(self.model_id, "other versions of the code or its libraries fitted it")
        sql = "select artifact from models.model where model_id = :id"
        artifact = bytes(execute(self.db, sql, id=self.model_id).scalar_one())
        io = skops()
        try:
            types = io.get_untrusted_types(data=artifact)
            foreign = [name for name in types if not name.startswith(TRUSTED)]
            fitted = None if foreign else io.loads(artifact, trusted=types)
        except Exception as error:
            raise Unloadable(self.model_id, f"reading it raised {type(error).__name__}") from None
        if foreign:
            raise Unloadable(self.model_id, f"it holds types that are not trusted ({', '.join(foreign)})")
        return fitted


def is_usable(db: Connection, model_id: str) -> bool:
    """Whether the model is stored, was fitted by today's code and libraries, and has not failed to load."""
    sql = "select card -> 'versions' from models.model where model_id = :id and is_readable"
    return execute(db, sql, id=model_id).scalar() == code_versions()


def mark_unreadable(db: Connection, model_id: str) -> None:
    execute(db, "update models.model set is_readable = false where model_id = :id", id=model_id)


def place_of(db: Connection, model_id: str) -> dict[str, Any]:
    """The model's source and scorer."""
    found = execute(db, "select source, scorer from models.model where model_id = :id", id=model_id).first()
    if not found:
        raise UsageError(f"There is no model {model_id!r}. `claimwatch models` lists them.")
    return found._asdict()


def store(db: Connection, model_id: str, source: str, scorer: str, trained: Trained) -> None:
    # JSON has no NaN: a figure that could not be measured is null.
    card = json.loads(json.dumps(trained.card, default=str), parse_constant=lambda _: None)
    execute(
        db,
        "models/store.sql",
        model_id=model_id,
        source=source,
        scorer=scorer,
        card=json.dumps(card),
        artifact=skops().dumps(trained.fitted, compression=ZIP_DEFLATED, compresslevel=1),
    )


def skops() -> Any:
    # Its import probes every loaded module, which sets off a thousand of Airflow's deprecation warnings.
    with warnings.catch_warnings(action="ignore"):
        from skops import io
    return io
