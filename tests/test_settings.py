import json
import os
from pathlib import Path

import pytest
from pydantic import BaseModel

from claimwatch.errors import UsageError
from claimwatch.settings import Settings, load_settings

PAGE = Path(__file__).parents[1] / "docs/settings.md"
GENERATED = "<!-- `make docs` writes the rest of this page from the code. -->\n"


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "claimwatch.toml"


def test_an_argument_beats_a_variable_which_beats_the_file(config, monkeypatch):
    config.write_text('inbox = "file"\nseed = 1\nhistory_lag_days = 1\n[ingest]\nrejected_floor = 1\n')
    monkeypatch.setenv("CLAIMWATCH_INBOX", "variable")
    monkeypatch.setenv("CLAIMWATCH_SEED", "2")
    monkeypatch.setenv("CLAIMWATCH_INGEST__MAX_REJECTED_SHARE", "0.5")
    settings = load_settings(inbox="argument")
    assert (settings.inbox, settings.seed, settings.history_lag_days) == ("argument", 2, 1)
    assert (settings.ingest.rejected_floor, settings.ingest.max_rejected_share) == (1, 0.5)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("inbx = 'a'", "inbx"),
        ("[ingest]\nmax_rejected_share = 2", "ingest.max_rejected_share"),
        ("time_zone = 'Nowhere'", "time_zone"),
        ("[readmission]\ncandidates = ['oracle']", "readmission.candidates"),
        ("inbox = ", "claimwatch.toml"),
        ("inbox = 'caf\xe9'", "claimwatch.toml.*utf-8"),
        ("[ingest]\ndate_format = '%d/%d/%Y'", "ingest.date_format.*a day, a month and a year"),
        ("[ingest]\ndate_format = '%Y-%d-%m'", "ingest.date_format.*month before the day"),
    ],
)
def test_a_wrong_setting_is_named(config, text, named):
    config.write_text(text, encoding="cp1252")
    with pytest.raises(UsageError, match=named):
        load_settings()


def test_a_file_saved_on_windows_is_read(config):
    config.write_text("seed = 7\n", encoding="utf-8-sig", newline="\r\n")
    assert load_settings().seed == 7


def tables(model, title):
    own = {name: field for name, field in model.model_fields.items() if not isinstance(field.default, BaseModel)}
    defaults = model.model_construct().model_dump(mode="json")
    yield f"\n## {title}\n\n| Setting | Default | Meaning |\n|---|---|---|\n"
    for name, field in own.items():
        default = "your user data folder" if name == "home" else f"`{json.dumps(defaults[name])}`"
        meaning = " ".join(field.description.split()).replace("|", "\\|")
        yield f"| `{name}` | {default.replace('`null`', 'not set')} | {meaning} |\n"
    for name, field in model.model_fields.items():
        if name not in own:
            yield from tables(type(field.default), f"`[{name}]`")


def test_the_settings_page_is_true():
    expected = PAGE.read_text().partition(GENERATED)[0] + GENERATED + "".join(tables(Settings, "General"))
    if os.environ.get("WRITE_DOCS"):
        PAGE.write_text(expected)
    assert PAGE.read_text() == expected, "run `make docs`"
