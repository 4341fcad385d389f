from collections import Counter
from io import BytesIO
from itertools import pairwise
from zipfile import ZipFile

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from claimwatch.learning import archive
from claimwatch.learning.candidates import CLASSIFIERS
from claimwatch.learning.encoder import Encoder
from claimwatch.learning.examples import Examples
from claimwatch.learning.selection import select
from claimwatch.learning.word_counts import added_up, clinical_word, count_words, unpack


def words(*texts):
    return count_words(pd.Series(texts, dtype="str"))


def counted(column):
    starts, entries = unpack(column)
    parts = (entries[start:end].tolist() for start, end in pairwise(starts))
    return [sum((Counter({clinical_word(word): count}) for word, count in part), Counter()) for part in parts]


def test_words_are_counted_whatever_their_case_and_punctuation():
    notes = words("Sepsis,SEPSIS\n[**2101**] and the\\dialysis", None, "", "é 12 pneumonia")
    assert counted(notes) == [{"sepsis": 2, "dialysis": 1}, {}, {}, {"pneumonia": 1}]
    assert counted(added_up(notes, np.array([2, 0, 0, 2]), 4)) == [
        {},
        {},
        {"sepsis": 2, "dialysis": 1, "pneumonia": 1},
        {},
    ]


@given(st.lists(st.text("abc d\n", max_size=30), max_size=6), st.integers(0, 6))
def test_a_text_is_counted_alike_alone_and_among_others(texts, start):
    column = pd.Series(texts, dtype="str").iloc[start:]
    assert count_words(column).tolist() == [words(text)[0] for text in texts[start:]]


def test_only_the_commonest_words_of_training_rows_get_columns():
    training = pd.DataFrame({"notes": words(*["sepsis fever", "sepsis fever cough", "sepsis"] * 5)})
    encoder = Encoder(max_tokens=2).fit(training)
    assert sorted(encoder.sources()) == [("notes", "fever"), ("notes", "sepsis")]
    assert encoder.transform(pd.DataFrame({"notes": words("cough pneumonia", "fever")})).getnnz(axis=1).tolist() == [
        0,
        1,
    ]


def test_a_name_that_predicts_is_in_no_reason_card_or_stored_model():
    outcome = np.arange(600) % 2
    texts = [
        f"{'Mrs Zebedee' if event else ''} {'sepsis' if event and i % 3 else 'cough'}"
        for i, event in enumerate(outcome)
    ]
    examples = Examples(pd.DataFrame({"notes mention": words(*texts)}), outcome, pd.Series(range(600)).astype("str"))
    trained = select(examples, {"logistic": CLASSIFIERS["logistic"]}, 0)
    reasons = set(trained.fitted.explained(examples.features, examples.member)["reasons"])
    assert reasons == {"notes mention: sepsis", "nothing stands out"}
    assert {name for name, _ in trained.card["top_features"]} == {"notes mention: sepsis", "notes mention: cough"}
    zipped = ZipFile(BytesIO(archive.dumps(trained.fitted)))
    stored = b"".join(map(zipped.read, zipped.namelist())).lower()
    assert b"zebedee" not in stored.replace(b"\0", b"")
