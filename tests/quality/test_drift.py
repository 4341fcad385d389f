"""A delivery beside the ones before it, and DE-SynPUF's years beside each other."""

import random

import pytest

from claimwatch.errors import Blocked
from claimwatch.pipeline import Step
from tests.plan import admission, deliver, line, span

FAILED = "select check_name from reporting.quality_check where not passed and dated_on = '2024-03-01' order by 1"


def night(seed, inpatient_share=0.1, count=300):
    draw = random.Random(seed)
    return [
        admission(f"{seed}-{n}", f"P{n % 50}", paid=round(draw.lognormvariate(9, 1)))
        if draw.random() < inpatient_share
        else line(f"{seed}-{n}", f"P{n % 50}", paid=round(draw.lognormvariate(4.5, 1), 2))
        for n in range(count)
    ]


@pytest.fixture(scope="module")
def usual(new_site):
    site = new_site()
    deliver(site, "2024-02-01", night(1, count=1000), [span(f"P{n}") for n in range(50)])
    site.run("claims", through=Step.CHECK)
    return site


@pytest.mark.parametrize(
    ("lines", "failed"),
    [
        (night(2), []),
        ([*night(2), line("dear", paid=5_000_000)], []),
        ([row | {"paid_amount": round(row["paid_amount"] / 100, 2)} for row in night(2)], ["dollars a line"]),
        ([row | {"paid_amount": 0} for row in night(2)], ["lines with a payment"]),
        ([row | {"billing_npi": None} for row in night(2)], ["blanks in billing_npi"]),
        (night(2, inpatient_share=0.9), ["lines outside the usual mix"]),
        ([row | {"person_id": "X" + row["person_id"]} for row in night(2)], ["member_id not in eligibility"] * 2),
        ([row | {"paid_amount": 99999} for row in night(2, count=20)], []),
    ],
    ids=[
        "alike",
        "one large claim",
        "another unit",
        "zeros",
        "a lost column",
        "hospitals only",
        "other ids",
        "too few",
    ],
)
def test_each_difference_gets_its_own_warning_and_no_other(usual, copy_of, lines, failed):
    site = copy_of(usual, own_inbox=True)
    deliver(site, "2024-03-01", lines)
    site.run("claims", through=Step.CHECK)
    found = [name for (name,) in site.rows(FAILED)]
    assert len(found) == len(failed) and all(map(str.startswith, found, failed)), found


def test_a_setting_makes_it_a_block(usual, copy_of):
    site = copy_of(usual, own_inbox=True)
    site.overrides = {"quality": {"unlike_delivery": "block"}}
    deliver(site, "2024-03-01", [row | {"paid_amount": row["paid_amount"] * 100} for row in night(2)])
    with pytest.raises(Blocked, match=r"in percent of the usual \(found \d{4,5}\).*accept claims/2024-03-01"):
        site.run("claims", through=Step.CHECK)


def beneficiaries(site, year, people, dead=()):
    rows = (f"B{n},19400101,{f'{year}0601' if n in dead else ''},1\n" for n in people)
    header = "DESYNPUF_ID,BENE_BIRTH_DT,BENE_DEATH_DT,BENE_SEX_IDENT_CD\n"
    site.put(f"cms_synpuf/DE1_0_{year}_Beneficiary_Summary_File_Sample_1.csv", header + "".join(rows))


def test_the_years_of_de_synpuf_must_be_the_same_people_less_the_dead(site):
    header = "DESYNPUF_ID,CLM_ID,SEGMENT,CLM_PMT_AMT,CLM_ADMSN_DT,NCH_BENE_DSCHRG_DT\n"
    site.put("cms_synpuf/DE1_0_2008_to_2010_Inpatient_Claims_Sample_1.csv", header + "B5,1,1,900,20090101,20090102\n")
    beneficiaries(site, 2008, range(200), dead=[0, 1])
    beneficiaries(site, 2009, range(2, 200))
    beneficiaries(site, 2010, range(1000, 1190))
    with pytest.raises(Blocked, match=r"of 2010 lists people who are not in 2009, as another sample would \(found 190"):
        site.run("cms_synpuf", through=Step.CHECK)
    beneficiaries(site, 2010, range(5, 200))
    site.run("cms_synpuf", through=Step.CHECK)
    assert site.rows("select check_name, severity, observed from reporting.quality_check where not passed") == [
        ("of 2010 lacks people who were alive in 2009", "warning", 3)
    ]
