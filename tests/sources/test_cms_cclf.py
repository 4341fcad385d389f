"""CCLF files: the worked examples of CMS's information packet, and an ACO's months."""

import csv
import random
from itertools import accumulate

import pytest

from claimwatch.core.build import build
from claimwatch.core.inputs import BuildInputs
from claimwatch.errors import Blocked
from claimwatch.ingest.inbox import InboxFile
from claimwatch.ingest.matching import match
from claimwatch.ingest.parts import Part
from claimwatch.pipeline import Step
from claimwatch.pipeline.forgetting import forget
from claimwatch.settings.ingest import Ingest
from claimwatch.sources.cms_cclf import SOURCE
from claimwatch.sources.cms_cclf_fields import FIELDS
from claimwatch.warehouse.statements import execute
from tests import cclf
from tests.cclf import ADJUSTMENT, ANN, BOB, CANCELLATION, ORIGINAL, crosswalk, detail, fill, header, member, part_b

AUGUST, SEPTEMBER, OCTOBER, NOVEMBER = MONTHS = [f"2012-{month:02}-15" for month in range(8, 12)]
LATER = "2013-01-01"


def claims(site, mbi, day=LATER):
    sql = "select claim_id, paid_amount from core.claims('cms_cclf', :day) where member_id = :mbi"
    return dict(site.rows(sql, day=day, mbi=mbi))


def fills(site, mbi, day=LATER):
    sql = "select cost from core.drug_fills('cms_cclf', :day) where member_id = :mbi order by cost"
    return [cost for (cost,) in site.rows(sql, day=day, mbi=mbi)]


def of_member(site, column, mbi, day=LATER):
    return site.value(f"select {column} from core.members('cms_cclf', :day) where member_id = :mbi", day=day, mbi=mbi)


def enrolment(site, mbi, day=LATER):
    sql = "select cast(enrolment as text) from core.member where member_id = :mbi and known_on <= :day"
    return site.value(f"{sql} order by known_on desc limit 1", day=day, mbi=mbi)


def test_the_fields_are_where_cms_puts_them(data):
    with (data / "cms_cclf" / "layout.csv").open() as file:
        published = [(row["file"], row["column"].rstrip("…"), int(row["end"])) for row in csv.DictReader(file)]
    declared_here = [
        (f"CCLF{number}", name, end)
        for number, fields in FIELDS.items()
        for (name, _), end in zip(fields, accumulate(width for _, width in fields), strict=True)
    ]
    assert declared_here == published[: len(declared_here)]


