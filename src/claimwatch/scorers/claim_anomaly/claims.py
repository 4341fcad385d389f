"""Reads a snapshot's claims as the detectors take them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pandas as pd

from claimwatch.bundle import digest
from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.examples import Examples
from claimwatch.scorers.claim_anomaly.names import Dictionary
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute, fragment, integers, render

# Past this many, a list of fingerprints costs Postgres more than sending every claim does.
LONGEST_LIST = 500_000
WITH_LINES = "claim_anomaly/with_lines.sql"


@dataclass(frozen=True)
class ClaimExamples(Examples):
    """The detectors learn from `claims`; `features` sums them up for the checks and for drift."""

    claims: pd.DataFrame = field(default_factory=pd.DataFrame)
    dictionary: Dictionary = field(default_factory=dict)

    def digest(self) -> str:
        return digest(Examples(self.claims).digest(), list(self.dictionary.items()))


def features(claims: pd.DataFrame) -> pd.DataFrame:
    numbers = {"paid_amount": "payment", "days": "days", "units": "units", "age": "age"}
    bands = {"age_band": "age band", "stay_band": "stay band"}
    categories = {"claim_type": "claim type", "sex": "sex", "drg": "DRG", "principal_diagnosis": "principal diagnosis"}
    lists = {name: claims[name].str.replace(" ", "|") for name in ("diagnoses", "procedures", "services", "modifiers")}
    named = numbers | bands | categories
    return claims[list(named)].astype(dict.fromkeys(categories, "category")).rename(columns=named).assign(**lists)


@dataclass(frozen=True)
class LiveClaims:
    snapshot: Snapshot
    hit_series: tuple[int, ...] = ()
    """The series of rule hits to attach."""

    def dictionary(self) -> Dictionary:
        rows = execute(self.snapshot.db, "claim_anomaly/names.sql", **self.snapshot.params)
        return {(row.field, row.code): row.description for row in rows}

    def sample(self, most: int, since: date | None = None, *, with_lines: bool = False) -> pd.DataFrame:
        """About `most` claims of each care setting, served on or after a date if one is given."""
        params = {"most": most, "since": since, "seed": self.snapshot.settings.seed}
        chosen = self._rendered("claim_anomaly/sample.sql", claims=self._query(), **params)
        claims = self.snapshot.read(WITH_LINES if with_lines else ":claims", claims=chosen)
        return claims.sort_values(["claim_id", "claim_key"], ignore_index=True).drop(columns=["claim_id", "claim_key"])

    def fingerprints(self, claim_ids: list[str] | None = None) -> np.ndarray:
        """Those of the named claims, or of all."""
        sql = "select fingerprint from (:claims) as claim where :ids is null or claim_id = any(cast(:ids as text[]))"
        return self.snapshot.read(sql, claims=self._query(), ids=claim_ids)["fingerprint"].to_numpy()

    def batches(self, fingerprints: np.ndarray | None = None) -> Iterator[pd.DataFrame]:
        """The claims with these fingerprints, or all, in bounded memory."""
        wanted = None if fingerprints is None else pd.Index(fingerprints)
        listed = integers(wanted) if wanted is not None and len(wanted) <= LONGEST_LIST else None
        sql = "select * from (:claims) as claim where :listed is null or fingerprint = any(cast(:listed as bigint[]))"
        chosen = self._rendered(sql, claims=self._query(), listed=listed)
        for claims in copy.read_batches(self.snapshot.db, WITH_LINES, claims=chosen, **self.snapshot.params):
            if wanted is None:
                yield claims
            elif (rows := wanted.get_indexer(claims["fingerprint"]) >= 0).any():
                yield claims[rows]

    def _query(self) -> object:
        hit_series = integers(self.hit_series)
        return self._rendered("claim_anomaly/claims.sql", seed=self.snapshot.settings.seed, hit_series=hit_series)

    def _rendered(self, sql: str, **params: object) -> object:
        return fragment(render(self.snapshot.db, sql, **self.snapshot.params, **params))
