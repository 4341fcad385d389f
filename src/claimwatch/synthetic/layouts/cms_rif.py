"""CMS's research files, with the columns that are read and a few more: 36 months of claims, then each month's news."""

from datetime import date

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc

from claimwatch.sources.cms_rif import ENTITLEMENT, MANAGED_CARE
from claimwatch.synthetic.cells import dates, day_number, ids, only, text, words
from claimwatch.synthetic.layouts import claims, medicare
from claimwatch.synthetic.layouts.medicare import renamed
from claimwatch.synthetic.output import Output
from claimwatch.synthetic.simulation.claim import DIAGNOSES, Kind
from claimwatch.synthetic.simulation.payer import VOID, Delivery, Plan, Records, simulate
from claimwatch.synthetic.simulation.population import is_covered, month_start

DATE = "%d-%b-%Y"
CLAIM = (
    "BENE_ID=bene_id CLM_ID=id FINAL_ACTION=final_action NCH_CLM_TYPE_CD=nch_claim_type CLM_FROM_DT=start"
    " CLM_THRU_DT=end NCH_WKLY_PROC_DT=paid_on CLM_PMT_AMT=claim_paid PRNCPAL_DGNS_CD=diagnosis_code_1"
    " PRNCPAL_DGNS_VRSN_CD=revision HCPCS_CD=hcpcs_code HCPCS_1ST_MDFR_CD=hcpcs_modifier_1 "
    + " ".join(f"ICD_DGNS_CD{place}=diagnosis_code_{place}" for place in range(1, DIAGNOSES + 1))
)
FACILITY = (
    "PRVDR_NUM=ccn CLM_FAC_TYPE_CD=facility_type CLM_SRVC_CLSFCTN_TYPE_CD=classification"
    " CLM_FREQ_CD=claim_frequency_code CLM_MDCR_NON_PMT_RSN_CD=nonpayment_reason ORG_NPI_NUM=facility_npi"
    " PTNT_DSCHRG_STUS_CD=discharge_disposition_code CLM_LINE_NUM=claim_line_number REV_CNTR=revenue_center_code"
    " REV_CNTR_UNIT_CNT=service_unit_quantity REV_CNTR_TOT_CHRG_AMT=charge_amount"
)
PRICED = f"{FACILITY} REV_CNTR_DT=start REV_CNTR_PMT_AMT_AMT=paid_amount"
STAY = "CLM_ADMSN_DT=start NCH_BENE_DSCHRG_DT=end CLM_IP_ADMSN_TYPE_CD=admit_type_code CLM_DRG_CD=drg_code"
SUPPLIER = (
    "CARR_CLM_PMT_DNL_CD=denial LINE_NUM=claim_line_number LINE_SRVC_CNT=service_unit_quantity"
    " LINE_PLACE_OF_SRVC_CD=place_of_service_code LINE_1ST_EXPNS_DT=start LINE_NCH_PMT_AMT=paid_amount"
    " LINE_SBMTD_CHRG_AMT=charge_amount LINE_ALOWD_CHRG_AMT=allowed_amount LINE_PRCSG_IND_CD=processing"
)
FILES = {
    "carrier": (range(Kind.OUTPATIENT), f"{SUPPLIER} CARR_CLM_BLG_NPI_NUM=billing_npi PRF_PHYSN_NPI=rendering_npi"),
    "dme": ([Kind.EQUIPMENT], f"{SUPPLIER} PRVDR_NPI=billing_npi"),
    "outpatient": ([Kind.OUTPATIENT, Kind.EMERGENCY], PRICED),
    "inpatient": ([Kind.STAY], f"{FACILITY} {STAY} ICD_PRCDR_CD1=procedure_code_1"),
    "snf": ([Kind.NURSING_FACILITY], FACILITY),
    "hha": ([Kind.HOME_HEALTH], PRICED),
    "hospice": ([Kind.HOSPICE], PRICED),
}
FILL = (
    "SRVC_PRVDR_ID=dispensing_provider_npi PRSCRBR_ID=prescribing_provider_npi PROD_SRVC_ID=ndc_code"
    " QTY_DSPNSD_NUM=quantity DAYS_SUPLY_NUM=days_supply PTNT_PAY_AMT=paid_amount TOT_RX_CST_AMT=paid_amount"
)


