"""What the case `everyday` runs in processes of their own. Each imports only what it needs, as imports are timed."""

from contextlib import closing
from datetime import date
from pathlib import Path

import psycopg2

WORKBOOK_LINES = 10_000
FLAGS = "select * from reporting.claim_anomaly where is_flagged order by rank"


def save_as_workbook(text: str, path: str) -> None:
    import pandas as pd

    codes = dict.fromkeys(pd.read_csv(text, nrows=0).filter(regex="_id$|code|npi").columns, str)
    pd.read_csv(text, nrows=WORKBOOK_LINES, dtype=codes).dropna(axis="columns", how="all").to_excel(path, index=False)


def parse(path: str) -> None:
    from claimwatch.ingest import trial
    from claimwatch.settings import Settings
    from claimwatch.sources import declared

    settings = Settings()
    files = trial.sources_at(path, settings, "claims")["claims"]
    [verdict] = trial.verdicts(declared("claims", settings), files, settings.ingest)
    assert verdict.counts.loaded == WORKBOOK_LINES


def read_excel(path: str) -> None:
    import pandas as pd

    pd.read_excel(path, dtype=str)


def to_excel(url: str, path: str) -> int:
    import pandas as pd

    flags = pd.read_sql(FLAGS, url.replace("postgresql://", "postgresql+psycopg2://"))
    flags.to_excel(path, index=False)
    return len(flags)


def copy_out(url: str, path: str) -> None:
    with closing(psycopg2.connect(url)) as connection, Path(path).open("wb") as file:
        ordered = "select * from reporting.claim_anomaly order by source, rank"
        connection.cursor().copy_expert(f"copy ({ordered}) to stdout (format csv, header)", file)


def prune(url: str, as_of: str) -> None:
    from claimwatch.pipeline import retention, warehouse
    from claimwatch.settings import Settings

    settings = Settings(operations={"keep_history_days": 30, "keep_unused_rows_days": 30})
    with warehouse(url, settings) as db:
        retention.prune(db, settings, "claims", date.fromisoformat(as_of))


def order_queue(url: str) -> None:
    from claimwatch.warehouse.connection import connect
    from claimwatch.warehouse.statements import execute

    with connect(url) as db:
        execute(db, "claim_queue/on_publish.sql", source="claims")
        db.commit()


def load(url: str, inbox: str, as_of: str) -> None:
    from claimwatch import pipeline
    from claimwatch.settings import Settings

    with pipeline.warehouse(url, settings := Settings(inbox=inbox)) as db:
        pipeline.run(db, settings, "claims", date.fromisoformat(as_of), pipeline.Step.AGGREGATE)
