"""An ACO's CCLF files as CMS ships them: a zip with 36 months of claims, then one for each month."""

import shutil
import zipfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc

from claimwatch.sources.cms_cclf_fields import FIELDS
from claimwatch.synthetic.cells import dates, day_number, joined, only, text, words
from claimwatch.synthetic.layouts import claims, medicare
from claimwatch.synthetic.layouts.medicare import renamed
from claimwatch.synthetic.output import Output
from claimwatch.synthetic.simulation.claim import DIAGNOSES, Kind, is_institutional
from claimwatch.synthetic.simulation.medicare import HISTORY_MONTHS
from claimwatch.synthetic.simulation.payer import ORIGINAL, REPLACEMENT, VOID, Delivery, Plan, Records, simulate
from claimwatch.synthetic.simulation.population import YEAR, is_covered, month_start
from claimwatch.synthetic.simulation.vocabulary import NONE

RUN_OUT_MONTHS = (2, 3, 4)
NO_DATE = "1000-01-01"
LETTERS = "ACDEFGHJKMNPQRTUVWXY"
CLAIM = (
    "CUR_CLM_UNIQ_ID=claim_id BENE_MBI_ID=mbi CLM_TYPE_CD=nch_claim_type CLM_FROM_DT=claim_start_date"
    " CLM_THRU_DT=claim_end_date CLM_ADJSMT_TYPE_CD=adjustment CLM_EFCTV_DT=paid_date CLM_IDR_LD_DT=paid_date"
    " CLM_CNTL_NUM=control_number DGNS_PRCDR_ICD_IND=revision PRVDR_OSCAR_NUM=ccn CLM_BLG_PRVDR_OSCAR_NUM=ccn"
    " CLM_BLG_PRVDR_NPI_NUM=billing_npi"
)
HEADER = (
    "CLM_BILL_FAC_TYPE_CD=facility_type CLM_BILL_CLSFCTN_CD=classification CLM_BILL_FREQ_CD=claim_frequency_code"
    " PRNCPL_DGNS_CD=diagnosis_code_1 CLM_PMT_AMT=claim_paid BENE_PTNT_STUS_CD=discharge_disposition_code"
    " FAC_PRVDR_NPI_NUM=facility_npi CLM_ADMSN_TYPE_CD=admit_type_code"
)
LINE = (
    "CLM_LINE_NUM=claim_line_number CLM_LINE_FROM_DT=claim_start_date CLM_LINE_THRU_DT=claim_end_date"
    " CLM_LINE_PROD_REV_CTR_CD=revenue_center_code CLM_LINE_HCPCS_CD=hcpcs_code HCPCS_1_MDFR_CD=hcpcs_modifier_1"
    " CLM_LINE_SRVC_UNIT_QTY=service_unit_quantity CLM_LINE_CVRD_PD_AMT=paid_amount CLM_POS_CD=place_of_service_code"
    " CLM_LINE_ALOWD_CHRG_AMT=allowed_amount CLM_LINE_DGNS_CD=diagnosis_code_1 RNDRG_PRVDR_NPI_NUM=rendering_npi"
    " PAYTO_PRVDR_NPI_NUM=billing_npi CLM_CARR_PMT_DNL_CD=denial CLM_PRCSG_IND_CD=processing "
    + " ".join(f"CLM_DGNS_{place}_CD=diagnosis_code_{place}" for place in range(1, DIAGNOSES + 1))
)
FILL = (
    "CLM_LINE_FROM_DT=dispensing_date CLM_SRVC_PRVDR_GNRC_ID_NUM=dispensing_provider_npi CLM_EFCTV_DT=paid_date"
    " CLM_LINE_SRVC_UNIT_QTY=quantity CLM_LINE_DAYS_SUPLY_QTY=days_supply CLM_LINE_RX_SRVC_RFRNC_NUM=claim_id"
    " CLM_PRSBNG_PRVDR_GNRC_ID_NUM=prescribing_provider_npi CLM_IDR_LD_DT=paid_date"
)
Files = list[tuple[int, dict[str, object]]]
"""Rows by CMS's names, beside the number of their file."""


def write(output: Output, plan: Plan, wanted: list[Delivery]) -> None:
    for records in simulate(plan):
        for delivery in wanted:
            for name, files in _sets(records, plan, delivery).items():
                for number, columns in files:
                    output.write_fixed(f"{delivery.day}/{name}/{number}", columns, FIELDS[number])
            claims.label(output, records, records.last_sent(delivery))
    for folder in sorted(output.folder.glob("*/*")):
        _pack(folder)


