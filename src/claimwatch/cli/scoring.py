"""`claimwatch score`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimwatch.cli.application import AsOf, command, opened
from claimwatch.errors import UsageError

if TYPE_CHECKING:
    import pandas as pd


@command()
def score(
    file: Annotated[str, typer.Argument(help="A file of claims in a source's layout, or a folder of them.")],
    source: Annotated[str | None, typer.Option(help="Whose model to use [default: told from the file].")] = None,
    as_of: AsOf = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A .csv or .parquet file [default: CSV on standard output].")
    ] = None,
    components: Annotated[bool, typer.Option("--components", help="Add each claim's principal components.")] = False,
) -> None:
    """Score new claims with the model in force, before they are paid. Nothing is loaded or published."""
    _import_xgboost_alone()
    from claimwatch import pipeline
    from claimwatch.clock import as_of_date
    from claimwatch.ingest.trial import sources_at
    from claimwatch.pipeline.prepayment import score_files
    from claimwatch.scorers import scorer_of
    from claimwatch.settings import load_settings
    from claimwatch.sources import declared

    settings, possible = load_settings(), scorer_of("claim").sources
    if out and out.suffix not in (".csv", ".parquet"):
        raise UsageError("--out takes a .csv or a .parquet file.")
    day = as_of_date(as_of, settings)
    (name, files), *others = sources_at(file, settings, source and declared(source, settings).name).items()
    if others or name not in possible:
        raise UsageError(f"Give claims of one source: {', '.join(possible)}. Name it with --source.")
    with opened(settings) as db, pipeline.loaded(db, settings, name, day) as snapshot:
        rows = score_files(snapshot, files, components=components)
    _write(rows, out)
    typer.echo(f"{len(rows):,} claims scored, {rows['is_flagged'].sum():,} flagged.", err=True)


def _import_xgboost_alone() -> None:
    """If it finds scikit-learn it imports that too, for wrappers that nothing here uses: a quarter of this command."""
    if "sklearn" not in sys.modules:
        sys.modules["sklearn"] = None  # type: ignore[assignment]
        try:
            import xgboost  # noqa: F401
        finally:
            del sys.modules["sklearn"]


def _write(rows: "pd.DataFrame", out: Path | None) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    from claimwatch.files import saving
    from claimwatch.reporting.spreadsheets import write_csv

    table = pa.Table.from_pandas(rows, preserve_index=False)
    if out is None:
        write_csv(table, sys.stdout.buffer)
        return
    with saving(out) as partial:
        (write_csv if out.suffix == ".csv" else parquet.write_table)(table, partial)
