"""Random NumPy programs on small integers, with their declared types and an inputset."""

import operator
import random
from collections import namedtuple

import numpy as np
from scipy import special

from stegun.tracing import ClearScalar, ClearTensor, EncryptedScalar, EncryptedTensor, Integer

SHAPES = [(), (), (3,), (3,), (2, 3), (2, 1)]


def whole(value):
    return np.rint(value).astype(np.int64)


SMALL, ROW = EncryptedScalar(Integer(3, False)), EncryptedTensor(Integer(2, False), (3,))
ROWS = list(np.ndindex(4, 4, 4))
Scores = namedtuple("Scores", "score flags")


def neuron(x):
    return Scores(whole(7 * special.expit(x @ np.array([1, -2, 1]) / 2)), {"big": x > 1, 3: [x[0]]})


def flag(value):
    return value.astype(np.int64)


OF_ONE = [
    lambda a, k: a + k,
    lambda a, k: k - a,
    lambda a, k: a * k,
    lambda a, k: -a,
    lambda a, k: abs(a - k),
    lambda a, k: a % (abs(k) + 2),
    lambda a, k: a // (abs(k) + 2),
    lambda a, k: (a >> 1) & 3,
    lambda a, k: np.square(a % 5) % 7,
    lambda a, k: np.clip(a, -2, abs(k)),
    lambda a, k: np.where(a > k, 1, a),
    lambda a, k: flag((a.astype(np.uint8) - 1) // 64),
    lambda a, k: flag((a * 50).astype(np.int8) // 40),
    lambda a, k: whole(5 * special.ndtr(a / 2.3 - 0.1)),
    lambda a, k: whole(3 * np.sin(a * 1.1) * np.cos(a + 0.2 * k)),
    lambda a, k: np.floor(special.expit(a * np.array([0.5, -1.1, 2.3]) + 0.1) * 4).astype(np.int32),
    lambda a, k: whole(np.tanh(a * 0.7).T * 3).T,
    lambda a, k: flag(a.sum()),
    lambda a, k: flag(a.sum(axis=0)) if a.ndim else a,
    lambda a, k: a.max(axis=-1) if a.ndim else a,
    lambda a, k: a.min(),
    lambda a, k: flag((a > k).any()),
    lambda a, k: (a > 0).sum(),
    lambda a, k: a[..., ::-1] if a.ndim else a,
    lambda a, k: a[-1] if a.ndim else a,
    lambda a, k: np.dot(a * np.ones(3, int), np.array([1, k, -1])),
    lambda a, k: (a * np.ones(3, int)) @ np.array([[1, 0, k], [-1, 1, 0], [0, 2, -1]]),
]


def written(a, b):
    result = a + np.zeros(3, int)
    result[..., 1] = b.min()
    return result


OF_TWO = [
    *[operator.add, operator.sub] * 3,
    operator.mul,
    operator.and_,
    operator.xor,
    np.maximum,
    np.minimum,
    written,
    lambda a, b: flag(a < b),
    lambda a, b: flag(a == b),
    lambda a, b: flag((a > 0) & (b > 0)),
    lambda a, b: flag(np.logical_or(a, b)),
    lambda a, b: flag((a > 0) ^ (b < 1)),
    lambda a, b: a % (abs(b) + 1),
    lambda a, b: np.where(a > 0, b, a - 1),
    lambda a, b: np.dot(a.min() + np.arange(2), b.max() - np.arange(2)),
    lambda a, b: whole(2 * np.sin(a + b + 0.5) + np.cos(a + b)),
]


def program(seed, most_steps=8):
    """The function, the type of each of its three parameters, and argument tuples."""
    rng, data = random.Random(seed), np.random.default_rng(seed)
    types, columns = {}, []
    for name in "xyz":
        bits, is_signed, shape = rng.randint(1, 3), rng.random() < 0.5, rng.choice(SHAPES)
        is_clear = name == "z" and rng.random() < 0.5
        scalar, tensor = (ClearScalar, ClearTensor) if is_clear else (EncryptedScalar, EncryptedTensor)
        types[name] = tensor(Integer(bits, is_signed), shape) if shape else scalar(Integer(bits, is_signed))
        columns.append(data.integers(0, 2**bits, (6, *shape)) - is_signed * 2 ** (bits - 1))

    def function(x, y, z):
        steps, values = random.Random(seed), [x, y, z]
        for _ in range(steps.randint(1, most_steps)):
            a, b = steps.choice(values[-3:]), steps.choice(values)
            is_unary = steps.random() < 0.55
            value = steps.choice(OF_ONE)(a, steps.randint(-3, 3)) if is_unary else steps.choice(OF_TWO)(a, b)
            value = value[:, None] if value.shape == (2,) else value
            # Products would otherwise outgrow any table.
            values.append(value % 11 - 5 if len(values) % 3 == 2 else value)
        return values[-1], steps.choice(values)

    return function, types, list(zip(*columns, strict=True))


def damaged(data, rng, within=None):
    """A copy with a few of its first bytes changed, dropped or made into a huge length."""
    changed = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(min(within or len(changed), len(changed)))
        changed[at : at + 1] = rng.choice([[rng.randrange(8)], [rng.randrange(256)], [], [255] * 8 + [127]])
    return bytes(changed)
