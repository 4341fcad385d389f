"""What `generate` does to a folder."""

from datetime import date

import pytest
from typer.testing import CliRunner

from claimwatch import sources, synthetic
from claimwatch.cli import app
from claimwatch.errors import UsageError
from claimwatch.synthetic.layouts import hhp

TINY = 0.0005


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_every_source_can_be_generated():
    assert set(synthetic.SOURCES) == set(sources.NAMES)


@pytest.mark.parametrize("source", synthetic.SOURCES)
def test_the_seed_decides_every_byte(tmp_path, source):
    for name, seed in {"first": 1, "again": 1, "other": 2}.items():
        synthetic.generate(tmp_path / name, source, TINY, seed)
        (tmp_path / name / source / synthetic.MARKER).unlink()
    assert contents(tmp_path / "first") == contents(tmp_path / "again") != contents(tmp_path / "other")


@pytest.mark.parametrize("source", synthetic.SOURCES)
@pytest.mark.parametrize("seed", range(3))
def test_a_population_of_one_is_written_with_the_marker_last(tmp_path, source, seed):
    synthetic.generate(tmp_path, source, 1e-9, seed)
    *files, last = sorted(contents(tmp_path / source))
    assert files
    assert last == synthetic.MARKER


@pytest.mark.parametrize("overwrite", [False, True])
def test_files_that_were_not_generated_are_never_replaced(tmp_path, overwrite):
    (tmp_path / "hhp").mkdir()
    (tmp_path / "hhp" / "Members.csv").write_text("mine")
    with pytest.raises(UsageError, match="were not generated"):
        synthetic.generate(tmp_path, "hhp", TINY, overwrite=overwrite)
    assert contents(tmp_path) == {"hhp/Members.csv": b"mine"}


def test_generated_files_are_replaced_only_on_request_and_then_whole(tmp_path):
    synthetic.generate(tmp_path / "used", "claims", 0.002, end=date(2024, 1, 9))
    with pytest.raises(UsageError, match="--overwrite"):
        synthetic.generate(tmp_path / "used", "claims", TINY)
    synthetic.generate(tmp_path / "used", "claims", TINY, overwrite=True)
    synthetic.generate(tmp_path / "fresh", "claims", TINY)
    assert contents(tmp_path / "used") == contents(tmp_path / "fresh")


def test_a_file_added_to_generated_ones_survives_overwriting(tmp_path):
    synthetic.generate(tmp_path, "claims", TINY)
    (tmp_path / "claims" / "our_medical_claim.csv").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(UsageError, match="were not generated"):
        synthetic.generate(tmp_path, "claims", TINY, overwrite=True)
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_the_folder_as_it_was(tmp_path, monkeypatch):
    synthetic.generate(tmp_path, "hhp", TINY)
    before = contents(tmp_path)

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(hhp, "_outcomes", fail)
    with pytest.raises(UsageError, match="No space left"):
        synthetic.generate(tmp_path, "hhp", TINY, seed=1, overwrite=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--source medicare", "There is no source 'medicare'"),
        ("--scale 0", "above 0"),
        ("--scale nan", "above 0"),
        ("--seed -1", "0 or more"),
        ("--nights 400", "0 to 365 nights"),
        ("--end 2999-01-01", "in the future"),
        ("--end 0001-01-01", "1980 or later"),
    ],
)
def test_wrong_usage_names_its_cause_and_writes_nothing(tmp_path, arguments, cause):
    result = CliRunner().invoke(app, ["generate", "--out", str(tmp_path), *arguments.split()])
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.output


def test_the_command_writes_no_source_if_one_has_no_room(tmp_path):
    (tmp_path / "claims").write_text("mine")
    assert CliRunner().invoke(app, ["generate", "--out", str(tmp_path)]).exit_code == 2
    assert contents(tmp_path) == {"claims": b"mine"}


def test_the_command_ends_claims_today(site):
    done = site.cli("generate", "--out", "made", "--source", "claims", "--scale", 0.01, CLAIMWATCH_TIME_ZONE="UTC")
    newest = max(folder.name for folder in (site.folder / "made" / "claims").glob("2*"))
    assert "synthetic" in done.stdout
    assert site.value("select cast(timezone('UTC', now()) as date) - cast(:day as date)", day=newest) in (0, 1)
