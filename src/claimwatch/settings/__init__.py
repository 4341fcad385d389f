"""Settings: CLAIMWATCH_* variables, then claimwatch.toml, then the defaults here."""

import os
import tomllib
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict

from claimwatch.errors import UsageError
from claimwatch.settings.care import Care
from claimwatch.settings.claim_anomaly import ClaimAnomaly
from claimwatch.settings.cost import Cost
from claimwatch.settings.hcc import Hcc
from claimwatch.settings.heart_attack import HeartAttack
from claimwatch.settings.hospital_days import HospitalDays
from claimwatch.settings.ingest import Ingest
from claimwatch.settings.operations import Operations
from claimwatch.settings.quality import Quality
from claimwatch.settings.readmission import Readmission
from claimwatch.settings.web import Web


def config_file() -> Path:
    """The settings file: CLAIMWATCH_CONFIG, else claimwatch.toml in the working folder."""
    return Path(os.environ.get("CLAIMWATCH_CONFIG") or "claimwatch.toml").absolute()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="CLAIMWATCH_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        frozen=True,
        use_attribute_docstrings=True,
    )

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("claimwatch"))
    """Holds the local Postgres, Airflow's home and reports."""
    database_url: SecretStr | None = None
    """Another Postgres to use as the warehouse, as a libpq URL."""
    inbox: str = "inbox"
    """A folder or an fsspec URL with one folder for each source."""
    time_zone: ZoneInfo = ZoneInfo("UTC")
    """The zone in which a logical date or the present moment becomes an as-of date."""
    history_lag_days: int = Field(default=0, ge=0)
    """Days after the end of service on which an undated claim without a paid date became known."""
    seed: int = 0
    """Seeds every random choice in training."""
    debug: bool = False
    """Show unexpected errors whole. They may quote patient values."""

    ingest: Ingest = Ingest()
    quality: Quality = Quality()
    operations: Operations = Operations()
    care: Care = Care()
    web: Web = Web()
    claim_anomaly: ClaimAnomaly = ClaimAnomaly()
    readmission: Readmission = Readmission()
    hospital_days: HospitalDays = HospitalDays()
    heart_attack: HeartAttack = HeartAttack()
    cost: Cost = Cost()
    hcc: Hcc = Hcc()

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # Windows editors may start the file with a byte order mark, which TomlConfigSettingsSource refuses.
        text = config_file().read_text(encoding="utf-8-sig") if config_file().is_file() else ""
        return init_settings, env_settings, InitSettingsSource(settings_cls, tomllib.loads(text))


def load_settings(**overrides: Any) -> Settings:
    """The settings in force. An override of None is no override."""
    if os.environ.get("CLAIMWATCH_CONFIG") and not config_file().is_file():
        raise UsageError(f"CLAIMWATCH_CONFIG names {config_file()}, which is not a file.")
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise UsageError(f"Wrong setting. {'; '.join(faults)}.") from None
    except (OSError, ValueError) as error:
        raise UsageError(f"The settings cannot be read from {config_file()} and CLAIMWATCH_*: {error}") from None
