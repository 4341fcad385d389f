"""A plan's own files in the Tuva input layout: three years in one delivery, then each day's news."""

from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.random import Generator
from pyarrow import compute as pc

from claimwatch.synthetic.cells import dates, day_number, either_revision, ids, joined, money, numbered, only, words
from claimwatch.synthetic.output import Output, names
from claimwatch.synthetic.simulation.claim import Kind, in_order
from claimwatch.synthetic.simulation.draws import chance, chunks, places
from claimwatch.synthetic.simulation.population import NEVER, RACES, YEAR, People, populate
from claimwatch.synthetic.simulation.schemes import Scheme, plant, stray_visits
from claimwatch.synthetic.simulation.stays import Hospitals, hospitalise, with_transfers
from claimwatch.synthetic.simulation.visits import visit
from claimwatch.synthetic.simulation.vocabulary import NONE, SERVICES, diagnosis_codes, procedure_codes, trait

MEMBERS = 100_000
DECADES = (2, 2, 3, 4, 6, 11, 26, 29, 14, 3)
HISTORY = 3 * YEAR
HORIZON = YEAR
"""Days simulated past the first delivery. It is fixed, so that a later delivery continues the same story."""
ORIGINAL, REPLACEMENT, VOID = 1, 7, 8
# By kind of claim, and by discharge.
PLACES = ("11", "81", "11", "11", None, None, None)
BILL_TYPES = (None, None, None, None, "13", "13", "11")
DISPOSITIONS = ("01", "06", "03", "07", "02", "20")
HEADER = names(
    "claim_id claim_line_number claim_type person_id member_id claim_start_date claim_end_date claim_line_start_date"
    " admission_date discharge_date admit_type_code discharge_disposition_code place_of_service_code bill_type_code"
    " drg_code_type drg_code revenue_center_code service_unit_quantity hcpcs_code hcpcs_modifier_*5 rendering_npi"
    " billing_npi facility_npi paid_date paid_amount allowed_amount charge_amount diagnosis_code_type"
    " diagnosis_code_*25 procedure_code_type procedure_code_*25 claim_frequency_code original_claim_id"
)
# One row for each time that a claim is sent.
SENDING = np.dtype(
    [
        ("claim", "i4"),  # its row among the claims
        ("id", "i8"),
        ("original_id", "i8"),
        ("frequency", "i1"),
        ("share", "f4"),  # of the claim's final amount
        ("is_reversed", "?"),  # its first line is billed, taken back and billed again
        ("paid_on", "i4"),
        ("first_paid_on", "i4"),
        ("corrected_on", "i4"),
    ]
)


@dataclass(frozen=True)
class Plan:
    scale: float
    seed: int
    first_delivery: date


@dataclass(frozen=True)
class Delivery:
    day: date
    after: date | None
    """It holds what happened after this day; with none, everything."""
    until: date

    def holds(self, day: np.ndarray) -> np.ndarray:
        return (day > (day_number(self.after) if self.after else -NEVER)) & (day <= day_number(self.until))


def deliveries(after: date | None, days: list[date]) -> list[Delivery]:
    return [Delivery(day, before, day) for before, day in zip([after, *days], days, strict=False)]


def write(output: Output, plan: Plan, wanted: list[Delivery]) -> None:
    first, count = day_number(plan.first_delivery), 0
    for rng, number in chunks(plan.seed, MEMBERS * plan.scale, 9_000):
        people = populate(rng, number, first - HISTORY, first + HORIZON, DECADES)
        people, stays = hospitalise(rng, people, Hospitals(admissions=0.26))
        spans = _spans(rng, people)
        claims = _claims(rng, people, stays, spans)
        sendings = _sendings(rng, claims, count)
        count += 2 * len(claims)
        news = np.column_stack([spans.reshape(len(people), -1), people.death])
        for delivery in wanted:
            sent = sendings[delivery.holds(sendings["paid_on"]) & ~delivery.holds(sendings["corrected_on"])]
            # A claim that is paid and voided between two deliveries is never sent.
            sent = sent[(sent["frequency"] != VOID) | ~delivery.holds(sent["first_paid_on"])]
            changed = np.flatnonzero(delivery.holds(news).any(axis=1))
            # A file with a header and no rows would count as cut off.
            if len(sent):
                output.write(f"{delivery.day}/medical_claim.csv", _lines(people, claims[sent["claim"]], sent), HEADER)
                copy_of = claims["copy_of"][sent["claim"]]
                related = only(copy_of != NONE, sendings["id"][copy_of])
                output.label(sent["id"], claims["scheme"][sent["claim"]], related)
            if len(changed):
                output.write(f"{delivery.day}/eligibility.csv", _eligibility(people, spans, changed, delivery))


