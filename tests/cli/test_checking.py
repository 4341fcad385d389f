from pathlib import Path

import pytest
from typer.testing import CliRunner

from claimwatch.cli import app
from tests.plan import as_csv, line, span

LINES = [line("A", paid=1000), line("B"), line("B", number=2, start="P-SECRET", paid=20), line("C")]


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAIMWATCH_HOME", str(tmp_path / "home"))

    def run(files, *arguments):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
        before = sorted(tmp_path.rglob("*"))
        result = CliRunner().invoke(app, ["check", *arguments], catch_exceptions=False)
        assert sorted(tmp_path.rglob("*")) == before
        return result.exit_code, [text for text in result.output.splitlines() if "so empty" not in text]

    return run


@pytest.mark.parametrize("path", ["inbox", "inbox/claims/2024-02-01"])
def test_it_says_what_would_become_of_each_file(check, path):
    files = {"medical_claim.csv": as_csv(LINES), "medical_claim_2.csv": as_csv(LINES), "FULL": "", "a\x1b.md": ""}
    assert check({f"inbox/claims/2024-02-01/{name}": text for name, text in files.items()}, path) == (
        0,
        [
            "claims/2024-02-01/FULL: would load",
            "  Marks its delivery as a full resend.",
            "claims/2024-02-01/a\\x1b.md: ignored",
            "  Its name is that of a document, not of a table.",
            "claims/2024-02-01/medical_claim.csv: would load",
            "  medical_claim: 4 rows read, 2 loaded, 2 rejected",
            "  dollars: 1,100.00 loaded, 120.00 rejected",
            "  rejected: claim_start_date: not a date, in 1 row from record 3",
            "  rejected: another row with its claim_id was rejected, in 1 more",
            "claims/2024-02-01/medical_claim_2.csv: skipped",
            "  Identical to 2024-02-01/medical_claim.csv.",
            "claims: a first run would publish",
            "  professional claims: 2, paid $1,100.00",
            "  claims in all: 2, paid $1,100.00",
            "  members: 0",
        ],
    )


@pytest.mark.parametrize(
    ("name", "content", "code", "says"),
    [
        ("eligibility.csv", as_csv([span()]), 0, "claims: a run also needs a file named like *medical_claim*"),
        ("Members.csv", "MemberID,AgeAtFirstClaim,Sex\n1,0-9,F\n", 0, "hhp/Members.csv: would load"),
        ("medical_claim.csv", as_csv(LINES).replace("paid_amount", "x"), 1, "its header lacks paid_amount"),
        ("export.csv", as_csv(LINES), 1, "it has the columns of medical_claim"),
        ("notes.txt", "Hello", 1, "Nothing would load"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_outside_any_inbox(check, name, content, code, says):
    found, output = check({name: content}, name)
    assert (found, says in "\n".join(output)) == (code, True)


def test_it_follows_the_mappings_in_the_settings_file(check):
    toml = '[[ingest.mappings]]\ntable = "medical_claim"\nfiles = ["export*"]\ncolumns.paid_amount = "net"\n'
    files = {"claimwatch.toml": toml, "export.csv": as_csv(LINES[:1]).replace("paid_amount", "net")}
    assert check(files, "export.csv")[1][0] == "claims/export.csv: would load"


def test_no_such_path_is_wrong_usage(check):
    assert check({}, "nowhere") == (2, ["Error: There is no file or folder nowhere."])


def test_a_misspelt_source_folder_is_listed(check):
    _, output = check({"in/claims/medical_claim.csv": as_csv(LINES), "in/hpp/Members.csv": ""}, "in")
    assert output[-1] == "hpp: ignored, as it is not the folder of a source"


def test_the_mapping_in_the_manual_works(check):
    manual = (Path(__file__).parents[2] / "docs/your-claims.md").read_text()
    files = {
        "claimwatch.toml": manual.partition("```toml")[2].partition("```")[0],
        "in/claims/CLM_1.txt": "ICN|MBR_NO|DOS|NET_PAID|FORM\n1|7|01022024|80|UB\n",
        "in/claims/MBR_1.txt": "MBR_NO|EFF_DT|TERM_DT|Gender\n7|20240101||2\n",
    }
    code, output = check(files, "in")
    assert (code, sum("1 loaded, 0 rejected" in text for text in output)) == (0, 2)
