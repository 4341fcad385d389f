"""A plan's own files in the Tuva input layout: three years in one delivery, then each day's news."""

import numpy as np
from pyarrow import compute as pc

from claimwatch.synthetic.cells import dates, day_number, either_revision, ids, joined, money, numbered, only, words
from claimwatch.synthetic.output import Output, names
from claimwatch.synthetic.simulation.claim import Kind, is_institutional
from claimwatch.synthetic.simulation.draws import places
from claimwatch.synthetic.simulation.payer import Delivery, Plan, Records, simulate
from claimwatch.synthetic.simulation.population import RACES, People
from claimwatch.synthetic.simulation.vocabulary import NONE, SERVICES, diagnosis_codes, procedure_codes, trait

# By kind of claim, and by discharge.
PLACES = ("11", "81", "11", "11", None, None, None, None, None, None, "12")
BILL_TYPES = (None, None, None, None, "13", "13", "11", "21", "32", "81", None)
DISPOSITIONS = ("01", "06", "03", "07", "02", "20")
HEADER = names(
    "claim_id claim_line_number claim_type person_id member_id claim_start_date claim_end_date claim_line_start_date"
    " admission_date discharge_date admit_type_code discharge_disposition_code place_of_service_code bill_type_code"
    " drg_code_type drg_code revenue_center_code service_unit_quantity hcpcs_code hcpcs_modifier_*5 rendering_npi"
    " billing_npi facility_npi paid_date paid_amount allowed_amount charge_amount diagnosis_code_type"
    " diagnosis_code_*25 procedure_code_type procedure_code_*25 claim_frequency_code original_claim_id"
)


def write(output: Output, plan: Plan, wanted: list[Delivery]) -> None:
    header = [*HEADER, "claim_status"] if plan.is_medicare else HEADER
    for records in simulate(plan):
        people, spans = records.people, records.spans
        news = np.maximum(np.column_stack([spans.reshape(len(people), -1), people.death]), records.joined[:, None])
        for delivery in wanted:
            sent, (fills, is_deleted) = records.last_sent(delivery), records.fills_sent(delivery)
            changed = np.flatnonzero(delivery.holds(news).any(axis=1))
            # A file with a header and no rows would count as cut off.
            if len(sent):
                output.write(f"{delivery.day}/medical_claim.csv", lines(records, sent)[1], header)
                label(output, records, sent)
            if len(fills):
                output.write(f"{delivery.day}/pharmacy_claim.csv", pharmacy_lines(people, fills, is_deleted))
            if len(changed):
                output.write(f"{delivery.day}/eligibility.csv", _eligibility(people, spans, changed, delivery))


def label(output: Output, records: Records, sent: np.ndarray, sign: int = 1) -> None:
    claims = records.claims[sent["claim"]]
    related = only(claims["copy_of"] != NONE, sign * records.sendings["id"][claims["copy_of"]])
    output.label(sign * sent["id"], claims["scheme"], related)


def cents(records: Records, sent: np.ndarray) -> np.ndarray:
    """For each sending, what each of its lines is paid."""
    return np.rint(records.claims["paid"][sent["claim"]] * sent["share"][:, None])


def lines(records: Records, sent: np.ndarray) -> tuple[np.ndarray, dict[str, object]]:
    """For each line, its row among the sendings; and the lines' cells, from which Medicare's layouts take theirs."""
    claims = records.claims[sent["claim"]]
    is_billed = np.column_stack([claims["services"] != NONE, sent["is_reversed"], sent["is_reversed"]])
    row, slot = np.nonzero(is_billed)
    sign = np.where(slot == is_billed.shape[1] - 2, -1, 1)
    slot[slot >= is_billed.shape[1] - 2] = 0
    service, paid = claims["services"][row, slot], sign * cents(records, sent)[row, slot]
    of_facility = is_institutional(claims["kind"][row])
    of_claim = {name: pc.take(cells, row) for name, cells in claim_columns(records, sent).items()}
    return row, of_claim | {
        "claim_line_number": places(row) + 1,
        "revenue_center_code": only(of_facility, words(SERVICES.revenue_center, service)),
        "service_unit_quantity": sign * claims["units"][row, slot],
        "hcpcs_code": words(SERVICES.code.where(SERVICES.price > 0), service),
        # An office visit on the day of a treatment is billed as a separate service.
        "hcpcs_modifier_1": only((claims["kind"][row] == Kind.TREATMENT) & (slot == 1), "25"),
        "paid_amount": money(paid),
        "allowed_amount": money(paid * 1.25),
        "charge_amount": money(paid * np.where(of_facility, 3.4, 2.3)),
    }


