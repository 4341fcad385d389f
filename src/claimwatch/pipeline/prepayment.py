"""Scores a file's claims as if it had just been delivered, and then forgets the file."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath

import pandas as pd

from claimwatch.core.build import build
from claimwatch.core.inputs import BuildInputs
from claimwatch.core.snapshot import Snapshot
from claimwatch.errors import Blocked, ClaimwatchError
from claimwatch.history.versions import ScoreWriter
from claimwatch.ingest.inbox import InboxFile
from claimwatch.ingest.load_file import take
from claimwatch.ingest.matching import match, table_by_header
from claimwatch.ingest.parts import Part, is_archive
from claimwatch.learning.registry import Model
from claimwatch.pipeline.due import Scoring
from claimwatch.pipeline.training import models_in_force, refitting
from claimwatch.scorers import scorer_of
from claimwatch.scorers.claim_anomaly.claims import LiveClaims
from claimwatch.scorers.claim_anomaly.hits import hit_series, put_plan_hits
from claimwatch.scorers.claim_anomaly.steps import examples
from claimwatch.scorers.claim_anomaly.worklist import BY_LINE, worklist
from claimwatch.scorers.parts import RULES
from claimwatch.settings.claim_anomaly import ClaimAnomaly
from claimwatch.settings.ingest import Ingest, Mapping
from claimwatch.sources.declaration import Source
from claimwatch.warehouse.statements import execute, identifier

log = logging.getLogger(__name__)

# Of one delivery's files the later path takes precedence, and this sorts after the usual names.
FOLDER = "~scored"
FEWEST_FOR_COMPONENTS = 4


def score_files(snapshot: Snapshot, files: list[InboxFile], *, components: bool = False) -> pd.DataFrame:
    """The files' claims, highest score first. The rules compare them with each other and with all that is loaded."""
    return refitting(snapshot.db, lambda: _scored(snapshot, _model(snapshot), files, components))


def _model(snapshot: Snapshot) -> Model:
    name = scorer_of("claim").name
    models, notes = models_in_force(snapshot, [name])
    if name not in models:
        raise ClaimwatchError(f"{snapshot.source.name} has no claim model as of {snapshot.as_of} ({notes[name]}).")
    return models[name]


def _scored(snapshot: Snapshot, model: Model, files: list[InboxFile], components: bool) -> pd.DataFrame:
    with _delivered(snapshot, files) as (later, claim_ids):
        live = _checked(later, model, claim_ids)
        batches = list(live.batches(live.fingerprints(claim_ids)))
        dictionary = live.dictionary()
    if not batches:
        raise ClaimwatchError("The file holds no claim to score.")
    claims = pd.concat(batches, ignore_index=True)
    if unpriced := int((claims["paid_amount"].fillna(0) == 0).sum()):
        log.warning("Claims with no amount to be paid, which cannot be found overpaid or duplicates: %s", unpriced)
    rows = worklist(model.fitted, claims, dictionary).drop(columns=BY_LINE).assign(model_id=model.model_id)
    if components:
        rows = rows.join(_components(snapshot, model, claims))
    rows["service_date"] = rows["service_date"].dt.date
    return rows.sort_values(["score", "claim_id"], ascending=[False, True], ignore_index=True)


def _checked(snapshot: Snapshot, model: Model, claim_ids: list[str]) -> LiveClaims:
    """The claims of these claims' members, with the hits that a run would give them."""
    if not snapshot.source.has_calendar:
        return LiveClaims(snapshot)
    scoring, writer = (
        Scoring(snapshot, {scorer_of("claim").name: model}),
        ScoreWriter(snapshot.db, snapshot.source.name),
    )
    for shard in scoring.plan():
        scoring.score(shard, writer, only=RULES)
    put_plan_hits(snapshot, writer)
    sql = "select distinct member_id from core.claims(:source, :as_of) where claim_id = any(:ids)"
    members = execute(snapshot.db, sql, ids=claim_ids, **snapshot.params).scalars().all()
    return LiveClaims(snapshot.of(members), hit_series(writer))


