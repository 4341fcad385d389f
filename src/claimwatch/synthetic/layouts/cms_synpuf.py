"""One sample of CMS's DE-SynPUF: eight zips, with rounded amounts, two-segment claims and fading volume."""

from datetime import date

import numpy as np
from numpy.random import Generator
from pyarrow import compute as pc

from claimwatch.sources.cms_synpuf import CHRONIC_FLAGS
from claimwatch.synthetic.cells import dates, day_number, hex_ids, ids, joined, money, numbered, only, text, words
from claimwatch.synthetic.output import Output, names
from claimwatch.synthetic.simulation.claim import LINES, Kind, in_order
from claimwatch.synthetic.simulation.draws import chance, chunks
from claimwatch.synthetic.simulation.population import People, populate
from claimwatch.synthetic.simulation.schemes import plant
from claimwatch.synthetic.simulation.stays import Hospitals, hospitalise, with_transfers
from claimwatch.synthetic.simulation.visits import prescribe, visit
from claimwatch.synthetic.simulation.vocabulary import CONDITIONS, NONE, SERVICES, diagnosis_codes, trait

MEMBERS = 116_352
DECADES = (0, 0, 1, 2, 4, 6, 26, 35, 20, 6)
YEARS = (2008, 2009, 2010)
NEW_YEARS = np.array([day_number(date(year, 1, 1)) for year in (*YEARS, 2011)])
# The share of care that is left at each new year, and of returns on top of that.
VOLUME, RETURNS = (1, 1, 0.8, 0.25), (1, 0.55, 0.25, 0.45)
MOST_PAID = 57_000_00
DAY = "%Y%m%d"
FACILITY = (
    "DESYNPUF_ID CLM_ID SEGMENT CLM_FROM_DT CLM_THRU_DT PRVDR_NUM CLM_PMT_AMT NCH_PRMRY_PYR_CLM_PD_AMT AT_PHYSN_NPI"
    " OP_PHYSN_NPI OT_PHYSN_NPI"
)
INPATIENT = names(
    f"{FACILITY} CLM_ADMSN_DT ADMTNG_ICD9_DGNS_CD CLM_PASS_THRU_PER_DIEM_AMT NCH_BENE_IP_DDCTBL_AMT"
    " NCH_BENE_PTA_COINSRNC_LBLTY_AM NCH_BENE_BLOOD_DDCTBL_LBLTY_AM CLM_UTLZTN_DAY_CNT NCH_BENE_DSCHRG_DT CLM_DRG_CD"
    " ICD9_DGNS_CD_*10 ICD9_PRCDR_CD_*6 HCPCS_CD_*45"
)
OUTPATIENT = names(
    f"{FACILITY} NCH_BENE_BLOOD_DDCTBL_LBLTY_AM ICD9_DGNS_CD_*10 ICD9_PRCDR_CD_*6 NCH_BENE_PTB_DDCTBL_AMT"
    " NCH_BENE_PTB_COINSRNC_AMT ADMTNG_ICD9_DGNS_CD HCPCS_CD_*45"
)
CARRIER = names(
    "DESYNPUF_ID CLM_ID CLM_FROM_DT CLM_THRU_DT ICD9_DGNS_CD_*8 PRF_PHYSN_NPI_*13 TAX_NUM_*13 HCPCS_CD_*13"
    " LINE_NCH_PMT_AMT_*13 LINE_BENE_PTB_DDCTBL_AMT_*13 LINE_BENE_PRMRY_PYR_PD_AMT_*13 LINE_COINSRNC_AMT_*13"
    " LINE_ALOWD_CHRG_AMT_*13 LINE_PRCSG_IND_CD_*13 LINE_ICD9_DGNS_CD_*13"
)


