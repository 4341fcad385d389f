"""Writes small sets of CCLF files from rows. A row is a pair: its file's number, and its cells by CMS's names."""

import io
import zipfile

from claimwatch.sources.cms_cclf_fields import FIELDS
from tests.plan import as_csv

ANN, BOB = "6U50TE7GG18", "1EG4TE5MK73"
ORIGINAL, CANCELLATION, ADJUSTMENT = range(3)


def _claim(claim_id, adjustment, effective, mbi, start, end=None):
    return {
        "CUR_CLM_UNIQ_ID": claim_id,
        "BENE_MBI_ID": mbi,
        "CLM_ADJSMT_TYPE_CD": adjustment,
        "CLM_EFCTV_DT": effective,
        "CLM_FROM_DT": start,
        "CLM_THRU_DT": end or start,
        "CLM_LINE_FROM_DT": start,
        "DGNS_PRCDR_ICD_IND": "0",
    }


def header(
    claim_id, paid, adjustment=0, effective="2012-07-20", mbi=ANN, start="2012-07-01", end="2012-07-08", **cells
):
    stay = {"CLM_TYPE_CD": 60, "CLM_BLG_PRVDR_OSCAR_NUM": "650321", "CLM_PMT_AMT": paid, "CLM_MDCR_NPMT_RSN_CD": "~"}
    return 1, _claim(claim_id, adjustment, effective, mbi, start, end) | stay | {"PRNCPL_DGNS_CD": "J189"} | cells


def detail(number, claim_id, **cells):
    """A row of file 2, 3 or 4."""
    return number, {"CUR_CLM_UNIQ_ID": claim_id} | cells


def part_b(claim_id, line, paid, adjustment=0, effective="2012-08-15", mbi=ANN, start="2012-07-10", file=5, **cells):
    own = {"CLM_LINE_NUM": line, "CLM_LINE_CVRD_PD_AMT": paid, "CLM_CNTL_NUM": 7, "CLM_LINE_HCPCS_CD": f"9921{line}"}
    allowed = {"CLM_CARR_PMT_DNL_CD": "1", "CLM_PRCSG_IND_CD": "A"}
    return file, _claim(claim_id, adjustment, effective, mbi, start) | own | allowed | cells


def fill(claim_id, paid, adjustment=0, effective="2012-07-20", mbi=ANN, prescription=1):
    own = {"CLM_LINE_BENE_PMT_AMT": paid, "CLM_LINE_RX_SRVC_RFRNC_NUM": prescription}
    ndc = {"CLM_LINE_NDC_CD": "" if adjustment == CANCELLATION else "00002032701"}
    return 7, _claim(claim_id, adjustment, effective, mbi, "2012-07-10") | own | ndc


def member(mbi=ANN, **cells):
    who = {"BENE_MBI_ID": mbi, "BENE_DOB": "1940-05-17", "BENE_SEX_CD": 2, "BENE_DEATH_DT": "1000-01-01"}
    return 8, who | {"BENE_LAST_NAME": "ZEBULON", "BENE_LINE_1_ADR": "1 QUAGGA LANE"} | cells


def crosswalk(current, previous):
    return 9, {"HICN_MBI_XREF_IND": "M", "CRNT_NUM": current, "PRVS_NUM": previous}


def files(rows):
    """The text of files 0 to 9."""
    texts = {0: "File Number  |File Description    |Total Records Count |Record Length\n"}
    for number, fields in FIELDS.items():
        own = [cells for file, cells in rows if file == number]
        lines = ("".join(str(cells.get(name, "")).ljust(width) for name, width in fields) for cells in own)
        texts[number] = "".join(f"{line}\r\n" for line in lines)
        texts[0] += f"CCLF{number}  |{'A file':43}|{len(own):11}|{sum(width for _, width in fields):5} \n"
    return texts


def name(number, day, year="Y"):
    made = day.replace("-", "")[2:]
    return f"P.A1234.ACO.ZC{number}{year}{int(made[:2]) - (year == 'R')}.D{made}.T1200000"


def zipped(texts, day, year="Y"):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for number, text in texts.items():
            archive.writestr(name(number, day, year), text)
    return content.getvalue()


def deliver(site, day, rows, folder=None, year="Y"):
    """Put a set in the inbox as CMS ships it; by default in the folder of its day."""
    folder = day if folder is None else folder
    site.put(f"cms_cclf/{folder}/{name('', day, year)}", zipped(files(rows), day, year))


def deliver_as_csv(site, folder, rows):
    for number, fields in FIELDS.items():
        blank = dict.fromkeys(name for name, _ in fields)
        own = [{name: cells.get(name) for name in blank} for file, cells in rows if file == number]
        site.put(f"cms_cclf/{folder}/cclf{number}.csv", as_csv(own) if own else ",".join(blank) + "\n")
