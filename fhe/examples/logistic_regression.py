"""A server scores tumours that it cannot see: python fhe/examples/logistic_regression.py [rows]

The data is the Breast Cancer Wisconsin (Diagnostic) set of Wolberg, Street and Mangasarian, which
scikit-learn bundles. The client and the server are two processes, and exchange only bytes.
"""

import multiprocessing
import sys
import time
from multiprocessing.connection import Connection
from typing import NamedTuple

import numpy as np
from scipy import special
from sklearn.datasets import load_breast_cancer
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import KBinsDiscretizer

import stegun_fhe
from stegun.tracing import Circuit, EncryptedTensor, Integer, lower, trace

FEATURES, FEATURE_BITS, LARGEST_WEIGHT, BEST_SCORE = 8, 2, 3, 63


class Model(NamedTuple):
    weights: np.ndarray
    scale: float
    bias: float
    # The held-out rows, quantised, and whether each is benign.
    rows: np.ndarray
    labels: np.ndarray

    def score(self, x: np.ndarray) -> np.ndarray:
        """The chance that a tumour is benign, in 63rds."""
        chance = special.expit(np.dot(x, self.weights) * self.scale + self.bias)
        return np.rint(BEST_SCORE * chance).astype(np.int64)

    def circuit(self) -> Circuit:
        row = EncryptedTensor(Integer(FEATURE_BITS, is_signed=False), shape=(FEATURES,))
        return lower(trace(self.score, {"x": row}), self.inputset())

    def inputset(self) -> list[np.ndarray]:
        """The rows with the least and the greatest sum, so that no row can leave a range."""
        return [(2**FEATURE_BITS - 1) * (sign * self.weights > 0) for sign in (-1, 1)]


def train() -> Model:
    known, held_out, known_labels, labels = train_test_split(
        *load_breast_cancer(return_X_y=True), test_size=0.2, random_state=0
    )
    bins = KBinsDiscretizer(2**FEATURE_BITS, encode="ordinal", quantile_method="linear").fit(known)
    known, held_out = (bins.transform(it).astype(np.int64) for it in (known, held_out))
    chosen = RFE(LogisticRegression(), n_features_to_select=FEATURES).fit(known, known_labels)
    slopes = chosen.estimator_.coef_[0]
    weights = np.rint(LARGEST_WEIGHT * slopes / np.abs(slopes).max()).astype(np.int64)
    link = LogisticRegression().fit((known[:, chosen.support_] @ weights)[:, None], known_labels)
    return Model(weights, link.coef_.item(), link.intercept_.item(), held_out[:, chosen.support_], labels)


def serve(connection: Connection) -> None:
    server = stegun_fhe.Server.from_bytes(connection.recv_bytes())
    while request := connection.recv_bytes():
        connection.send_bytes(server.run(stegun_fhe.Ciphertext.from_bytes(request)).to_bytes())


def main(count: int | None = None) -> None:
    model = train()
    circuit = model.circuit()
    print(circuit)
    client, server = stegun_fhe.keygen(circuit)

    context = multiprocessing.get_context("spawn")
    connection, theirs = context.Pipe()
    context.Process(target=serve, args=(theirs,), daemon=True).start()
    theirs.close()
    connection.send_bytes(server.to_bytes())
    rows, scores, start = model.rows[:count], [], time.perf_counter()
    for row in rows:
        connection.send_bytes(client.encrypt(row)[0].to_bytes())
        scores.append(client.decrypt(stegun_fhe.Ciphertext.from_bytes(connection.recv_bytes())))
    seconds = time.perf_counter() - start
    connection.send_bytes(b"")

    equal = np.equal(scores, [circuit(row) for row in rows])
    right = (np.array(scores) > BEST_SCORE / 2) == model.labels[:count]
    print(f"{equal.sum()} of {len(rows)} decrypted scores equal the clear circuit's.")
    print(f"{right.mean():.1%} give the right diagnosis, in {seconds / len(rows):.2f} s a row.")
    raise SystemExit(not equal.all())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