def write(output: Output, plan: Plan, wanted: list[Delivery]) -> None:
    for records in simulate(plan):
        for delivery in wanted:
            sent = records.last_sent(delivery)
            claims.label(output, records, sent, sign=-1)
            files = _claims(records, delivery, sent) | _fills(records, delivery) | _members(records, delivery)
            for name, columns in files.items():
                spaced = {
                    header: cells if isinstance(cells, str) else text(cells).fill_null(" ")
                    for header, cells in columns.items()
                }
                output.write(f"{delivery.day}/{name}.csv", spaced, separator="|")


def _claims(records: Records, delivery: Delivery, sent: np.ndarray) -> dict[str, dict[str, object]]:
    """A claim that was delivered, and is now void or replaced under another id, comes again as no longer final."""
    member = records.claims["member"][sent["claim"]]
    is_ending = (sent["original_id"] > 0) | (sent["frequency"] == VOID)
    ending = sent[is_ending & ~records.brings(delivery, sent["first_paid_on"], member)]
    ended = records.sendings[ending["claim"]]
    ended["frequency"], ended["paid_on"] = VOID, ending["paid_on"]
    sent, files = np.concatenate([ended, sent[sent["frequency"] != VOID]]), {}
    for name, (kinds, columns) in FILES.items():
        own = sent[np.isin(records.claims["kind"][sent["claim"]], kinds)]
        if not len(own):
            continue
        claim = records.claims[own["claim"]]
        of_claim = {
            "bene_id": _bene_ids(records, claim["member"]),
            "id": -own["id"],
            "final_action": words("FN", own["frequency"] == VOID),
            "start": dates(claim["start"], DATE),
            "end": dates(claim["end"], DATE),
            "paid_on": dates(own["paid_on"], DATE),
        }
        files[name] = renamed(medicare.lines(records, own, of_claim)[1], f"{CLAIM} {columns}")
    return files


def _fills(records: Records, delivery: Delivery) -> dict[str, dict[str, object]]:
    fills, is_deleted = records.fills_sent(delivery)
    own = {
        "PDE_ID": -fills["id"],
        "BENE_ID": _bene_ids(records, fills["member"]),
        "SRVC_DT": dates(fills["day"], DATE),
        "PD_DT": dates(np.where(is_deleted, fills["deleted_on"], fills["paid_on"]), DATE),
        "ADJSTMT_DLTN_CD": only(is_deleted, "D"),
    }
    return {"pde": own | renamed(claims.pharmacy_lines(records.people, fills, is_deleted), FILL)}


def _members(records: Records, delivery: Delivery) -> dict[str, dict[str, object]]:
    """Each year that has gone on since the delivery before, and every year of a new member."""
    people, today, files = records.people, day_number(delivery.day), {}
    entitled, is_new = records.spans[:, 0, 0], delivery.holds(records.joined)
    for year in range(pa.scalar(people.first_day, pa.date32()).as_py().year, delivery.day.year + 1):
        months = month_start(day_number(date(year, 1, 1)), np.arange(12))
        until = min(today, day_number(date(year, 12, 31)))
        is_sent = is_new | ((records.joined <= today) & bool(delivery.after and delivery.after.year <= year))
        member = np.flatnonzero(is_sent & (entitled <= until) & (people.death >= months[0]))
        death = people.death[member]
        names = "BENE_SEX_IDENT_CD=sex BENE_RACE_CD=race BENE_SRNM_NAME=last_name BENE_GVN_NAME=first_name"
        columns = {"BENE_ID": _bene_ids(records, member), "BENE_BIRTH_DT": dates(people.birth[member], DATE)}
        columns |= renamed(medicare.person(people, member), names) | {"RFRNC_YR": str(year)}
        columns["DEATH_DT"] = only(death <= until, dates(death, DATE))
        for month, entitlement, managed_care in zip(months, ENTITLEMENT, MANAGED_CARE, strict=True):
            is_entitled = (entitled[member] <= month) & (month <= np.minimum(death, today))
            is_enrolled = is_covered(records.spans[member], np.full(len(member), month))
            columns[entitlement] = words("03", is_entitled)
            columns[managed_care] = only(is_entitled & ~is_enrolled, "C")
        if len(member):
            files[f"beneficiary_{year}"] = columns
    return files


def _bene_ids(records: Records, member: np.ndarray) -> pa.Array:
    return pc.negate(ids(records.people.number[member], 8))