def _spans(rng: Generator, people: People) -> np.ndarray:
    """For each member, the first and last day of two spans of enrolment. What does not happen is NEVER."""
    size = len(people)
    start = np.where(chance(rng, 0.15, size), people.days(rng, size), people.first_day)
    start[start > people.death] = people.first_day
    end = np.where(chance(rng, 0.16, size), start + rng.integers(60, 4 * YEAR, size), NEVER)
    again = np.where(chance(rng, 0.3, size), end + rng.integers(10, 180, size), NEVER)
    again[again >= people.death] = NEVER
    spans = np.column_stack([start, np.minimum(end, people.death), again, np.where(again < NEVER, people.death, NEVER)])
    return spans.reshape(size, 2, 2)


def _claims(rng: Generator, people: People, stays: np.ndarray, spans: np.ndarray) -> np.ndarray:
    claims = in_order(with_transfers(rng, stays), visit(rng, people, stays, rate=6.6))
    own, day = spans[claims["member"]], claims["start"][:, None]
    claims = plant(rng, people, claims[((own[..., 0] <= day) & (day <= own[..., 1])).any(axis=1)])
    left = spans[:, 0, 1]
    gone = np.flatnonzero(chance(rng, 0.05, len(people)) & (left + 60 < np.minimum(spans[:, 1, 0], people.death)))
    late = stray_visits(rng, people, gone, left[gone] + rng.integers(35, 60, len(gone)), Scheme.NOT_ENROLLED)
    return np.concatenate([claims, late])


def _sendings(rng: Generator, claims: np.ndarray, first_number: int) -> np.ndarray:
    """Each claim as first sent, in the claims' order, and then the replacements and voids."""
    size = len(claims)
    sent = np.zeros(size, SENDING)
    sent["claim"], sent["id"] = np.arange(size), ids(first_number + np.arange(size), 12)
    sent["frequency"], sent["share"], sent["corrected_on"] = ORIGINAL, 1, NEVER
    wait = np.where(chance(rng, 0.02, size), rng.uniform(60, 180, size), 1 + rng.lognormal(2, 0.6, size))
    sent["paid_on"] = claims["end"] + wait
    copies = np.flatnonzero(claims["copy_of"] != NONE)
    sent["paid_on"][copies] = sent["paid_on"][claims["copy_of"][copies]] + rng.integers(1, 30, len(copies))
    sent["first_paid_on"] = sent["paid_on"]

    # Planted claims and what they copy are left alone, so that their labels stay true.
    is_plain = claims["scheme"] == NONE
    is_plain[claims["copy_of"][copies]] = False
    sent["is_reversed"] = is_plain & chance(rng, 0.003, size)
    rows = np.flatnonzero(is_plain & chance(rng, 0.03, size))
    again = sent[rows]
    again["paid_on"] += rng.integers(1, 45, len(rows))
    again["frequency"] = np.where(chance(rng, 0.25, len(rows)), VOID, REPLACEMENT)
    renamed = chance(rng, 0.3, len(rows))
    again["original_id"][renamed] = again["id"][renamed]
    again["id"][renamed] = ids(first_number + size + rows[renamed], 12)
    sent["corrected_on"][rows] = again["paid_on"]
    sent["share"][rows] = np.where(again["frequency"] == VOID, 1, rng.uniform(0.8, 1.3, len(rows)))
    return np.concatenate([sent, again])


