"""What a source's core tables are built from: some of its files, by today's rules and settings."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.bundle import digest
from claimwatch.core import staging
from claimwatch.core.staging import files_in
from claimwatch.settings import Settings
from claimwatch.sources.declaration import Source
from claimwatch.warehouse.statements import execute, statement

SHARED_RULES = ("core/versions.sql", "core/news.sql", "core/daily_counts.sql", "core/undescribed.sql")
CONVENTIONS = {"files", "table", "rows", "claim_amounts"}


def folder_of(source: Source) -> str:
    return f"core/{source.core_folder or source.name}"


@dataclass(frozen=True)
class BuildInputs:
    db: Connection
    source: Source
    settings: Settings
    as_of: date

    @property
    def folder(self) -> str:
        return folder_of(self.source)

    @property
    def params(self) -> dict[str, Any]:
        return {"source": self.source.name, "lag_days": self.settings.history_lag_days}

    @cached_property
    def file_ids(self) -> list[int]:
        """The files in use that are known by the date, or by the last date that core has reached."""
        return list(execute(self.db, "core/files_to_build.sql", as_of=self.as_of, **self.params).scalars())

    @cached_property
    def files(self) -> Sequence[Row[Any]]:
        return execute(self.db, "select * from ledger.file where file_id = any(:ids)", ids=self.file_ids).all()

    @cached_property
    def recipe(self) -> str:
        """Names the rules and the settings."""
        folders = [*(staging.RULES if staging.is_staged(self.folder) else ()), self.folder]
        steps = [*SHARED_RULES, *files_in("views", "2[2-9]*.sql"), *(sql for each in folders for sql in files_in(each))]
        tables, mappings = {table.name for table in self.source.tables}, self.settings.ingest.mappings
        conventions = [each.model_dump(include=CONVENTIONS) for each in mappings if each.table in tables]
        return digest(self.settings.history_lag_days, conventions, [statement(sql) for sql in steps])

    def built_files(self, *, by_any_recipe: bool = False) -> list[int]:
        """The files that core holds, if this recipe built it."""
        sql = "select file_ids from core.build where source = :source and (:any or recipe = :recipe)"
        return execute(self.db, sql, any=by_any_recipe, recipe=self.recipe, **self.params).scalar() or []

    def is_built(self) -> bool:
        return bool(self.file_ids) and self.built_files() == self.file_ids

    def list_files(self, *, kept: Sequence[int] = ()) -> None:
        """Make the temporary table build_file, in which all but the kept files are new."""
        listed = [self._conventions(file) | {"is_new": file.file_id not in kept} for file in self.files]
        execute(self.db, "core/files.sql", files=json.dumps(listed))

    def _conventions(self, file: Row[Any]) -> dict[str, Any]:
        mapping = self.settings.ingest.mapping_for(file.raw_table, "/".join(filter(None, [file.path, file.part])))
        stated = {"row_kind": mapping.rows, "claim_amounts": mapping.claim_amounts} if mapping else {}
        return {"file_id": file.file_id, **stated}