# Tables 2 and 3, with amounts; and tables 4 and 6.
RENUMBERED = [
    header("2222222222222", 100, ORIGINAL, "2012-07-30", "5F27TE6KM28"),
    header("3589734591235", 100, CANCELLATION, "2012-08-01", "5F27TE6KM28"),
    header("1313274894021", 110, ADJUSTMENT, "2012-08-01", "5F27TE6KM28"),
    header("1111111111111", 110, CANCELLATION, "2012-08-07", BOB),
    header("3333333333333", 120, ADJUSTMENT, "2012-08-07", BOB),
    crosswalk(BOB, "5F27TE6KM28"),
]
EXPENDITURES = [
    header("1", 200, ORIGINAL, "2012-07-20"),
    header("2", 0, ADJUSTMENT, "2012-09-20"),
    header("3", 200, CANCELLATION, "2012-08-07"),
    header("4", 210, ADJUSTMENT, "2012-09-20"),
    header("5", 0, ADJUSTMENT, "2012-08-07"),
    header("6", 0, CANCELLATION, "2012-10-07"),
    header("7", 50, ORIGINAL, "2012-09-20", start="2012-08-20", end="2012-08-29"),
    *(part_b("B1", line, paid, CANCELLATION, "2012-09-02") for line, paid in [(3, 0), (1, 380), (2, 227)]),
    *(part_b("B2", line, paid, ORIGINAL, "2012-09-02") for line, paid in [(1, 380), (2, 227), (3, 100)]),
    *(part_b("B3", line, paid, ORIGINAL, "2012-08-15") for line, paid in [(3, 0), (1, 380), (2, 227)]),
]
# Sections 5.2.1 to 5.2.3: the adjustment types of related claims, and how many claims they leave.
PATTERNS = {"0": 1, "2": 1, "01": 0, "00": 2, "012": 1, "021": 1, "010": 1, "01010": 1}
RELATED = [
    row
    for pattern in PATTERNS
    for nth, kind in enumerate(pattern)
    for cells in [{"adjustment": kind, "effective": f"2012-08-0{nth + 1}", "mbi": f"P{pattern}"}]
    for row in (
        header(f"A{pattern}-{nth}", 90, **cells),
        part_b(f"B{pattern}-{nth}", 1, 9, **cells),
        part_b(f"E{pattern}-{nth}", 1, 1, file=6, **cells),
    )
]
OTHERS = [
    header("R1", 70, mbi="REDATED"),
    header("R2", 70, CANCELLATION, mbi="REDATED"),
    header("R3", 70, ADJUSTMENT, mbi="REDATED", end="2012-07-09"),
    header("ADDS", 30, mbi="LINES", CLM_TYPE_CD=40),
    header("DRG", 500, mbi="LINES", DGNS_DRG_CD="0194"),
    *(
        detail(2, claim_id, CLM_LINE_NUM=line, CLM_LINE_PROD_REV_CTR_CD=code, CLM_LINE_CVRD_PD_AMT=paid)
        for claim_id in ("ADDS", "DRG")
        for line, code, paid in [(1, "0450", 10), (2, "0300", 20), (3, "0001", 30)]
    ),
    detail(3, "DRG", CLM_VAL_SQNC_NUM=1, CLM_PRCDR_CD="5A1945Z", DGNS_PRCDR_ICD_IND=0),
    *(detail(4, "DRG", CLM_VAL_SQNC_NUM=nth, CLM_DGNS_CD=code) for nth, code in [(3, "I10"), (1, "E119"), (2, "J189")]),
    header("NO", 0, mbi="DENIED", CLM_MDCR_NPMT_RSN_CD="N"),
    part_b("NOTHING", 1, 0, mbi="DENIED", CLM_CARR_PMT_DNL_CD="0"),
    part_b("SOME", 1, 40, mbi="DENIED"),
    part_b("SOME", 2, 0, mbi="DENIED", CLM_PRCSG_IND_CD="@"),
]


def drawn(seed):
    """Debits and credits under one natural key, in any order and with few amounts."""
    draw = random.Random(seed)
    debits = [(draw.choice([0, 40, 70]), draw.choice([ORIGINAL, ADJUSTMENT])) for _ in range(draw.randint(1, 5))]
    credits = [(paid, CANCELLATION) for paid, _ in debits if draw.random() < 0.5]
    days = ["2012-08-01", "2012-08-02", "2012-09-01", "2012-10-01"]
    make = header if seed % 2 else lambda claim_id, *cells: part_b(claim_id, 1, *cells)
    return [make(f"D{seed}-{n}", *row, draw.choice(days), f"D{seed}") for n, row in enumerate(debits + credits)]


DRAWN = [drawn(seed) for seed in range(60)]


@pytest.fixture(scope="module", params=["zip", "csv", "monthly"])
def packet(request, new_site):
    site = new_site(ingest={"max_changed_share": 1})  # far more is cancelled here than in any real month
    rows = [*RENUMBERED, *EXPENDITURES, *RELATED, *OTHERS, member(ANN), member(BOB)]
    rows += [row for related in DRAWN for row in related]
    if request.param == "zip":
        cclf.deliver(site, OCTOBER, rows, folder=".")
    elif request.param == "csv":
        cclf.deliver_as_csv(site, OCTOBER, rows)
    else:
        for day in MONTHS[:3]:
            cclf.deliver(site, day, [row for row in rows if row[1].get("CLM_EFCTV_DT", day) <= day])
    site.run("cms_cclf", through=Step.AGGREGATE)
    return site


def test_related_claims_are_linked_across_a_change_of_mbi(packet):
    assert claims(packet, BOB) == {"3333333333333": 120}
    assert claims(packet, "5F27TE6KM28") == {}


def test_the_packets_expenditures_come_to_967_dollars(packet):
    assert claims(packet, ANN) == {"2": 0, "4": 210, "7": 50, "B2": 707}


def test_each_pattern_of_related_claims_leaves_its_final_ones(packet):
    left = {pattern: sorted(claims(packet, f"P{pattern}").values()) for pattern in PATTERNS}
    assert left == {pattern: sorted([1, 9, 90] * count) for pattern, count in PATTERNS.items()}
    assert list(claims(packet, "P021")) == [name for name in claims(packet, "P021") if name.endswith("-1")]
    assert claims(packet, "REDATED") == {"R3": 70}


