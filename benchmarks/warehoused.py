"""Claims as the detectors get them, by way of a throwaway warehouse."""

import shutil
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from claimwatch import pipeline
from claimwatch.scorers import claim_anomaly
from claimwatch.scorers.claim_anomaly.claims import ClaimExamples
from claimwatch.services.postgres import LocalPostgres
from claimwatch.settings import Settings

AS_OF = date(2026, 1, 1)


def all_claims(inbox: Path, source: str) -> ClaimExamples:
    with TemporaryDirectory() as home:
        settings = Settings(home=home, inbox=str(inbox), claim_anomaly={"training_claims": 10**9})
        server = LocalPostgres(Path(home))
        try:
            with pipeline.warehouse(server.url("benchmark"), settings) as db:
                pipeline.run(db, settings, source, AS_OF, pipeline.Step.INGEST)
                with pipeline.loaded(db, settings, source, AS_OF) as snapshot:
                    return claim_anomaly.examples(snapshot)
        finally:
            server.stop()
            shutil.rmtree(server.folder.resolve())
