"""`claimwatch generate`."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from claimwatch.cli.application import SourceName, command, date_option


@command()
def generate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The inbox to write.")],
    source: SourceName = None,
    scale: Annotated[float, typer.Option(metavar="X", help="1 is the size of the real files.")] = 0.05,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same files.")] = 0,
    end: Annotated[date | None, date_option(help="The date of the last delivery [default: today].")] = None,
    nights: Annotated[int, typer.Option(metavar="N", help="Daily deliveries of claims after the first.")] = 7,
    months: Annotated[int, typer.Option(metavar="N", help="Monthly deliveries of Medicare's after the first.")] = 3,
    medicare: Annotated[
        bool, typer.Option("--medicare", help="Write claims for the members and months of cms_cclf and cms_rif.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace folders that were generated before.")] = False,
) -> None:
    """Write a synthetic inbox, with labelled planted anomalies."""
    from claimwatch import synthetic
    from claimwatch.clock import as_of_date
    from claimwatch.settings import load_settings

    end = as_of_date(end, load_settings())
    names = [source] if source else synthetic.SOURCES
    for name in names:
        synthetic.require_room(out, name, overwrite=overwrite)
    for name in names:
        synthetic.generate(
            out, name, scale, seed, end=end, nights=nights, months=months, medicare=medicare, overwrite=overwrite
        )
        size = sum(file.stat().st_size for file in (out / name).rglob("*") if file.is_file())
        labels = synthetic.labels_file(out, name)
        planted = f"; its planted claims are listed in {labels}" if labels.exists() else ""
        typer.echo(f"{out / name}: {size / 1e6:,.1f} MB of synthetic data{planted}")