def _lines(people: People, claims: np.ndarray, sent: np.ndarray) -> dict[str, object]:
    is_billed = np.column_stack([claims["services"] != NONE, sent["is_reversed"], sent["is_reversed"]])
    row, slot = np.nonzero(is_billed)
    sign = np.where(slot == is_billed.shape[1] - 2, -1, 1)
    slot[slot >= is_billed.shape[1] - 2] = 0
    service, paid = claims["services"][row, slot], sign * np.rint(claims["paid"][row, slot] * sent["share"][row])
    is_institutional = claims["kind"][row] >= Kind.OUTPATIENT
    of_claim = {name: pc.take(cells, row) for name, cells in _claim_columns(people, claims, sent).items()}
    return of_claim | {
        "claim_line_number": places(row) + 1,
        "revenue_center_code": only(is_institutional, words(SERVICES.revenue_center, service)),
        "service_unit_quantity": sign * claims["units"][row, slot],
        "hcpcs_code": words(SERVICES.code.where(SERVICES.price > 0), service),
        # An office visit on the day of a treatment is billed as a separate service.
        "hcpcs_modifier_1": only((claims["kind"][row] == Kind.TREATMENT) & (slot == 1), "25"),
        "paid_amount": money(paid),
        "allowed_amount": money(paid * 1.25),
        "charge_amount": money(paid * np.where(is_institutional, 3.4, 2.3)),
    }


def _claim_columns(people: People, claims: np.ndarray, sent: np.ndarray) -> dict[str, object]:
    kind, start, end = claims["kind"], dates(claims["start"]), dates(claims["end"])
    is_stay, is_institutional, is_operated = kind == Kind.STAY, kind >= Kind.OUTPATIENT, claims["operation"] != NONE
    # A few providers' systems still send ICD-9.
    is_old = claims["provider"] % 30 == 4
    npi = ids(claims["provider"] * 2 + is_institutional, 9) + 10**9
    diagnoses, procedures = (diagnosis_codes(9), diagnosis_codes(10)), (procedure_codes(9), procedure_codes(10))
    return {
        "claim_id": sent["id"],
        "claim_type": words(["professional", "institutional"], is_institutional),
        **_member_ids(people.number[claims["member"]]),
        "claim_start_date": start,
        "claim_end_date": end,
        "claim_line_start_date": start,
        "admission_date": only(is_stay, start),
        "discharge_date": only(is_stay, end),
        "admit_type_code": only(is_stay, words("13", claims["is_elective"])),
        "discharge_disposition_code": only(is_institutional, words(DISPOSITIONS, claims["discharge"])),
        "place_of_service_code": words(PLACES, kind),
        "bill_type_code": joined(words(BILL_TYPES, kind), sent["frequency"]),
        "drg_code_type": only(is_stay, "ms-drg"),
        "drg_code": words(trait("drg"), claims["illness"]),
        "rendering_npi": only(~is_institutional, npi),
        "billing_npi": npi,
        "facility_npi": only(is_institutional, npi),
        "paid_date": dates(sent["paid_on"]),
        "diagnosis_code_type": words(["icd-10-cm", "icd-9-cm"], is_old),
        **numbered("diagnosis_code_", (either_revision(*diagnoses, slot, is_old) for slot in claims["diagnoses"].T)),
        "procedure_code_type": only(is_operated, words(["icd-10-pcs", "icd-9-pcs"], is_old)),
        "procedure_code_1": either_revision(*procedures, claims["operation"], is_old),
        "claim_frequency_code": sent["frequency"],
        "original_claim_id": only(sent["original_id"] > 0, sent["original_id"]),
    }


def _eligibility(people: People, spans: np.ndarray, changed: np.ndarray, delivery: Delivery) -> dict[str, object]:
    """Every span of the members who changed, as far as it is known."""
    today = day_number(delivery.until)
    row, span = np.nonzero(spans[changed, :, 0] <= today)
    member = changed[row]
    start, end = spans[member, span].T
    return {
        **_member_ids(people.number[member]),
        "gender": words(["male", "female"], people.is_female[member]),
        "race": words(RACES, people.race[member]),
        "birth_date": dates(people.birth[member]),
        "death_date": only(people.death[member] <= today, dates(people.death[member])),
        "enrollment_start_date": dates(start),
        "enrollment_end_date": pc.if_else(end <= today, dates(end), only(member % 2 == 0, "9999-12-31")),
        "first_name": "SYNTHETIC",
        "last_name": "MEMBER",
    }


def _member_ids(number: np.ndarray) -> dict[str, object]:
    return {"person_id": joined("P", ids(number, 8)), "member_id": joined("M", ids(number, 9, series=1))}