def test_any_debits_and_credits_leave_their_signed_count_and_sum(packet):
    sql = "select member_id, count(*), sum(paid_amount) from core.claims('cms_cclf', :day) group by member_id"
    left = {mbi: (count, paid) for mbi, count, paid in packet.rows(sql, day=LATER)}
    for seed, related in enumerate(DRAWN):
        signs = [-1 if cells["CLM_ADJSMT_TYPE_CD"] == CANCELLATION else 1 for _, cells in related]
        amounts = [cells.get("CLM_PMT_AMT", cells.get("CLM_LINE_CVRD_PD_AMT")) for _, cells in related]
        assert left.get(f"D{seed}", (0, 0)) == (sum(signs), sum(map(int.__mul__, signs, amounts)))


def test_part_a_lines_keep_their_amounts_only_where_they_add_up(packet):
    sql = "select paid_amount from core.claim_line where claim_id = :claim order by line_number"
    assert packet.rows(sql, claim="ADDS") == [(10,), (20,), (0,)]
    assert packet.rows(sql, claim="DRG") == [(500,), (0,), (0,)]
    assert packet.rows("select drg, diagnoses, procedures from core.claim where claim_id = 'DRG'") == [
        ("194", "10:J189 10:E119 10:I10", "10:5A1945Z")
    ]


def test_denials_are_marked_and_kept(packet):
    sql = "select claim_id, is_denied from core.claim where member_id = 'DENIED' order by claim_id"
    assert packet.rows(sql) == [("NO", True), ("NOTHING", True), ("SOME", False)]


@pytest.fixture(scope="module")
def aco(new_site):
    """Four months, each run as it comes."""
    site = new_site()
    always = [member("STAYS"), member("LATE1", BENE_PART_A_ENRLMT_BGN_DT="2012-03-01")]
    first = [header("S1", 9000, mbi="STAYS"), header("M1", 800, mbi="OLD"), fill("F1", 5, mbi="STAYS")]
    unlinked = [part_b("L2", 1, 20, mbi="LATE2", CLM_CNTL_NUM=2), header("L3", 300, CANCELLATION, mbi="LATE2")]
    brought = [unlinked[0], part_b("W1", 1, 10, effective="2012-09-20", mbi="BRINGS", start="2012-09-10")]
    months = {
        AUGUST: [
            *(always + first),
            *map(member, ["OLD", "LEAVES", "RETURNS", "BRINGS"]),
            part_b("H1", 1, 10, mbi="STAYS", start="2009-02-03"),
            header("L1", 300, mbi="LATE1"),
            header("E2", 60, CANCELLATION, mbi="LEAVES"),
            fill("G1", 7, mbi="STAYS", prescription=2),
        ],
        SEPTEMBER: [
            *(always[:1] + unlinked),
            *map(member, ["NEW", "LATE2", "JOINS"]),
            crosswalk("NEW", "OLD"),
            header("S2", 9000, CANCELLATION, "2012-09-01", "STAYS"),
            header("S3", 9500, ADJUSTMENT, "2012-09-01", "STAYS"),
            header("M1", 800, mbi="NEW"),
            header("E1", 60, mbi="LEAVES"),
            fill("F2", 6, ADJUSTMENT, "2012-09-01", "STAYS"),
            fill("G2", 0, CANCELLATION, "2012-09-01", "STAYS", prescription=2),
        ],
        OCTOBER: [
            *(always[:1] + first[::2]),
            *map(member, ["NEWER", "LATE2", "RETURNS"]),
            member("JOINS", BENE_RNG_BGN_DT="2012-10-01", BENE_RNG_END_DT="9999-12-31", BENE_DUAL_STUS_CD="02"),
            crosswalk("NEWER", "NEW"),
            crosswalk("LATE2", "LATE1"),
            header("M2", 800, CANCELLATION, "2012-10-01", "NEWER"),
        ],
        NOVEMBER: [*always[:1], *map(member, ["NEWER", "LATE2", "RETURNS", "JOINS", "BRINGS"]), *brought],
    }
    for day, rows in months.items():
        cclf.deliver(site, day, rows)
        site.run("cms_cclf", day, Step.AGGREGATE)
    cclf.deliver(site, "2012-12-10", [member("LEAVES", BENE_DEATH_DT="2012-12-01")], year="R")
    site.run("cms_cclf", LATER, Step.AGGREGATE)
    return site


