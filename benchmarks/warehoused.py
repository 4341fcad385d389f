"""A throwaway warehouse for a benchmark."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import pandas as pd
from sqlalchemy import Connection

from claimwatch import pipeline
from claimwatch.core.snapshot import Snapshot
from claimwatch.scorers.claim_anomaly import steps as claim_anomaly
from claimwatch.scorers.claim_anomaly.claims import ClaimExamples
from claimwatch.services.scratch import throwaway_postgres
from claimwatch.settings import Settings

AS_OF = date(2026, 1, 1)


@contextmanager
def loaded(settings: Settings, source: str, as_of: date) -> Iterator[Snapshot]:
    with throwaway_postgres() as server, pipeline.warehouse(server.url("benchmark"), settings) as db:
        pipeline.run(db, settings, source, as_of, pipeline.Step.INGEST)
        with pipeline.loaded(db, settings, source, as_of) as snapshot:
            yield snapshot


@contextmanager
def published(files: dict[str, pd.DataFrame], as_of: date) -> Iterator[Connection]:
    """A warehouse that has run a plan's files, given by name."""
    with throwaway_postgres() as server:
        settings = Settings(home=server.home, inbox=str(server.home / "inbox"))
        (folder := server.home / "inbox/claims").mkdir(parents=True)
        for name, rows in files.items():
            rows.to_csv(folder / f"{name}.csv", index=False)
        with pipeline.warehouse(server.url("benchmark"), settings) as db:
            pipeline.run(db, settings, "claims", as_of)
            yield db


def all_claims(inbox: Path, source: str) -> ClaimExamples:
    """Every claim, as the detectors get it."""
    with loaded(Settings(inbox=str(inbox), claim_anomaly={"training_claims": 10**9}), source, AS_OF) as snapshot:
        return claim_anomaly.examples(snapshot)
