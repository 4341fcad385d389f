"""One installation under test: a warehouse, an inbox and settings."""

import os
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import psycopg2

from claimwatch import pipeline
from claimwatch.settings import Settings
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute

TODAY = "2026-06-15"


def run_as_admin(url, *statements):
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        for statement in statements:
            connection.cursor().execute(statement)


@dataclass
class Site:
    url: str
    folder: Path
    overrides: dict = field(default_factory=dict)

    @property
    def inbox(self):
        return self.folder / "inbox"

    @property
    def settings(self):
        own = {
            "home": self.folder / "home",
            "inbox": str(self.inbox),
            "database_url": self.url,
            "debug": True,
        }
        return Settings(**own | self.overrides)

    @property
    def environment(self):
        own = {"HOME": self.folder / "home", "INBOX": self.inbox, "DATABASE_URL": self.url}
        return os.environ | {f"CLAIMWATCH_{name}": str(value) for name, value in own.items()}

    def put(self, path, content):
        """Write text or bytes into the inbox, or link a file or folder there."""
        target = self.inbox / path
        target.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            target.symlink_to(content)
        else:
            target.write_bytes(content if isinstance(content, bytes) else content.encode())
        return target

    def connect(self):
        return pipeline.warehouse(self.url, self.settings)

    def run(self, source, as_of=TODAY, through=pipeline.Step.PUBLISH):
        with self.connect() as db:
            return pipeline.run(db, self.settings, source, date.fromisoformat(str(as_of)), through)

    @contextmanager
    def snapshot(self, source, as_of=TODAY):
        self.run(source, as_of, pipeline.Step.INGEST)
        day = date.fromisoformat(str(as_of))
        with self.connect() as db, pipeline.loaded(db, self.settings, source, day) as snapshot:
            yield snapshot

    def cli(self, *arguments, **variables):
        """Run the real command. It takes its settings from variables, not from `overrides`."""
        command = [sys.executable, "-m", "claimwatch", *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment | variables, cwd=self.folder, capture_output=True, text=True
        )

    def rows(self, sql, **params):
        with self.connect() as db:
            return [tuple(row) for row in execute(db, sql, **params)]

    def value(self, sql, **params):
        [(value,)] = self.rows(sql, **params)
        return value

    def frame(self, sql, **params):
        with self.connect() as db:
            return copy.read(db, sql, **params)

    def row_versions(self):
        """For each table, a figure that changes with any insert, update or delete."""
        tables = self.rows(
            "select schemaname || '.' || tablename from pg_tables"
            " where schemaname not in ('pg_catalog', 'information_schema')"
        )
        each = (f"select '{name}', count(*), sum(xmin::text::bigint) from {name}" for (name,) in tables)
        return sorted(self.rows(" union all ".join(each)))