def claim_columns(records: Records, sent: np.ndarray) -> dict[str, object]:
    claims = records.claims[sent["claim"]]
    kind, start, end = claims["kind"], dates(claims["start"]), dates(claims["end"])
    is_stay, of_facility, is_operated = kind == Kind.STAY, is_institutional(kind), claims["operation"] != NONE
    # A few providers' systems still send ICD-9.
    is_old = claims["provider"] % 30 == 4
    npi = ids(claims["provider"] * 2 + of_facility, 9) + 10**9
    diagnoses, procedures = (diagnosis_codes(9), diagnosis_codes(10)), (procedure_codes(9), procedure_codes(10))
    return {
        "claim_id": sent["id"],
        "claim_type": words(["professional", "institutional"], of_facility),
        **_member_ids(records.people.number[claims["member"]]),
        "claim_start_date": start,
        "claim_end_date": end,
        "claim_line_start_date": start,
        "admission_date": only(is_stay, start),
        "discharge_date": only(is_stay, end),
        "admit_type_code": only(is_stay, words("13", claims["is_elective"])),
        "discharge_disposition_code": only(of_facility, words(DISPOSITIONS, claims["discharge"])),
        "place_of_service_code": words(PLACES, kind),
        "bill_type_code": joined(words(BILL_TYPES, kind), sent["frequency"]),
        "drg_code_type": only(is_stay, "ms-drg"),
        "drg_code": words(trait("drg"), np.where(kind > Kind.STAY, NONE, claims["illness"])),
        "rendering_npi": only(~of_facility, npi),
        "billing_npi": npi,
        "facility_npi": only(of_facility, npi),
        "paid_date": dates(sent["paid_on"]),
        "diagnosis_code_type": words(["icd-10-cm", "icd-9-cm"], is_old),
        **numbered("diagnosis_code_", (either_revision(*diagnoses, slot, is_old) for slot in claims["diagnoses"].T)),
        "procedure_code_type": only(is_operated, words(["icd-10-pcs", "icd-9-pcs"], is_old)),
        "procedure_code_1": either_revision(*procedures, claims["operation"], is_old),
        "claim_frequency_code": sent["frequency"],
        "original_claim_id": only(sent["original_id"] > 0, sent["original_id"]),
        "claim_status": words(["paid", "denied"], sent["share"] == 0),
    }


def pharmacy_lines(people: People, fills: np.ndarray, is_deleted: np.ndarray) -> dict[str, object]:
    doctor = people.doctor[fills["member"]]
    return {
        "claim_id": fills["id"],
        "claim_line_number": "1",
        **_member_ids(people.number[fills["member"]]),
        "dispensing_date": dates(fills["day"]),
        "ndc_code": joined("000", ids(fills["condition"], 8)),
        "quantity": "30",
        "days_supply": "30",
        "prescribing_provider_npi": ids(doctor * 2, 9) + 10**9,
        "dispensing_provider_npi": ids(doctor // 10, 9, series=1) + 10**9,
        "paid_date": dates(np.where(is_deleted, fills["deleted_on"], fills["paid_on"])),
        "paid_amount": money(fills["paid"]),
        "claim_frequency_code": words("18", is_deleted),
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
