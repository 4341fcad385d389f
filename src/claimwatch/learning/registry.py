"""Stores fitted models in Postgres, without pickle, and loads them."""

import json
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any
from zipfile import ZIP_DEFLATED

from sqlalchemy import Connection

from claimwatch.errors import ClaimwatchError
from claimwatch.learning.outcomes import Trained
from claimwatch.warehouse.statements import execute

# Beyond what skops trusts by itself. None of these runs code that an archive supplies.
TRUSTED = (
    "claimwatch.",
    "sklearn.",
    "xgboost.core.Booster",
    "xgboost.sklearn.",
    "numpy.dtype",
    "numpy.random.",
)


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
        from skops import io

        sql = "select artifact from models.model where model_id = :id"
        artifact = bytes(execute(self.db, sql, id=self.model_id).scalar_one())
        types = io.get_untrusted_types(data=artifact)
        if foreign := [name for name in types if not name.startswith(TRUSTED)]:
            raise ClaimwatchError(f"Model {self.model_id} holds types that are not trusted: {', '.join(foreign)}.")
        return io.loads(artifact, trusted=types)


def is_stored(db: Connection, model_id: str) -> bool:
    return execute(db, "select exists (select from models.model where model_id = :id)", id=model_id).scalar_one()


def store(db: Connection, model_id: str, source: str, scorer: str, trained: Trained) -> None:
    from skops import io

    # JSON has no NaN: a figure that could not be measured is null.
    card = json.loads(json.dumps(trained.card, default=str), parse_constant=lambda _: None)
    execute(
        db,
        "models/store.sql",
        model_id=model_id,
        source=source,
        scorer=scorer,
        card=json.dumps(card),
        artifact=io.dumps(trained.fitted, compression=ZIP_DEFLATED, compresslevel=1),
    )