@contextmanager
def _delivered(snapshot: Snapshot, files: list[InboxFile]) -> Iterator[tuple[Snapshot, list[str]]]:
    """A snapshot that has the files too, and the ids of their claims. All that the block writes is rolled back."""
    db, source = snapshot.db, snapshot.source
    folder = f"{snapshot.as_of}/{FOLDER}/"
    undo = db.begin_nested()
    try:
        present = list(execute(db, "select path from ledger.file where source = :source", source=source.name).scalars())
        for number, file in enumerate(files):
            placed = replace(file, path=f"{folder}{number}/{PurePosixPath(file.path).name}")
            take(db, source, placed, _by_any_name(source, placed, snapshot.settings.ingest), present)
            present.append(placed.path)
        claim_ids = _claim_ids(snapshot, folder)
        build(BuildInputs(db, source, snapshot.settings, snapshot.as_of))
        yield replace(snapshot), claim_ids
    finally:
        undo.rollback()


def _by_any_name(source: Source, file: InboxFile, settings: Ingest) -> Ingest:
    """A file that is handed over need not be named as one in the inbox must."""
    part = Part(file, settings.max_unpacked_gb)
    if is_archive(part) or match(source, part, settings).layout:
        return settings
    table = table_by_header(source, part, settings)
    name = table.name if table else _claim_tables(source)[0]
    # The publisher's layout if the header has it; else the one that the settings give the table.
    is_published = table_by_header(source, part, settings.model_copy(update={"mappings": ()}))
    configured = [] if is_published else [mapping for mapping in settings.mappings if mapping.table == name]
    mapping = next(iter(configured), Mapping(table=name))
    return settings.model_copy(update={"mappings": (mapping.model_copy(update={"files": ("*",)}),)})


def _claim_tables(source: Source) -> list[str]:
    """The tables of medical claims. A pharmacy's have no claim to score."""
    columns = {table.name: {column.name for column in table.columns} for table in source.tables}
    return [table for table, names in columns.items() if "claim_id" in names and "filled_on" not in names]


def _claim_ids(snapshot: Snapshot, folder: str) -> list[str]:
    claim_ids: list[str] = []
    for file in execute(snapshot.db, "claim_anomaly/tried_files.sql", folder=folder, **snapshot.params).all():
        if file.status == "blocked":
            raise Blocked(file.message.replace(file.path, PurePosixPath(file.path).name).split(". The rows are in")[0])
        if file.rows_rejected:
            log.warning("%s rows were rejected and have no score; `claimwatch check` says why", file.rows_rejected)
        if file.raw_table in _claim_tables(snapshot.source):
            sql = "select distinct claim_id from :raw where file_id = :file_id"
            claim_ids += execute(
                snapshot.db, sql, raw=identifier(f"raw.{file.raw_table}"), file_id=file.file_id
            ).scalars()
    return claim_ids


def _components(snapshot: Snapshot, model: Model, claims: pd.DataFrame) -> pd.DataFrame:
    """The principal components of each care setting, fitted on the model's own training claims."""
    from claimwatch.scorers.claim_anomaly.reference import References, training_part

    settings, seed = ClaimAnomaly(**model.card["settings"]), model.card["seed"]
    trained = examples(snapshot.at(model.dated_on))
    each = [pd.DataFrame()]
    for kind, rows in claims.groupby("care_setting"):
        known = trained.claims[trained.claims["care_setting"] == kind]
        if len(known) >= FEWEST_FOR_COMPONENTS:
            fitted = References.fit(training_part(known, seed), {"pca_mahalanobis"}, trained.dictionary, settings, seed)
            each.append(pd.DataFrame(fitted.components(rows), rows.index))
    return pd.concat(each).rename(columns=lambda place: f"pc_{place + 1}").round(6)
