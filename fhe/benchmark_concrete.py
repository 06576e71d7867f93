"""The example's function in concrete-python, which has its own environment. It reads a model, then rows."""

import json
import sys
import time
from importlib.metadata import version
from typing import Any

import numpy as np
from concrete import fhe
from scipy import special

weights, scale, bias, inputset, options = json.loads(input())


@fhe.compiler({"x": "encrypted"})
def score(x: Any) -> Any:
    chance = fhe.univariate(lambda total: np.rint(63 * special.expit(total * scale + bias)).astype(np.int64))
    return chance(np.dot(x, weights))


circuit = score.compile(list(map(np.array, inputset)), **options)
start = time.perf_counter()
circuit.keygen()
print(json.dumps([version("concrete-python"), time.perf_counter() - start]), flush=True)
for line in sys.stdin:
    request, start = circuit.encrypt(np.array(json.loads(line))), time.perf_counter()
    result = circuit.run(request)
    print(json.dumps([time.perf_counter() - start, int(circuit.decrypt(result))]), flush=True)