def _sets(records: Records, plan: Plan, delivery: Delivery) -> dict[str, Files]:
    """The month's set and, from February to April, the run-out of the year before."""
    day, mbi = delivery.day, _mbis(records, plan, delivery.day)
    sent, fills = _debits_and_credits(records, delivery), _fills(records, delivery, mbi)
    sets, is_late = {}, np.zeros(len(sent), bool)
    if delivery.after and day.month in RUN_OUT_MONTHS:
        december = max(date(day.year - 1, 12, 1), plan.first_delivery)
        own, listed = records.claims[sent["claim"]], _listed(records, december)
        listed = listed[is_covered(records.spans[listed], np.full(len(listed), day_number(date(day.year - 1, 12, 1))))]
        is_late = (own["end"] < day_number(date(day.year, 1, 1))) & np.isin(own["member"], listed)
        members = _members(records, plan, listed, day)
        sets[f"R{(day.year - 1) % 100:02}.D{day:%y%m%d}"] = [*_claims(records, sent[is_late], mbi), *members]
    members = _members(records, plan, _listed(records, day), day)
    return sets | {f"Y{day:%y.D%y%m%d}": [*_claims(records, sent[~is_late], mbi), *fills, *members]}


def _debits_and_credits(records: Records, delivery: Delivery) -> np.ndarray:
    """Every sending, and a cancellation for each correction, all under ids of their own. A few come a second time."""
    sent, member = records.sendings, records.claims["member"][records.sendings["claim"]]
    is_sent = records.brings(delivery, sent["paid_on"], member)
    if delivery.after:
        last_week = Delivery(delivery.after, delivery.after - timedelta(7), delivery.after)
        is_sent |= records.brings(last_week, sent["paid_on"], member) & (sent["claim"] % 4 == 0)
    sent = sent[is_sent]
    back = sent[sent["frequency"] != ORIGINAL]
    back["share"], back["frequency"] = records.sendings["share"][back["claim"]], VOID
    sent = np.concatenate([sent[sent["frequency"] != VOID], back])
    sent["id"] += np.where(sent["frequency"] == ORIGINAL, 0, sent["frequency"].astype(int) * 10**12)
    return sent


def _claims(records: Records, sent: np.ndarray, mbi: pa.Array) -> Files:
    kind = records.claims["kind"][sent["claim"]]
    of_facility, is_equipment = is_institutional(kind), kind == Kind.EQUIPMENT
    files = _part_a(records, sent[of_facility], mbi)
    for number, own in {5: sent[~of_facility & ~is_equipment], 6: sent[is_equipment]}.items():
        _, lines = medicare.lines(records, own, _identity(records, own, mbi))
        units = joined(lines["service_unit_quantity"], ".0000")
        files.append((number, renamed(lines, f"{CLAIM} {LINE}") | {"CLM_LINE_SRVC_UNIT_QTY": units}))
    return files


def _identity(records: Records, sent: np.ndarray, mbi: pa.Array) -> dict[str, object]:
    """Part B has no adjustments: what follows a cancellation is another original."""
    own = records.claims[sent["claim"]]
    is_adjustment = (sent["frequency"] == REPLACEMENT) & is_institutional(own["kind"])
    return {
        "mbi": mbi.take(own["member"]),
        "adjustment": np.select([sent["frequency"] == VOID, is_adjustment], [1, 2]),
        "control_number": records.sendings["id"][sent["claim"]],
    }


def _part_a(records: Records, sent: np.ndarray, mbi: pa.Array) -> Files:
    """A stay is paid on its header alone, and each bill ends with a line for its total."""
    own, identity = records.claims[sent["claim"]], _identity(records, sent, mbi)
    cells = claims.claim_columns(records, sent) | medicare.claim_columns(records, sent) | identity
    cells["revision"] = medicare.revision(cells)
    claim = renamed(cells, CLAIM)
    padded = {"DGNS_DRG_CD": joined("0", cells["drg_code"]).fill_null("~")}
    padded["CLM_MDCR_NPMT_RSN_CD"] = text(cells["nonpayment_reason"]).fill_null("~")
    row, lines = medicare.lines(records, sent, identity)
    lines["paid_amount"] = pc.if_else(own["kind"][row] == Kind.STAY, "0.00", lines["paid_amount"])
    total = {"CLM_LINE_NUM": np.bincount(row, minlength=len(sent)) + 1, "CLM_LINE_PROD_REV_CTR_CD": "0001"}
    files: Files = [
        (1, claim | renamed(cells, HEADER) | padded),
        (2, renamed(lines, f"{CLAIM} {LINE}") | {"CLM_LINE_INSTNL_REV_CTR_DT": NO_DATE}),
        (2, claim | total | {"CLM_LINE_CVRD_PD_AMT": cells["claim_paid"], "CLM_LINE_FROM_DT": NO_DATE}),
    ]
    codes = [(3, "CLM_PRCDR_CD", "procedure_code_1", own["operation"])]
    codes += [(4, "CLM_DGNS_CD", f"diagnosis_code_{nth}", slot) for nth, slot in enumerate(own["diagnoses"].T, 1)]
    for number, field, name, slot in codes:
        coded = {key: pc.filter(each, slot != NONE) for key, each in (claim | {field: cells[name]}).items()}
        files.append((number, coded | {"CLM_VAL_SQNC_NUM": name.rpartition("_")[2]}))
    return files