def test_an_adjusted_claim_is_one_claim_however_often_its_rows_come(aco):
    assert [claims(aco, "STAYS", day) for day in MONTHS] == [{"H1": 10, "S1": 9000}] + [{"H1": 10, "S3": 9500}] * 3


def test_a_cancellation_is_money_taken_back_until_its_claim_comes(aco):
    assert [claims(aco, "LEAVES", day) for day in MONTHS] == [{"E2": -60}, {}, {}, {}]
    assert aco.rows("select is_admission from core.claim where claim_id = 'E2'") == [(False,)]


def test_the_most_recent_record_of_a_fill_stands_alone(aco):
    assert [fills(aco, "STAYS", day) for day in MONTHS] == [[5, 7], [6], [6], [6]]


def test_a_member_keeps_their_first_id_and_shows_their_newest_mbi(aco):
    assert [claims(aco, "OLD", day) for day in MONTHS] == [{"M1": 800}, {"M1": 800}, {}, {}]
    assert [of_member(aco, "plan_member_id", "OLD", day) for day in MONTHS] == ["OLD", "NEW", "NEWER", "NEWER"]
    assert aco.rows("select member_id from core.member where member_id like 'NEW%'") == []


def test_a_late_crosswalk_makes_two_members_one_from_then_on(aco):
    assert [claims(aco, "LATE1", day) for day in MONTHS] == [{"L1": 300}, {"L1": 300}, {"L2": 20}, {"L2": 20}]
    assert [claims(aco, "LATE2", day) for day in MONTHS] == [{}, {"L2": 20, "L3": -300}, {}, {}]
    assert (enrolment(aco, "LATE1"), enrolment(aco, "LATE2")) == ("{[2012-03-01,2012-12-01)}", "{}")


def test_enrolment_follows_the_monthly_lists(aco):
    assert {mbi: enrolment(aco, mbi) for mbi in ("STAYS", "OLD", "JOINS", "LEAVES", "RETURNS", "BRINGS")} == {
        "BRINGS": "{[2009-08-01,2012-12-01)}",
        "STAYS": "{[2009-02-01,2012-12-01)}",
        "OLD": "{[2009-08-01,2012-12-01)}",
        "JOINS": "{[2009-09-01,2012-12-01)}",
        "LEAVES": "{[2009-08-01,2012-09-01)}",
        "RETURNS": "{[2009-08-01,2012-09-01),[2012-10-01,2012-12-01)}",
    }


def test_hospice_and_dual_status_begin_and_end(aco):
    sql = "select hospice_until is not null, dual_status from core.member where member_id = 'JOINS' order by known_on"
    assert aco.rows(sql) == [(False, "NA"), (True, "02"), (False, "NA")]


def test_a_run_out_list_tells_of_a_death_and_ends_no_enrolment(aco):
    assert str(of_member(aco, "death_date", "LEAVES")) == "2012-12-01"


def test_month_by_month_gives_what_a_whole_build_gives(aco):
    tables = ("claim", "claim_line", "member", "drug_fill")
    sql = " union all ".join(f"select cast(stored as text) from core.{table} as stored" for table in tables)
    with aco.connect() as db:
        by_month = sorted(execute(db, sql).scalars())
        execute(db, "delete from core.build")
        build(BuildInputs(db, SOURCE, aco.settings, LATER))
        assert sorted(execute(db, sql).scalars()) == by_month
        db.rollback()


def test_a_member_is_forgotten_under_every_mbi(aco, copy_of):
    site = copy_of(aco)
    with site.connect() as db:
        forget(db, site.settings, "NEWER", None)
    tables = ("raw.cclf_header", "raw.cclf_member", "raw.cclf_crosswalk", "core.claim", "core.member")
    stored = " union all ".join(f"select cast(stored as text) from {table} as stored" for table in tables)
    assert [row for (row,) in site.rows(stored) if "OLD" in row or "NEW" in row] == []


