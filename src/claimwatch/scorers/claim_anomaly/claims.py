"""Reads a snapshot's claims as the detectors take them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from claimwatch.bundle import digest
from claimwatch.core.snapshot import Snapshot
from claimwatch.history.editions import Edition
from claimwatch.learning.examples import Examples
from claimwatch.scorers.claim_anomaly.names import Dictionary
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute, fragment, integers, render

# Past this many, a list of fingerprints costs Postgres more than sending every claim does.
LONGEST_LIST = 500_000


@dataclass(frozen=True)
class ClaimExamples(Examples):
    dictionary: Dictionary = field(default_factory=dict)

    def digest(self) -> str:
        return digest(super().digest(), list(self.dictionary.items()))


@dataclass(frozen=True)
class LiveClaims:
    snapshot: Snapshot
    hits: Edition = Edition(0, 0)  # noqa: RUF009
    """The edition of rule hits to attach; by default none."""

    def dictionary(self) -> Dictionary:
        rows = execute(self.snapshot.db, "claim_anomaly/names.sql", **self.snapshot.params)
        return {(row.field, row.code): row.description for row in rows}

    def sample(self, most: int, since: object = None) -> pd.DataFrame:
        """The features of about `most` claims of each type, served on or after a date if one is given."""
        params = {"most": most, "since": since, "seed": self.snapshot.settings.seed}
        return self.snapshot.read("claim_anomaly/sample.sql", claims=self._query(), **params)

    def fingerprints(self) -> np.ndarray:
        return self.snapshot.read("select fingerprint from (:claims) as claim", claims=self._query())[
            "fingerprint"
        ].to_numpy()

    def batches(self, fingerprints: np.ndarray, column: str = "fingerprint") -> Iterator[pd.DataFrame]:
        """The claims with these fingerprints, or these versions, in bounded memory."""
        listed = integers(fingerprints) if len(fingerprints) <= LONGEST_LIST else None
        sql = f"select * from (:claims) as claim where :listed is null or {column} = any(cast(:listed as bigint[]))"
        wanted = pd.Index(fingerprints)
        for claims in copy.read_batches(self.snapshot.db, sql, claims=self._query(), listed=listed):
            if (rows := wanted.get_indexer(claims[column]) >= 0).any():
                yield claims[rows]

    def _query(self) -> object:
        hits = {"hit_series": self.hits.series_id, "hit_edition": self.hits.edition_id}
        params = self.snapshot.params | hits | {"seed": self.snapshot.settings.seed}
        return fragment(render(self.snapshot.db, "claim_anomaly/claims.sql", **params))
