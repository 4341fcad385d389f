"""Writes a plan's small files from rows. A row is a dict of Tuva columns; what it leaves out has a default.

deliver(site, "2024-02-01", [line("C1", paid=100), admission("S1", start="2024-01-05", end="2024-01-09")], [span()])
"""

import csv
import io


def line(claim_id, member="P1", start="2024-01-10", end=None, paid=100, number=1, **columns):
    """A line of a professional claim."""
    return {
        "claim_id": claim_id,
        "claim_line_number": number,
        "claim_type": "professional",
        "person_id": member,
        "claim_start_date": start,
        "claim_end_date": end or start,
        "paid_amount": paid,
        "billing_npi": "1000000001",
        "hcpcs_code": "99213",
        "service_unit_quantity": 1,
        "diagnosis_code_type": "icd-10-cm",
        "diagnosis_code_1": "I10",
    } | columns


def admission(claim_id, member="P1", start="2024-01-10", end=None, paid=10000, **columns):
    """A line of an inpatient claim: an emergency, discharged home."""
    inpatient = {
        "claim_type": "institutional",
        "bill_type_code": "111",
        "admission_date": start,
        "discharge_date": end or start,
        "admit_type_code": "1",
        "discharge_disposition_code": "01",
        "facility_npi": "2000000001",
        "drg_code": "194",
        "hcpcs_code": None,
        "diagnosis_code_1": "J189",
    }
    return line(claim_id, member, start, end, paid, **inpatient | columns)


def span(member="P1", start="2020-01-01", end=None, **columns):
    """A span of enrolment, open unless it has an end."""
    return {
        "person_id": member,
        "member_id": f"M-{member}",
        "gender": "female",
        "birth_date": "1960-05-17",
        "death_date": None,
        "enrollment_start_date": start,
        "enrollment_end_date": end,
    } | columns


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def deliver(site, delivered_on, lines=(), spans=(), *, full=False, suffix=""):
    """Put one delivery in the inbox; with no date, it is history. A suffix makes a second file of a delivery."""
    folder = f"claims/{delivered_on}" if delivered_on else "claims"
    for name, rows in (("medical_claim", list(lines)), ("eligibility", list(spans))):
        if rows:
            site.put(f"{folder}/{name}{suffix}.csv", as_csv(rows))
    if full:
        site.put(f"{folder}/FULL", "")