def write(output: Output, scale: float, seed: int) -> None:
    def add(name: str, columns: dict[str, object], header: list[str] | None = None, inner_name: str = "") -> None:
        header = header or list(columns)
        zeros: dict[str, object] = {name: "0.00" for name in header if "_AM" in name}
        output.write(f"DE1_0_{name}.zip", zeros | columns, header, quote_header=True, inner_name=inner_name)

    claim_count = fill_count = 0
    for rng, number in chunks(seed, MEMBERS * scale, 2_500):
        people = populate(rng, number, NEW_YEARS[0], NEW_YEARS[-1] - 1, DECADES, youngest=25, death_rate=0.011)
        people, stays = hospitalise(rng, people, Hospitals(admissions=0.23, return_log_odds=-2.45))
        claims = _claims(rng, people, stays)
        claim_id = _claim_ids(claims, claim_count)
        claim_count += len(claims)
        output.label(claim_id, claims["scheme"], only(claims["copy_of"] != NONE, claim_id[claims["copy_of"]]))

        for year in YEARS:
            name = f"{year}_Beneficiary_Summary_File_Sample_"
            # CMS's own zip of 2010 is misnamed; the name inside is right.
            summary = _summary(rng, people, claims, year - YEARS[0])
            add(name + ("20" if year == 2010 else "1"), summary, inner_name=f"DE1_0_{name}1.csv")
        kind = claims["kind"]
        for name, rows, columns, header in [
            ("Inpatient_Claims_Sample_1", kind == Kind.STAY, _inpatient, INPATIENT),
            ("Outpatient_Claims_Sample_1", (kind >= Kind.OUTPATIENT) & (kind != Kind.STAY), _outpatient, OUTPATIENT),
            ("Carrier_Claims_Sample_1A", (kind < Kind.OUTPATIENT) & (claims["member"] % 2 == 0), _carrier, CARRIER),
            ("Carrier_Claims_Sample_1B", (kind < Kind.OUTPATIENT) & (claims["member"] % 2 == 1), _carrier, CARRIER),
        ]:
            add(f"2008_to_2010_{name}", columns(rng, people, claims[rows], claim_id[rows]), header)
        member, day = prescribe(rng, people, rate=20.1)
        kept = chance(rng, np.interp(day, NEW_YEARS, VOLUME), len(day))
        add("2008_to_2010_Prescription_Drug_Events_Sample_1", _fills(rng, people, member[kept], day[kept], fill_count))
        fill_count += kept.sum()


def _claims(rng: Generator, people: People, stays: np.ndarray) -> np.ndarray:
    stays = with_transfers(rng, stays)
    # CMS's synthesis left stays that overlap.
    stays["start"] -= 3 * chance(rng, 0.02, len(stays)) * (stays["start"] > people.first_day + 3)
    claims = in_order(stays, visit(rng, people, stays, rate=21))
    share = np.interp(claims["start"], NEW_YEARS, VOLUME)
    share *= np.where(claims["is_return"], np.interp(claims["start"], NEW_YEARS, RETURNS), 1)
    is_kept = chance(rng, share, len(claims)) & (claims["start"] <= people.last_day)
    claims = plant(rng, people, claims[is_kept], has_units=False)
    claims["end"] = np.minimum(claims["end"], people.last_day)

    is_stay = claims["kind"] == Kind.STAY
    blurred = claims["paid"][is_stay].sum(axis=1) * rng.lognormal(0, 0.3, is_stay.sum())
    total = np.clip(np.rint(blurred / 1000_00) * 1000_00, 1000_00, MOST_PAID)
    is_plain = claims["scheme"][is_stay] == NONE
    total[is_plain & chance(rng, 0.03, len(total))] = 0
    total[is_plain & chance(rng, 0.001, len(total))] = -200_00
    claims["paid"] = np.where(claims["paid"] > 0, np.maximum(np.rint(claims["paid"] / 10_00), 1) * 10_00, 0)
    claims["paid"][is_stay] = total[:, None] * (np.arange(LINES) == 0)
    return claims


def _claim_ids(claims: np.ndarray, first_number: int) -> np.ndarray:
    """With no paid date, only its higher id tells a duplicate from its original."""
    claim_id = ids(first_number + np.arange(len(claims)), 15)
    copies = np.flatnonzero(claims["copy_of"] != NONE)
    pairs = np.column_stack([claims["copy_of"][copies], copies])
    claim_id[pairs] = np.sort(claim_id[pairs], axis=1)
    return claim_id


