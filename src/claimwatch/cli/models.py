"""`claimwatch train` and `claimwatch models`."""

import getpass
import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from claimwatch.cli.application import AsOf, SourceName, app, command, opened
from claimwatch.cli.each_source import for_each_source, interruptible, is_synthetic, show_notes
from claimwatch.cli.layout import show_query, show_table
from claimwatch.errors import ClaimwatchError, UsageError

if TYPE_CHECKING:
    from sqlalchemy import Connection

models = typer.Typer(help="List, show, pin and unpin models.")
app.add_typer(models, name="models")

ScorerName = Annotated[str | None, typer.Option("--scorer", help="Only this scorer.")]
ModelId = Annotated[str, typer.Argument(help="As `claimwatch models` lists it.")]
Why = Annotated[str, typer.Option(help="The reason, for the record.")]
Who = Annotated[str | None, typer.Option(help="Who decided [default: the login name].")]


@command()
def train(as_of: AsOf = None, source: SourceName = None, scorer: ScorerName = None) -> None:
    """Train models on what is loaded. Runs use them from the as-of date on."""
    from claimwatch import pipeline
    from claimwatch.clock import as_of_date
    from claimwatch.ingest import ledger
    from claimwatch.scorers import scorers_of
    from claimwatch.settings import load_settings

    settings = load_settings()
    day = as_of_date(as_of, settings)
    names = _sources(source, scorer)
    with opened(settings) as db:
        names = [name for name in names if ledger.has_files(db, name, day)]
    if not names:
        raise ClaimwatchError(f"No file to train on is loaded as of {day}. Run `claimwatch run` first.")

    def train_source(db: "Connection", name: str) -> None:
        notes = pipeline.train(db, settings, name, day, [scorer] if scorer else scorers_of(name))
        show_notes(f"{name}: trained as of {day}", notes)

    with interruptible():
        failed = for_each_source(settings, names, train_source)
    if failed:
        raise ClaimwatchError(f"Not all models were trained for {', '.join(failed)}.")


@models.callback(invoke_without_command=True)
def list_by_default(context: typer.Context, source: SourceName = None, scorer: ScorerName = None) -> None:
    if not context.invoked_subcommand:
        list_models(source=source, scorer=scorer)


@command(models, "list")
def list_models(source: SourceName = None, scorer: ScorerName = None) -> None:
    """List the models, newest first, and the pins."""
    from claimwatch.settings import load_settings

    chosen = {"sources": _sources(source, scorer), "scorer": scorer}
    with opened(load_settings(), upgrade=False) as db:
        if not show_query(db, "Models", "operations/list_models.sql", **chosen):
            typer.echo("No model has been trained yet.")
        show_query(db, "Pins", "operations/list_pins.sql", **chosen)


@command(models)
def show(
    model_id: ModelId, as_json: Annotated[bool, typer.Option("--json", help="Print the whole card.")] = False
) -> None:
    """Show what a model was trained on, how it did beside the other candidates, and why it won."""
    from claimwatch.learning.registry import place_of
    from claimwatch.settings import load_settings
    from claimwatch.warehouse.statements import execute

    with opened(load_settings(), upgrade=False) as db:
        place = {"model_id": model_id} | place_of(db, model_id)
        card = execute(db, "select card from models.model where model_id = :model_id", **place).scalar_one()
        card["synthetic"] = is_synthetic(db, place["source"])
        if as_json:
            typer.echo(json.dumps(place | card, indent=2))
            return
        _show_card(place | card)
        show_query(db, "Trainings that gave it", "operations/model_trainings.sql", **place)
        show_query(db, "Files", "operations/model_files.sql", **place)


@command(models)
def pin(model_id: ModelId, why: Why, who: Who = None, as_of: AsOf = None) -> None:
    """Use this model from the as-of date on, whatever is trained later."""
    from claimwatch.clock import as_of_date
    from claimwatch.pipeline import pins
    from claimwatch.settings import load_settings

    settings = load_settings()
    day = as_of_date(as_of, settings)
    with opened(settings) as db:
        pins.pin(db, model_id, day, who or getpass.getuser(), why)
    typer.echo(f"Pinned {model_id} from {day}. The next run uses it.")


@command(models)
def unpin(model_id: ModelId, why: Why, who: Who = None, as_of: AsOf = None) -> None:
    """Go back to the newest model from the as-of date on."""
    from claimwatch.clock import as_of_date
    from claimwatch.pipeline import pins
    from claimwatch.settings import load_settings

    settings = load_settings()
    day = as_of_date(as_of, settings)
    with opened(settings) as db:
        pins.unpin(db, model_id, day, who or getpass.getuser(), why)
    typer.echo(f"Unpinned {model_id} from {day}. The next run uses the newest model.")


def _sources(source: str | None, scorer: str | None) -> list[str]:
    from claimwatch import scorers
    from claimwatch.sources import NAMES

    names = scorers.scorer(scorer).sources if scorer else NAMES
    if source and source not in names:
        raise UsageError(f"There is no source {source!r} for {scorer or 'claimwatch'}. Choose from {', '.join(names)}.")
    return [source] if source else list(names)


def _show_card(card: dict[str, Any]) -> None:
    facts = ("source", "synthetic", "scorer", "candidate", "why", "rows", "events", "seed", "feature_version")
    show_table(card["model_id"], [(fact, card.get(fact)) for fact in facts])
    if metrics := card.get("metrics"):
        names = list(dict.fromkeys(name for figures in metrics.values() for name in figures))
        rows = [[name, *(figures.get(name) for figures in metrics.values())] for name in names]
        show_table("Held-out figures", [["", *metrics], *rows])
    for title in ("attrition", "settings", "versions"):
        if isinstance(card.get(title), dict) and card[title]:
            show_table(title.capitalize(), card[title].items())
    show_table("Features", [[feature] for feature in card.get("features", [])])
