"""The codes that CCLF and RIF share."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc

from claimwatch.synthetic.cells import joined, money, only, text, words
from claimwatch.synthetic.layouts import claims
from claimwatch.synthetic.simulation.payer import Records
from claimwatch.synthetic.simulation.population import People

# By kind of claim: CMS's claim type, and where the certification numbers of such facilities begin.
CLAIM_TYPES = ("71", "71", "71", "71", "40", "40", "60", "20", "10", "50", "82")
FIRST_CCN = (0, 0, 0, 0, 1, 1, 1, 5000, 7000, 1500, 0)
RACE_CODES = "12430"


def claim_columns(records: Records, sent: np.ndarray) -> dict[str, object]:
    """For each sending, what Medicare's files have beyond Tuva's columns."""
    own, is_denied = records.claims[sent["claim"]], sent["share"] == 0
    kind, provider = own["kind"], own["provider"] % 10**6
    ccn = (10 + provider // 200 % 40) * 10**4 + np.take(FIRST_CCN, kind) + provider % 200
    return {
        "nch_claim_type": words(CLAIM_TYPES, kind),
        "ccn": text(ccn),
        "facility_type": words([bill and bill[0] for bill in claims.BILL_TYPES], kind),
        "classification": words([bill and bill[1] for bill in claims.BILL_TYPES], kind),
        "claim_paid": money(claims.cents(records, sent).sum(axis=1)),
        "nonpayment_reason": only(is_denied, "N"),
        "denial": words("10", is_denied),
        "processing": words("AN", is_denied),
    }


def lines(records: Records, sent: np.ndarray, of_claim: Mapping[str, object]) -> tuple[np.ndarray, dict[str, object]]:
    """As Tuva's lines, with more columns. Medicare never reverses one line of a claim."""
    whole = sent.copy()
    whole["is_reversed"] = False
    row, cells = claims.lines(records, whole)
    more = {name: pc.take(each, row) for name, each in {**claim_columns(records, sent), **of_claim}.items()}
    return row, cells | more | {"revision": revision(cells)}


def revision(cells: Mapping[str, object]) -> pa.Array:
    return pc.if_else(pc.equal(cells["diagnosis_code_type"], "icd-9-cm"), "9", "0")


def person(people: People, member: np.ndarray) -> dict[str, object]:
    return {
        "sex": words("12", people.is_female[member]),
        "race": words(RACE_CODES, people.race[member]),
        "first_name": "SYNTHETIC",
        "last_name": "MEMBER",
        "address": joined(people.number[member] + 1, " MADE UP STREET"),
    }


def renamed(cells: Mapping[str, object], names: str) -> dict[str, object]:
    """Columns under a layout's own names, each given as THEIRS=ours."""
    return {theirs: cells[ours] for theirs, ours in (name.split("=") for name in names.split())}
