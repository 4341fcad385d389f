"""Compares the claim detectors on one source, and shows what the reference detectors see."""

import numpy as np
import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.reporting.document import Section, captioned
from claimwatch.scorers.claim_anomaly.claims import LiveClaims
from claimwatch.scorers.claim_anomaly.expectation import Expectation
from claimwatch.scorers.claim_anomaly.model import REFERENCES, evidence_in
from claimwatch.scorers.claim_anomaly.names import Dictionary
from claimwatch.scorers.claim_anomaly.reference import CODED, References, codes_of, descriptions, training_part
from claimwatch.scorers.claim_anomaly.word_vectors import word_vectors, words
from claimwatch.studies import claim_anomaly_figures as figures

MOST_CLAIMS, FEWEST_CLAIMS = 20_000, 10
COMMONEST, NEAREST = 15, 5


def study(snapshot: Snapshot) -> list[Section]:
    live = LiveClaims(snapshot)
    claims, dictionary = live.sample(MOST_CLAIMS), live.dictionary()
    kinds = {kind: rows for kind, rows in claims.groupby("care_setting") if len(rows) >= FEWEST_CLAIMS}
    if not kinds:
        raise TooLittleData(f"no care setting has {FEWEST_CLAIMS} claims")
    sections = [_claims(claims, dictionary), _words(claims, dictionary, snapshot.settings.seed)]
    for kind, rows in kinds.items():
        sections += _detectors(kind, rows, dictionary, snapshot)
    return sections


def _claims(claims: pd.DataFrame, dictionary: Dictionary) -> Section:
    drawn = [figures.demographics(claims)]
    for kind in CODED:
        named = codes_of(claims, kind).map(descriptions(claims, kind, dictionary))
        drawn.append(figures.commonest(named.value_counts().head(COMMONEST), f"Commonest {kind} codes"))
    return Section("The claims", f"{len(claims):,} claims: about {MOST_CLAIMS:,} a setting at most.", figures=drawn)


def _words(claims: pd.DataFrame, dictionary: Dictionary, seed: int) -> Section:
    tables, drawn = [], []
    for kind in CODED:
        texts = descriptions(claims, kind, dictionary)
        vectors = word_vectors(texts, kind, seed)
        nearest = {
            word: ", ".join(other for other, _ in vectors.most_similar(word, topn=NEAREST))
            for word in vectors.index_to_key[:COMMONEST]
        }
        table = pd.DataFrame({"word": list(nearest), "nearest words": list(nearest.values())})
        tables.append(captioned(table, f"The commonest words of {kind} descriptions"))
        drawn += [figures.lengths(texts.map(words).map(len), kind), figures.word_map(vectors, kind, seed)]
    text = "The reference detectors know a code by the mean of the word vectors of its description."
    return Section("Descriptions and word vectors", text, tables, drawn)


def _detectors(kind: str, claims: pd.DataFrame, dictionary: Dictionary, snapshot: Snapshot) -> list[Section]:
    settings, seed = snapshot.settings.claim_anomaly, snapshot.settings.seed
    training = training_part(claims, seed)
    references = References.fit(training, set(REFERENCES), dictionary, settings, seed)
    found = pd.concat([Expectation.fit(training, seed).assess(claims), references.assess(claims)], axis=1)
    scores = pd.DataFrame(evidence_in(found), claims.index).filter(["expectation", *REFERENCES])
    thresholds = scores.loc[training.index].quantile(settings.flag_percentile / 100)
    flags = scores > thresholds
    paid = claims["paid_amount"]
    excess = (paid - found.get("expected_paid_amount", np.nan)).clip(lower=0)
    table = pd.DataFrame(
        {
            "threshold": thresholds,
            "flagged": flags.sum(),
            "% of held-out claims flagged": 100 * flags.drop(training.index).mean(),
            "median payment of flagged": flags.apply(lambda flagged: paid[flagged].median()),
            "dollars above expected in flagged": flags.apply(lambda flagged: excess[flagged].sum()),
        }
    )
    comparison = Section(
        f"Detectors on {kind} claims",
        f"Each is fitted on 70% of {len(claims):,} claims and flags above percentile {settings.flag_percentile:g} of"
        " them. Expectation looks for a part of a claim that the rest does not explain. The others look for rare"
        " claims, and rare is not wrong.",
        [
            captioned(table.rename_axis("detector"), "What each detector flags"),
            captioned(flags.T.astype(int) @ flags.astype(int), "Claims that two detectors both flag"),
            captioned(scores.corr("spearman"), "Rank correlation of their scores"),
        ],
        [figures.densities(scores, thresholds, training.index)],
    )
    components = references.components(claims)
    lead = settings.detector if settings.detector in flags else "expectation"
    space = Section(
        f"Principal components of {kind} claims",
        f"{references.pca.n_components_} components explain {settings.explained_variance:.0%} of the variance.",
        figures=[
            figures.scree(references.pca.explained_variance_ratio_, references.pca.n_components_),
            figures.coloured_points(components, scores),
            figures.pairs(claims, components, flags[lead], lead),
        ],
    )
    return [comparison, space]
