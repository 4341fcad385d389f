import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from claimwatch.synthetic.simulation.claim import Discharge, in_order
from claimwatch.synthetic.simulation.population import populate
from claimwatch.synthetic.simulation.schemes import Scheme, plant
from claimwatch.synthetic.simulation.stays import Hospitals, hospitalise
from claimwatch.synthetic.simulation.visits import visit
from claimwatch.synthetic.simulation.vocabulary import NONE, trait


def simulate(seed, members):
    rng = np.random.default_rng(seed)
    people = populate(rng, np.arange(members), 0, 1_000, (1,) * 10, death_rate=0.1)
    people, stays = hospitalise(rng, people, Hospitals(admissions=1, return_log_odds=-1, mortality=0.1))
    return people, stays, plant(rng, people, in_order(stays, visit(rng, people, stays, rate=10)))


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.integers(1, 400))
def test_nothing_is_impossible_unless_it_was_planted(seed, members):
    people, stays, claims = simulate(seed, members)
    same_member = stays["member"][1:] == stays["member"][:-1]
    assert (stays["start"][1:] > stays["end"][:-1])[same_member].all()
    assert ((stays["discharge"] == Discharge.DIED) == (stays["end"] >= people.death[stays["member"]])).all()
    assert ((claims["start"] > people.death[claims["member"]]) == (claims["scheme"] == Scheme.AFTER_DEATH)).all()
    assert not (trait("sex")[claims["illness"]] == np.where(people.is_female[claims["member"]], "M", "F")).any()


def test_a_planted_duplicate_repeats_an_unaltered_claim():
    _, _, claims = simulate(0, 2_000)
    copies = claims[claims["scheme"] == Scheme.DUPLICATE]
    originals = claims[copies["copy_of"]]
    assert len(copies) > 20
    assert (originals["scheme"] == NONE).all()
    for field in ("member", "provider", "start", "diagnoses", "services", "paid"):
        assert (copies[field] == originals[field]).all()
