import pytest

from claimwatch import codes
from claimwatch.sources import hhp
from claimwatch.synthetic.simulation.vocabulary import CONDITIONS, ILLNESSES, SERVICES, diagnosis_codes


@pytest.mark.parametrize("revision", [9, 10])
def test_every_diagnosis_code_is_a_real_one(revision):
    assert [code for code in diagnosis_codes(revision) if not codes.describe(f"{revision}:{code}")] == []


def test_the_tables_refer_only_to_what_exists():
    assert set(ILLNESSES[["lab", "imaging", "treatment"]].stack().dropna()) <= set(SERVICES.code)
    assert set(ILLNESSES.condition.dropna()) <= set(CONDITIONS["name"])
    assert set(ILLNESSES.group.dropna()) <= set(hhp.CONDITION_GROUPS.values)
    assert set(SERVICES.group) <= set(hhp.PROCEDURE_GROUPS.values)