def _summary(rng: Generator, people: People, claims: np.ndarray, year: int) -> dict[str, object]:
    """A year's row for each member alive at its start. As in the real file, it describes the whole year."""
    start, end = NEW_YEARS[year : year + 2]
    claims = claims[(start <= claims["start"]) & (claims["start"] < end)]
    size, kind = len(people), claims["kind"]
    months = np.minimum((people.death - start) * 12 // (end - start) + 1, 12)
    # A condition is flagged in a year with enough care to show it.
    is_seen = rng.poisson(np.bincount(claims["member"], minlength=size)[:, None] / 4, people.conditions.shape) > 0
    flagged = people.conditions & is_seen
    columns: dict[str, object] = {
        "DESYNPUF_ID": hex_ids(people.number),
        "BENE_BIRTH_DT": dates(people.birth, "%Y%m01"),
        "BENE_DEATH_DT": only(people.death < end, dates(people.death, "%Y%m01")),
        "BENE_SEX_IDENT_CD": people.is_female + 1,
        "BENE_RACE_CD": words("12353", people.race),
        "BENE_ESRD_IND": words("0Y", flagged[:, CONDITIONS["name"] == "kidney failure"].ravel()),
        "SP_STATE_CODE": words((f"{state:02}" for state in range(1, 55)), people.doctor // 25 % 54),
        "BENE_COUNTY_CD": 100 + people.doctor % 25 * 10,
        "BENE_HI_CVRAGE_TOT_MONS": months,
        "BENE_SMI_CVRAGE_TOT_MONS": months,
        "BENE_HMO_CVRAGE_TOT_MONS": months * (people.number % 5 == 0),
        "PLAN_CVRG_MOS_NUM": words((f"{month:02}" for month in range(13)), months.clip(0) * (people.number % 4 > 0)),
    }
    for flag in CHRONIC_FLAGS.split():
        columns[f"SP_{flag}"] = 2 - flagged[:, CONDITIONS.flag == flag].any(axis=1)
    setting = np.digitize(kind, [Kind.OUTPATIENT, Kind.STAY])
    for name, number in {"IP": 2, "OP": 1, "CAR": 0}.items():
        paid = np.bincount(claims["member"], claims["paid"].sum(axis=1) * (setting == number), size)
        own_share = np.rint(paid / 5 / 10_00) * 10_00
        columns |= {f"MEDREIMB_{name}": money(paid), f"BENRES_{name}": money(own_share), f"PPPYMT_{name}": "0.00"}
    is_alive = people.death >= start
    return {name: cells if isinstance(cells, str) else text(cells).filter(is_alive) for name, cells in columns.items()}


def _claim(people: People, claims: np.ndarray, claim_id: np.ndarray) -> dict[str, object]:
    return {
        "DESYNPUF_ID": hex_ids(people.number).take(claims["member"]),
        "CLM_ID": claim_id,
        "CLM_FROM_DT": dates(claims["start"], DAY),
        "CLM_THRU_DT": dates(claims["end"], DAY),
        **numbered("ICD9_DGNS_CD_", (words(diagnosis_codes(9), slot) for slot in claims["diagnoses"].T)),
    }


def _facility(
    rng: Generator, people: People, claims: np.ndarray, claim_id: np.ndarray, orphans: float
) -> tuple[np.ndarray, dict[str, object]]:
    """Each row's claim, and its columns. A few claims have a second segment, and `orphans` only that."""
    has_second = (claims["scheme"] == NONE) & chance(rng, 0.0012 + orphans, len(claims))
    has_first = ~has_second | chance(rng, 0.0012 / (0.0012 + orphans), len(claims))
    row, segment = np.nonzero(np.column_stack([has_first, has_second]))
    claims, paid = claims[row], claims["paid"].sum(axis=1)[row]
    part = (has_first & has_second)[row] * (paid // 4000 * 1000)
    columns = _claim(people, claims, claim_id[row])
    return claims, columns | {
        "SEGMENT": segment + 1,
        "CLM_FROM_DT": only(segment == 0, columns["CLM_FROM_DT"]),
        "CLM_THRU_DT": only(segment == 0, columns["CLM_THRU_DT"]),
        "PRVDR_NUM": joined(ids(claims["provider"], 4), words(["GC", "MB", "QT"], claims["provider"] % 3)),
        "CLM_PMT_AMT": money(np.where((segment == 1) & has_first[row], part, paid - part)),
        "AT_PHYSN_NPI": ids(people.doctor[claims["member"]], 10),
    }


def _inpatient(rng: Generator, people: People, claims: np.ndarray, claim_id: np.ndarray) -> dict[str, object]:
    stays, columns = _facility(rng, people, claims, claim_id, orphans=0)
    is_operated = stays["operation"] != NONE
    odd_drg = words(["OTH", "000"], rng.integers(0, 2, len(stays)))
    return columns | {
        "CLM_ADMSN_DT": dates(stays["start"], DAY),
        "NCH_BENE_DSCHRG_DT": dates(stays["end"], DAY),
        "ADMTNG_ICD9_DGNS_CD": columns["ICD9_DGNS_CD_1"],
        "NCH_BENE_IP_DDCTBL_AMT": words(["1024.00", "1068.00", "1100.00"], np.digitize(stays["start"], NEW_YEARS[1:3])),
        "CLM_UTLZTN_DAY_CNT": stays["end"] - stays["start"],
        "CLM_DRG_CD": pc.if_else(chance(rng, 0.004, len(stays)), odd_drg, words(trait("drg"), stays["illness"])),
        "ICD9_PRCDR_CD_1": words(trait("procedure9"), stays["operation"]),
        # The real file's later procedure slots hold diagnoses.
        **{f"ICD9_PRCDR_CD_{slot}": only(is_operated, columns[f"ICD9_DGNS_CD_{slot + 1}"]) for slot in range(2, 7)},
    }


def _outpatient(rng: Generator, people: People, claims: np.ndarray, claim_id: np.ndarray) -> dict[str, object]:
    visits, columns = _facility(rng, people, claims, claim_id, orphans=0.0004)
    return columns | _services(visits)


def _carrier(rng: Generator, people: People, claims: np.ndarray, claim_id: np.ndarray) -> dict[str, object]:
    columns, billed = _claim(people, claims, claim_id), (claims["services"] != NONE).T
    for prefix, cells in {
        "PRF_PHYSN_NPI_": text(ids(claims["provider"], 10)),
        "TAX_NUM_": text(ids(claims["provider"], 9)),
        "LINE_PRCSG_IND_CD_": "A",
        "LINE_ICD9_DGNS_CD_": columns["ICD9_DGNS_CD_1"],
    }.items():
        columns |= numbered(prefix, (only(is_billed, cells) for is_billed in billed))
    paid = claims["paid"].T
    coinsurance = paid // 4000 * 1000
    for prefix, cents in {"NCH_PMT": paid, "COINSRNC": coinsurance, "ALOWD_CHRG": paid + coinsurance}.items():
        columns |= numbered(f"LINE_{prefix}_AMT_", map(money, cents))
    return columns | _services(claims)


def _services(claims: np.ndarray) -> dict[str, object]:
    return numbered("HCPCS_CD_", (words(SERVICES.code, line) for line in claims["services"].T))


def _fills(rng: Generator, people: People, member: np.ndarray, day: np.ndarray, first: int) -> dict[str, object]:
    size = len(member)
    supply = words(["30", "90", "10"], np.digitize(rng.random(size), [0.75, 0.9]))
    cost = np.minimum(np.rint(rng.lognormal(1, 1.3, size)), 57) * 10_00
    return {
        "DESYNPUF_ID": hex_ids(people.number).take(member),
        "PDE_ID": ids(first + np.arange(size), 15, series=10**5),
        "SRVC_DT": dates(day, DAY),
        "PROD_SRVC_ID": joined("00", ids(rng.integers(0, 5_000, size), 9)),
        "QTY_DSPNSD_NUM": joined(supply, ".000"),
        "DAYS_SUPLY_NUM": supply,
        "PTNT_PAY_AMT": money(cost // 6000 * 1000),
        "TOT_RX_CST_AMT": money(cost),
    }
