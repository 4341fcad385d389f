"""Examples with a planted signal: risk rises with `earlier stays` and with the token `sepsis`."""

import numpy as np
import pandas as pd
from scipy.special import expit

from claimwatch.learning.examples import Examples


def made_up(rows, level=-2.0, seed=0, rows_a_member=1):
    random = np.random.default_rng(seed)
    stays, septic = random.poisson(1, rows), random.random(rows) < 0.2
    features = pd.DataFrame(
        {
            "age": np.where(random.random(rows) < 0.1, np.nan, random.integers(20, 90, rows)),
            "earlier stays": stays,
            "lives alone": random.random(rows) < 0.3,
            "sex": pd.Categorical(random.choice(["female", "male", None], rows)),
            "diagnosis": pd.Series(np.where(septic, "sepsis|", "")) + random.choice(["gout", "asthma", ""], rows),
        }
    )
    outcome = (random.random(rows) < expit(level + 0.7 * (stays - 1) + 1.5 * septic)).astype(int)
    return Examples(features, outcome, pd.Series(np.arange(rows) // rows_a_member).astype("str"))