def test_csv_sets_with_no_history_no_summary_and_a_month_missing(site):
    listed = [member(f"M{number}") for number in range(20)]
    cclf.deliver_as_csv(site, AUGUST, [*listed, header("1", 200, mbi="M0")])
    # The two sets have files with the same bytes, which are loaded once.
    cclf.deliver_as_csv(site, f"{SEPTEMBER}/one", listed[:5])
    cclf.deliver_as_csv(site, f"{SEPTEMBER}/two", listed[5:10])
    with pytest.raises(Blocked, match="the members in its range from 20 to 10"):
        site.run("cms_cclf", SEPTEMBER, Step.AGGREGATE)
    cclf.deliver_as_csv(site, f"{SEPTEMBER}/two", listed[5:])
    cclf.deliver_as_csv(site, NOVEMBER, listed)
    site.run("cms_cclf", NOVEMBER, Step.AGGREGATE)
    assert enrolment(site, "M19") == "{[2012-07-01,2012-12-01)}"


SMALL = [member(ANN), member(BOB), header("1", 200), part_b("2", 1, 30), part_b("2", 2, 40), part_b("2", 3, 50)]


def cut(text, length):
    return "".join(f"{line[:length]}\n" for line in text.splitlines())


@pytest.fixture(scope="module")
def trying(new_site):
    return new_site()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda files: {5: files[5].replace("99212", "9921")}, "record length is 388, but record 2 has 387"),
        (lambda files: {5: files[5][:-100]}, "record length is 388, but record 3 has 290"),
        (lambda files: {1: cut(files[1], 90)}, "record length is 90, which no version"),
        (lambda files: {1: cut(files[1], 292)}, "CCLF1 should have a record length of 437"),
        (lambda files: {5: files[5][:780]}, r"CCLF5 should have 3 records, by their summary \(found 2\)"),
        (lambda files: {6: files[8]}, "2 of 2 rows are bad"),
        (lambda files: {5: None}, "Y12.D120815 lack CCLF5, in which their summary counts 3 records"),
        (lambda files: {0: None, 4: None}, "Y12.D120815 lack CCLF4"),
    ],
)
def test_a_damaged_set_blocks_and_names_its_cause(trying, damage, cause):
    files = cclf.files(SMALL)
    damaged = {number: text for number, text in (files | damage(files)).items() if text is not None}
    trying.put(f"cms_cclf/{AUGUST}/download.zip", cclf.zipped(damaged, AUGUST))
    with pytest.raises(Blocked, match=cause):
        trying.run("cms_cclf", through=Step.AGGREGATE)
    assert trying.value("select count(cells) from ledger.rejected_row") == 0


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("P.A1234.ACO.ZC5Y24.D240315.T1200000.gz", "cclf_physician_line"),
        ("CCLF_6_2024-03.txt", "cclf_equipment_line"),
        ("partb_dme.csv", "cclf_equipment_line"),
        ("Part D Claims.xlsx", "cclf_fill"),
        ("P.A1234.ACO.ZCAY24.D240315.T1200000", None),
    ],
)
def test_a_file_is_told_by_its_number_or_its_title(name, table):
    part = Part(InboxFile(None, name, name, ""), 1)
    layout = match(SOURCE, part, Ingest()).layout
    assert (layout and layout.table.name) == table


def test_a_mended_set_loads_in_any_version_and_stores_no_name(trying):
    rows = [*SMALL, member("ACCENT", BENE_1ST_NAME="RENÉE"), member("SHIFTED", BENE_DOB="ZEBULON")]
    files = cclf.files(rows)
    files |= {1: cut(files[1], 292), 5: files[5].replace("\r\n", "NEW\n").rstrip(), "A": "passed over"}
    files[0] = files[0].replace("  437", "  292").replace("  388", "  391")
    trying.put(f"cms_cclf/{AUGUST}/download.zip", cclf.zipped(files, AUGUST))
    trying.run("cms_cclf", through=Step.AGGREGATE)
    assert claims(trying, ANN) == {"1": 200, "2": 120}
    assert of_member(trying, "sex", "ACCENT") == "female"
    assert ("BENE_DOB", None) in trying.rows("select column_name, cells from ledger.rejected_row")
    tables = trying.rows("select schemaname || '.' || tablename from pg_tables where schemaname in ('raw', 'ledger')")
    stored = " union all ".join(f"select cast(stored as text) from {name} as stored" for (name,) in tables)
    assert not [row for (row,) in trying.rows(stored) if "ZEBULON" in row or "QUAGGA" in row]
