"""MIMIC-III and MIMIC-IV. Each patient's dates are shifted apart, so neither has a calendar."""

from dataclasses import replace

from claimwatch.settings import Settings
from claimwatch.sources.declaration import (
    DIAGNOSIS,
    PROCEDURE,
    Code,
    Column,
    Id,
    Integer,
    Source,
    Table,
    Text,
    Timestamp,
    choice,
)

MEMBER = Column("member_id", Id(), "subject_id", required=True)
ADMISSION = Column("admission_id", Id(), "hadm_id", required=True)
SEX = Column("sex", choice("F M"), "gender", required=True)
POSITION = Column("position", Integer(), "seq_num", required=True, may_be_blank=True)
NOTE = (MEMBER, Column("admission_id", Id(), "hadm_id", required=True, may_be_blank=True))
TEXT = Column("text", Text(is_prose=True), required=True, may_be_blank=True)


def _admissions(prefix: str, types: str, race: str) -> Table:
    return Table(
        f"{prefix}_admission",
        r"admissions",
        (
            MEMBER,
            ADMISSION,
            Column("admitted_at", Timestamp(), "admittime", required=True),
            Column("discharged_at", Timestamp(), "dischtime", required=True),
            Column("died_at", Timestamp(), "deathtime", required=True, may_be_blank=True),
            Column("admission_type", choice(types, ","), required=True),
            Column("discharge_location", Text()),
            Column("race", Text(), race),
            Column("emergency_room_at", Timestamp(), "edregtime"),
            Column("expired", Integer(0, 1), "hospital_expire_flag"),
        ),
        key=("admission_id",),
        required=True,
        references={"member_id": f"{prefix}_patient"},
        warnings={"ends before it starts": "discharged_at < admitted_at"},
    )


def _coded(prefix: str, code: Column, *version: Column) -> tuple[Table, ...]:
    known = {"admission_id": f"{prefix}_admission"}
    drg = (Column("drg_type", Code()), Column("drg", Code(pad_to=3), "drg_code", required=True))
    diagnosis, procedure = (
        (ADMISSION, POSITION, replace(code, kind=kind), *version) for kind in (DIAGNOSIS, PROCEDURE)
    )
    return (
        Table(f"{prefix}_diagnosis", r"diagnoses.?icd", diagnosis, references=known),
        Table(f"{prefix}_procedure", r"procedures.?icd", procedure, references=known),
        Table(f"{prefix}_drg", r"drgcodes", (ADMISSION, *drg), references=known),
    )


def mimic3(settings: Settings) -> Source:
    patients = (MEMBER, SEX, Column("born_at", Timestamp(), "dob", required=True))
    notes = (
        *NOTE,
        Column("note_id", Id(), "row_id", required=True),
        Column("charted_on", Timestamp(), "chartdate", required=True),
        Column("charted_at", Timestamp(), "charttime"),
        Column("category", Text(), required=True),
        Column("is_error", Integer(0, 1), "iserror"),
        TEXT,
    )
    kept = ("category", settings.ingest.note_categories)
    tables = (
        Table("mimic3_patient", r"patients", patients, key=("member_id",), required=True),
        _admissions("mimic3", "EMERGENCY,URGENT,ELECTIVE,NEWBORN", race="ethnicity"),
        *_coded("mimic3", Column("code", Code(), "icd9_code", required=True, may_be_blank=True)),
        Table("mimic3_note", r"noteevents", notes, key=("note_id",), may_be_empty=True, keep=kept),
    )
    return Source("mimic3", tables, has_stays=True, core_folder="mimic")


MIMIC4 = Source(
    "mimic4",
    (
        Table(
            "mimic4_patient",
            r"patients",
            (
                MEMBER,
                SEX,
                Column("anchor_age", Integer(0, 120), required=True),
                Column("anchor_year", Integer(1900, 2300), required=True),
            ),
            key=("member_id",),
            required=True,
        ),
        _admissions(
            "mimic4",
            "EW EMER.,DIRECT EMER.,URGENT,ELECTIVE,SURGICAL SAME DAY ADMISSION,OBSERVATION ADMIT,"
            "EU OBSERVATION,DIRECT OBSERVATION,AMBULATORY OBSERVATION",
            race="race",
        ),
        *_coded(
            "mimic4",
            Column("code", Code(), "icd_code", required=True),
            Column("icd_version", Integer(9, 10), required=True),
        ),
        Table(
            "mimic4_note",
            r"discharge",
            (
                *NOTE,
                Column("note_id", Id(), required=True),
                Column("charted_at", Timestamp(), "charttime", required=True),
                Column("stored_at", Timestamp(), "storetime"),
                TEXT,
            ),
            key=("note_id",),
            may_be_empty=True,
        ),
    ),
    has_stays=True,
    core_folder="mimic",
    unused=r"radiology",
)
