"""Heritage Health Prize, release 3. The shares are those of published charts of the real files."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from claimwatch.sources import hhp
from claimwatch.synthetic.cells import ids, only, words
from claimwatch.synthetic.output import Output
from claimwatch.synthetic.simulation.claim import Kind, in_order
from claimwatch.synthetic.simulation.draws import banded, chance, chunks, matched, pick, ranks
from claimwatch.synthetic.simulation.population import MEMBERS_A_DOCTOR, YEAR, People, populate
from claimwatch.synthetic.simulation.stays import Hospitals, hospitalise
from claimwatch.synthetic.simulation.visits import prescribe, visit
from claimwatch.synthetic.simulation.vocabulary import CONDITIONS, ILLNESSES, SERVICES, VARIANTS

MEMBERS = 113_000
DECADES = (10, 10.5, 8, 12, 15, 12.5, 12, 13.5, 6.5)
# The years in which a member is insured, as bits from Y1 up.
TENURES = {0b111: 36, 0b011: 13, 0b110: 11, 0b101: 3, 0b001: 17, 0b010: 5, 0b100: 15}
MOST_CLAIMS = 43
# Each list of shares follows the source's list of values, and ends with the share of blanks.
SPECIALTY_SHARES = (25, 24, 18, 8, 8, 5, 3, 3, 2, 1, 1, 1, 0.3)
PLACE_SHARES = (58, 25, 7, 4, 3, 1, 0.4, 0.3, 0.3)
PROCEDURE_SHARES = (39, 18, 14, 10, 10, 2.3, 2.1, 1.1, 0.7, 0.4, 0.3, 0.3, 0.3, 0.2, 0.2, 0.1, 0.02, 0.1)
CONDITION_SHARES = (19, 12, 11, 7, *(5 * 0.903 ** np.arange(41)), 0.4)
DAY_SHARES = (85, 6.2, 3.1, 1.9, 1.2, 0.7, 0.45, 0.3, 0.2, 0.15, 0.12, 0.1, 0.08, 0.07, 0.06, 0.37)
MONTH_SHARES = (27, 10, 8.5, 8, 7.5, 7, 6.7, 6.3, 5.7, 5, 4.3, 2)
DRUG_SHARES = (32, 23, 16, 11, 7, 4, 7)
LAB_SHARES = (24, 15, 12, 11, 9, 8, 6, 5, 4, 6)
# By kind of claim.
SPECIALTIES = ("Internal", "Laboratory", "Diagnostic Imaging", "Surgery", "Surgery", "Emergency", "Internal")
PLACES = ("Office", "Independent Lab", "Office", "Office", "Outpatient Hospital", "Urgent Care", "Inpatient Hospital")
STAY_BANDS = (2, 3, 4, 5, 6, 7, 14, 28, 56, 84, 182)
YEARS = ("Y1", "Y2", "Y3")


def write(output: Output, scale: float, seed: int) -> None:
    for rng, number in chunks(seed, MEMBERS * scale, 10_000):
        people = populate(rng, number, 0, 3 * YEAR - 1, DECADES, death_rate=0.002)
        people, stays = hospitalise(rng, people, Hospitals(admissions=0.2, mortality=0.005))
        claims = in_order(stays, visit(rng, people, stays, rate=13.3, spread=0.85))
        tenure = np.array(list(TENURES))[pick(rng, list(TENURES.values()), len(people))]
        claims = claims[tenure[claims["member"]] >> claims["start"] // YEAR & 1 == 1]
        counts = np.bincount(_member_year(claims["member"], claims["start"]), minlength=3 * len(people))
        claims = _truncated(rng, claims)
        opening = np.full(len(counts), 3 * YEAR)
        np.minimum.at(opening, _member_year(claims["member"], claims["start"]), claims["start"])

        files = {
            "Members": _members(rng, people, stays),
            "Claims": _claims(rng, people, claims, opening),
            "DrugCount": _monthly(rng, people, *prescribe(rng, people, 7.0), opening, "DrugCount", DRUG_SHARES),
        }
        tests = claims[(claims["kind"] == Kind.LAB) & chance(rng, 0.68, len(claims))]
        files["LabCount"] = _monthly(rng, people, tests["member"], tests["start"], opening, "LabCount", LAB_SHARES)
        for year, name in enumerate(["DaysInHospital_Y2", "DaysInHospital_Y3", "Target"]):
            files[name] = _outcomes(rng, people, stays, counts[year::3], year + 1)
        for name, columns in files.items():
            output.write(f"{name}.csv", columns, newline="\r\n")


def _member_year(member: np.ndarray, day: np.ndarray) -> np.ndarray:
    return member * 3 + day // YEAR


def _truncated(rng: Generator, claims: np.ndarray) -> np.ndarray:
    group = _member_year(claims["member"], claims["start"])
    return claims[ranks(group, rng.random(len(claims))) < MOST_CLAIMS]


def _members(rng: Generator, people: People, stays: np.ndarray) -> dict[str, object]:
    # The publisher blanked what could identify a member, which those with stays were likelier to have.
    exposure = np.minimum(np.bincount(stays["member"], minlength=len(people)), 3) + np.log(people.risk) / 2
    has_age = banded(exposure + rng.normal(0, 4, len(people)), (95, 5)) == 0
    has_sex = banded(exposure + rng.normal(0, 3.2, len(people)), (85, 15)) == 0
    return {
        "MemberID": ids(people.number, 8),
        "AgeAtFirstClaim": only(has_age, words(hhp.AGE_BANDS.values, people.age // 10)),
        "Sex": only(has_sex, words("MF", people.is_female)),
    }


def _claims(rng: Generator, people: People, claims: np.ndarray, opening: np.ndarray) -> dict[str, object]:
    size, member, kind, year = len(claims), claims["member"], claims["kind"], claims["start"] // YEAR

    def category(values: tuple[str, ...], own: object, index: np.ndarray, shares: tuple[float, ...]) -> object:
        return words([*values, None], matched(rng, pd.Index(values).get_indexer(own)[index], shares))

    def some(share: float, cells: object) -> object:
        return only(chance(rng, share, size), cells)

    specialty = np.where((kind == Kind.OFFICE) & (people.age[member] < 16), len(SPECIALTIES), kind)
    provider = np.where(kind >= Kind.OUTPATIENT, claims["provider"] * 3 + 2, claims["provider"] * 3 + member % 2)
    provider += (kind == Kind.TREATMENT) * (2 - member % 2) * (claims["provider"] % 5 < 3)
    delay = np.minimum(rng.lognormal(np.where(year == 2, 3.55, 3.75), 0.75), 162)
    # A stay's own claim, and the days in hospital that some other claims state.
    nights = np.where(kind == Kind.STAY, claims["end"] - claims["start"], chance(rng, 0.14, size) * (kind > 3))
    is_suppressed = (nights > 0) & chance(rng, np.where(kind == Kind.STAY, 0.2, 0.04), size)
    noted = np.nan_to_num(ILLNESSES.charlson.to_numpy())[claims["diagnoses"] // VARIANTS].sum(axis=1)
    charlson = (people.conditions @ CONDITIONS.charlson.to_numpy())[member] + noted / 4 + people.age[member] / 100
    month = (claims["start"] - opening[_member_year(member, claims["start"])]) * 12 // YEAR
    month = banded(month + rng.random(size), MONTH_SHARES)
    return {
        "MemberID": ids(people.number, 8)[member],
        "ProviderID": some(0.994, ids(provider, 7)),
        "Vendor": some(0.991, ids(provider * 3 // 8, 6)),
        "PCP": some(0.997, ids(people.doctor[member] * MEMBERS_A_DOCTOR // 83, 5)),
        "Year": words(YEARS, year),
        "Specialty": category(hhp.SPECIALTIES.values, [*SPECIALTIES, "Pediatrics"], specialty, SPECIALTY_SHARES),
        "PlaceSvc": category(hhp.PLACES.values, PLACES, kind, PLACE_SHARES),
        "PayDelay": words(hhp.top_coded(0, 162).values, delay),
        "LengthOfStay": only(
            (nights > 0) & ~is_suppressed, words(hhp.STAY_LENGTHS.values, np.digitize(nights, STAY_BANDS))
        ),
        "DSFS": some(0.98, words(hhp.MONTHS_SINCE_FIRST.values, month)),
        "PrimaryConditionGroup": category(
            hhp.CONDITION_GROUPS.values, ILLNESSES.group, claims["illness"], CONDITION_SHARES
        ),
        "CharlsonIndex": words(hhp.CHARLSON_BANDS.values, banded(charlson, (51, 46.8, 2, 0.2))),
        "ProcedureGroup": category(
            hhp.PROCEDURE_GROUPS.values, SERVICES.group, claims["services"][:, 0], PROCEDURE_SHARES
        ),
        "SupLOS": is_suppressed.astype(np.int8),
    }


def _monthly(
    rng: Generator,
    people: People,
    member: np.ndarray,
    day: np.ndarray,
    opening: np.ndarray,
    name: str,
    shares: tuple[float, ...],
) -> dict[str, object]:
    """One row for each month, counted from the member's first claim of the year, that has an event."""
    member_year = _member_year(member, day)
    since = day - opening[member_year]
    row, events = np.unique((member_year * 12 + since * 12 // YEAR)[since >= 0], return_counts=True)
    count = banded(events + rng.normal(0, 0.7, len(row)), shares)
    return {
        "MemberID": ids(people.number, 8)[row // 36],
        "Year": words(YEARS, row // 12 % 3),
        "DSFS": words(hhp.MONTHS_SINCE_FIRST.values, row % 12),
        name: words(hhp.top_coded(1, len(shares)).values, count),
    }


def _outcomes(rng: Generator, people: People, stays: np.ndarray, claims: np.ndarray, year: int) -> dict[str, object]:
    """The days in hospital in a year, of the members with claims in the year before. The fourth year's are blank."""
    listed = np.flatnonzero(claims)
    stays = stays[stays["start"] // YEAR == year]
    nights = np.bincount(stays["member"], stays["end"] - stays["start"], len(people))[listed]
    days = banded(nights + rng.random(len(listed)), DAY_SHARES)
    return {
        "MemberID": ids(people.number[listed], 8),
        "ClaimsTruncated": (claims[listed] > MOST_CLAIMS).astype(np.int8),
        "DaysInHospital": days if year < 3 else "",
    }