def _fills(records: Records, delivery: Delivery, mbi: pa.Array) -> Files:
    """A deletion has an id of its own, no drug and no amount."""
    fills, is_deleted = records.fills_sent(delivery)
    cells = claims.pharmacy_lines(records.people, fills, is_deleted)
    own = {
        "CUR_CLM_UNIQ_ID": fills["id"] + is_deleted * VOID * 10**12,
        "BENE_MBI_ID": mbi.take(fills["member"]),
        "CLM_TYPE_CD": "01",
        "CLM_ADJSMT_TYPE_CD": words("01", is_deleted),
        "CLM_LINE_NDC_CD": only(~is_deleted, cells["ndc_code"]),
        "CLM_LINE_BENE_PMT_AMT": pc.if_else(is_deleted, "0.00", cells["paid_amount"]),
        "PRVDR_SRVC_ID_QLFYR_CD": "01",
        "CLM_LINE_RX_FILL_NUM": "0",
    }
    return [(7, renamed(cells, FILL) | own)]


def _listed(records: Records, day: date) -> np.ndarray:
    """The members of the day's month, and those who died as members."""
    then = np.minimum(month_start(day_number(day)), records.people.death)
    return np.flatnonzero((records.joined <= day_number(day)) & is_covered(records.spans, then))


def _members(records: Records, plan: Plan, listed: np.ndarray, day: date) -> Files:
    people, death = records.people, records.people.death[listed]
    mbi, first_mbi = _mbis(records, plan, day), _mbi(people.number * 2)
    start, joined_on = records.spans[listed, 0, 0], records.joined[listed]
    entitled = dates(np.where(start > month_start(joined_on, -HISTORY_MONTHS), start, month_start(start - 2 * YEAR)))
    names = (
        "BENE_SEX_CD=sex BENE_RACE_CD=race BENE_1ST_NAME=first_name BENE_LAST_NAME=last_name BENE_LINE_1_ADR=address"
    )
    members = renamed(medicare.person(people, listed), names) | {
        "BENE_MBI_ID": mbi.take(listed),
        "BENE_DOB": dates(people.birth[listed]),
        "BENE_DEATH_DT": only(death <= day_number(day), dates(death)),
        "BENE_DUAL_STUS_CD": "NA",
        "BENE_RNG_BGN_DT": NO_DATE,
        "BENE_RNG_END_DT": "9999-12-31",
        "BENE_PART_A_ENRLMT_BGN_DT": entitled,
        "BENE_PART_B_ENRLMT_BGN_DT": entitled,
    }
    # Claims can come for a member who has left, so every change so far is listed.
    changed = pc.and_(pc.not_equal(mbi, first_mbi), records.joined <= day_number(day))
    crosswalk = {"HICN_MBI_XREF_IND": "M", "CRNT_NUM": mbi.filter(changed), "PRVS_NUM": first_mbi.filter(changed)}
    return [(8, members), (9, crosswalk)]


def _mbis(records: Records, plan: Plan, day: date) -> pa.Array:
    """Each member's MBI on a day. One in twenty-five gets a new one."""
    number = records.people.number
    changed_on = month_start(day_number(plan.first_delivery), number // 25 % 4)
    return _mbi(number * 2 + ((number % 25 == 3) & (changed_on <= day_number(day))))


def _mbi(number: np.ndarray) -> pa.Array:
    """Like 1AA0AA0AA00, but for its S, which no real one has."""
    letters = [words(LETTERS, number // 20**place % 20) for place in range(5)]
    last = pc.ascii_lpad(text(number // 20**5 % 100), 2, "0")
    return joined(1 + number % 9, "S", letters[0], number % 7, *letters[1:3], number % 10, *letters[3:], last)


def _pack(folder: Path) -> None:
    """Put a zip, with the summary that counts the files' records, in the place of a set's folder."""
    name = f"P.A9999.ACO.ZC{{}}{folder.name}.T1200000"
    summary = ["File Number  |File Description    |Total Records Count |Record Length\n"]
    with zipfile.ZipFile(folder.with_name(name.format("")), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, fields in FIELDS.items():
            path, length = folder / str(number), sum(width for _, width in fields)
            count = path.stat().st_size // (length + 1) if path.exists() else 0
            summary.append(f"{f'CCLF{number}':7}|{'Made up':43}|{count:11}|{length:5} \n")
            with archive.open(name.format(number), "w", force_zip64=True) as member:
                if count:
                    with path.open("rb") as file:
                        shutil.copyfileobj(file, member)
        with archive.open(name.format(0), "w") as member:
            member.write("".join(summary).encode())
    shutil.rmtree(folder)
