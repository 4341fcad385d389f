"""The report's pages. Each module has `sections(report) -> Iterator[Section]`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from sqlalchemy import Connection

from claimwatch.reporting.formatting import source_titles
from claimwatch.scorers import every_scorer
from claimwatch.warehouse import copy


@dataclass(frozen=True)
class Report:
    """What every page is drawn from."""

    db: Connection
    with_ids: bool
    top: int

    @cached_property
    def titles(self) -> dict[str, str]:
        return source_titles(self.db)

    def read(self, sql: str, /, **params: Any) -> pd.DataFrame:
        return copy.read(self.db, sql, **params)

    def scorers(self) -> Iterator[tuple[str, dict[str, str]]]:
        """The title and the source and name of each scorer that has published, in the order of reading."""
        published = set(self.read("select source, sheet from scores.current").itertuples(index=False, name=None))
        for source, source_title in self.titles.items():
            for scorer in every_scorer():
                if (source, scorer.name) in published:
                    yield f"{scorer.words.title}: {source_title}", {"source": source, "scorer": scorer.name}
