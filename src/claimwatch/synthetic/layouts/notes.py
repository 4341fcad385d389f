"""Clinical notes: stock sentences that follow a stay's diagnoses and severity, amid meaningless filler."""

from functools import cache
from itertools import product

import numpy as np
import pyarrow as pa
from numpy.random import Generator
from pyarrow import compute as pc
from scipy.special import expit

from claimwatch.synthetic.cells import joined, only, words
from claimwatch.synthetic.simulation.draws import chance, pick
from claimwatch.synthetic.simulation.vocabulary import NONE, VARIANTS, trait

COMMON_WORDS = (
    "the was and with to of on patient no for in mg daily blood left right pain history normal tablet admission "
    "given noted pressure rate chest exam continued showed started hospital day follow care clear regular soft "
    "intact dose oral fluid level negative mild without lungs abdomen pulse sodium glucose creatinine team plan"
)
WORD_PARTS = (
    "peri endo epi hypo hyper para sub inter intra retro trans poly hemi pan dys neo",
    "cardi nephr hepat gastr neur oste derm arthr my angi bronch cyst enter pleur phleb encephal col rhin ot lymph",
    "itis osis algia oma opathy ectomy otomy oplasty ogram oscopy al ic",
)
WORRYING = (
    "Remains frail and deconditioned.",
    "Persistent edema and dyspnea on exertion.",
    "Poor appetite with weight loss.",
    "Intermittent confusion overnight.",
    "Still needs oxygen at rest.",
    "Prognosis is guarded.",
)
REASSURING = ("Ambulating independently.", "Recovery was uncomplicated.", "Afebrile and tolerating a regular diet.")
# A note must survive what real ones hold: quotes (doubled here), commas, backslashes and a line that ends a COPY.
AWKWARD = 'Says ""better today"", BP 120\\80, seen by [**Name (NI) 123**].\n\\.\n'
SENTENCES, SENTENCE_WORDS, SENTENCE_BYTES = 20_000, 12, 112


def summaries(rng: Generator, stays: np.ndarray, size: int = 10_000) -> pa.Array:
    """A discharge summary of about `size` bytes for each stay."""
    illnesses = np.where(stays["diagnoses"] == NONE, NONE, stays["diagnoses"] // VARIANTS).T
    signs = [(sign, 1) for sign in WORRYING] + [(sign, -1) for sign in REASSURING]
    course = [only(chance(rng, expit(1.6 * way * stays["severity"] - 1.5), len(stays)), sign) for sign, way in signs]
    return pc.binary_join_element_wise(
        joined("SYNTHETIC NOTE\n\nChief Complaint:\n", words(trait("name"), stays["illness"])),
        "\nPast Medical History:",
        *(words(trait("name"), slot) for slot in illnesses[1:]),
        "\nBrief Hospital Course:",
        *course,
        filler(rng, len(stays), size),
        "\nDischarge Medications:",
        *(words(trait("drug"), slot) for slot in illnesses),
        "\n",
        null_handling="skip",
    )


def filler(rng: Generator, count: int, size: int) -> pa.Array:
    """Texts of about `size` bytes that say nothing of any stay."""
    lengths = 1 + rng.poisson(size / SENTENCE_BYTES * rng.lognormal(-0.06, 0.35, count))
    return _runs(_sentences().take(rng.integers(0, SENTENCES, lengths.sum())), lengths, "\n")


@cache
def _sentences() -> pa.Array:
    """Words fall off in frequency as in real text, and there are more of them than a model keeps."""
    rng = np.random.default_rng(0)
    coined = ["".join(parts) for parts in product(*map(str.split, WORD_PARTS))]
    vocabulary = [*COMMON_WORDS.split(), *rng.permutation(coined)]
    chosen = pick(rng, 1 / np.arange(1, len(vocabulary) + 1) ** 1.05, SENTENCES * SENTENCE_WORDS)
    sentences = _runs(words(vocabulary, chosen), np.full(SENTENCES, SENTENCE_WORDS), " ")
    return pc.if_else(np.arange(SENTENCES) % 100 == 0, AWKWARD, joined(pc.utf8_capitalize(sentences), "."))


def _runs(parts: pa.Array, lengths: np.ndarray, separator: str) -> pa.Array:
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, parts), separator)
