"""Each provider's specialty: as the reference folder gives it, or else a cluster of providers who bill alike."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from claimwatch import codes
from claimwatch.scorers.claim_anomaly.peers import FEWEST_PEERS, FEWEST_ROWS

MOST_CLUSTERS, PROVIDERS_A_CLUSTER, MOST_FITTED, COMMONEST_CODES = 60, 4, 3000, 400
# Clusters are one specialty unless their centres are this many times as far apart as providers are from their own.
APART, LEAST_APART, MOST_APART = 2.5, 0.15, 0.6


def specialties(lines: pd.DataFrame, claims: pd.DataFrame, given: pd.Series, seed: int) -> pd.Series:
    """By provider. A profile has diagnoses and services but no visit level, so upcoding changes nobody's peers."""
    totals = claims.groupby(["provider_id", "care_setting"])[["paid", "rows"]].sum().sort_values("paid", kind="stable")
    main = totals.reset_index().groupby("provider_id").last()
    # Facilities, and practices that bill too little to tell, go by their care setting.
    practices = main.index[(main["care_setting"] == "professional") & (main["rows"] >= FEWEST_ROWS)]
    if len(practices) >= 2 * PROVIDERS_A_CLUSTER:
        services = lines.assign(code=lines["service"].str.replace(r"^(99[2-4]\d)\d$", r"\1", regex=True))
        billed = [rows[rows["provider_id"].isin(practices)] for rows in (claims, services)]
        if (clusters := _clusters(practices, billed, seed)).nunique() > 1:
            given = given.combine_first(_named(clusters, billed[0]))
    return given.combine_first(main["care_setting"])


def _clusters(providers: pd.Index, billed: list[pd.DataFrame], seed: int) -> pd.Series:
    profiles = normalize(np.hstack([np.ones((len(providers), 1)) / 100, *(_mix(providers, rows) for rows in billed)]))
    sizes = billed[0].groupby("provider_id")["rows"].sum()[providers].to_numpy()
    fitted = np.argsort(-sizes, kind="stable")[:MOST_FITTED]
    count = min(MOST_CLUSTERS, len(providers) // PROVIDERS_A_CLUSTER, len(np.unique(profiles[fitted].round(6), axis=0)))
    if count < 2:
        return pd.Series(0, providers)
    model = KMeans(count, n_init=1, random_state=seed).fit(profiles[fitted], sample_weight=np.sqrt(sizes[fitted]))
    distances = model.transform(profiles)
    limit = np.clip(APART * np.median(distances[fitted].min(axis=1)), LEAST_APART, MOST_APART)
    merged = fcluster(linkage(model.cluster_centers_, "average"), limit, "distance")
    # A small provider's profile is noisy. One with too few peers goes to the nearest specialty, if that is not far.
    nearest = distances.argmin(axis=1)
    has_peers = np.bincount(merged[nearest], minlength=merged.max() + 1)[merged] > FEWEST_PEERS
    to_peers = np.where(has_peers, distances, np.inf)
    return pd.Series(merged[np.where(to_peers.min(axis=1) <= 2 * limit, to_peers.argmin(axis=1), nearest)], providers)


def _mix(providers: pd.Index, rows: pd.DataFrame) -> np.ndarray:
    """The square root of each common code's share of a provider's rows."""
    common = rows.groupby("code")["rows"].sum().nlargest(COMMONEST_CODES).index
    rows = rows[rows["code"].isin(common)]
    places = providers.get_indexer(rows["provider_id"]), common.get_indexer(rows["code"])
    counts = sparse.coo_array((rows["rows"].to_numpy(float), places), (len(providers), len(common))).toarray()
    return np.sqrt(counts / counts.sum(axis=1, keepdims=True).clip(1))


def _named(clusters: pd.Series, claims: pd.DataFrame) -> pd.Series:
    """After the chapter of diagnoses that it bills most, with a number where clusters share one."""
    coded = claims.dropna(subset="code")
    chapters = {code: codes.chapter(code) for code in coded["code"].unique()}
    billed = coded.groupby([coded["provider_id"].map(clusters), coded["code"].map(chapters)])["rows"].sum()
    leading = dict(billed.sort_values(kind="stable").index.to_list())
    order = clusters.value_counts().index.to_series()
    names = order.map(lambda cluster: f"inferred: {leading.get(cluster, 'professional').lower()}")
    number = names.groupby(names).cumcount() + 1
    return clusters.map(names.where(number == 1, names + " " + number.astype("str")))
