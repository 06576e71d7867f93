"""Time stegun_fhe beside tfhe-rs and concrete-python, and write the end of its page: make fhe-bench"""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

import stegun
import stegun_fhe
from benchmarks.timing import processor, use_one_core
from fhe.examples import logistic_regression
from stegun.tracing import EncryptedScalar, Integer, lower, trace
from tools.markdown import markdown_table

PAGE = Path("docs/encryption.md")
BARE_LOOKUP, CONCRETE = "target/fhe/release/examples/bare_lookup", "target/concrete/bin/python"
ROUNDS = 15
SETTINGS = {"failing once in 2^128": {"p_error": 2.0**-128}, "by default": {}}


def timed(call: Callable[..., Any], *args: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call(*args)
    return time.perf_counter() - start, result


@contextmanager
def peer(*command: str) -> Iterator[Callable[[Any], Any]]:
    """A process that answers each line of JSON with another."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(question: Any) -> Any:
            assert process.stdin and process.stdout
            print(json.dumps(question), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


def lookup(bits: int) -> list[str]:
    graph = trace(lambda x: x // 2, {"x": EncryptedScalar(Integer(bits, is_signed=False))})
    keys, (client, server) = timed(stegun_fhe.keygen, lower(graph, range(2**bits)))
    (x,) = client.encrypt(3)
    with peer(BARE_LOOKUP, str(bits)) as bare:
        ours, theirs = np.min([(timed(server.run, x)[0], bare(None)) for _ in range(ROUNDS)], axis=0)
    assert client.decrypt(server.run(x)) == 1
    figures = keys, len(server.to_bytes()) / 1e6, len(x.to_bytes()) / 1e3, 1e3 * ours, 1e3 * theirs
    return [str(bits), *(f"{it:.3g}" for it in figures), f"{ours / theirs:.2f}"]


def example() -> list[list[str]]:
    model = logistic_regression.train()
    keys, (client, server) = timed(stegun_fhe.keygen, model.circuit())
    question = [model.weights.tolist(), model.scale, model.bias, [row.tolist() for row in model.inputset()]]
    setups, times = {"`stegun_fhe`": keys}, []
    with ExitStack() as stack:
        rivals = [stack.enter_context(peer(CONCRETE, "fhe/benchmark_concrete.py")) for _ in SETTINGS]
        for rival, (name, options) in zip(rivals, SETTINGS.items(), strict=True):
            version, seconds = rival([*question, options])
            setups[f"concrete-python {version}, {name}"] = seconds
        for row in model.rows[:ROUNDS]:
            ours, result = timed(server.run, *client.encrypt(row))
            theirs, scores = zip(*(rival(row.tolist()) for rival in rivals), strict=True)
            assert {client.decrypt(result), *scores} == {model.score(row)}
            times.append([ours, *theirs])
    best = np.min(times, axis=0)
    return [
        [name, f"{seconds:.3g}", f"{1e3 * each:.0f}", f"{each / best[0]:.2f}"]
        for (name, seconds), each in zip(setups.items(), best, strict=True)
    ]


if __name__ == "__main__":
    use_one_core()
    stegun.set_num_threads(1)
    columns = ["Bits", "Keys, s", "Server, MB", "Element, kB", "`run`, ms", "tfhe-rs, ms", "Ratio"]
    text = f"""
On one core of {processor()}, each time is the best of {ROUNDS}, with the rivals taking turns.
This is a whole call of `run` with one lookup, over the time of tfhe-rs's own `apply_lookup_table` in Rust.

{markdown_table(columns, map(lookup, (2, 4, 6)), "--:")}
This is the example's function, of 6 bits. concrete-python searches for parameters that suit the circuit and a
chance of failure, which by default is far greater than here. A ratio under 1 is a loss.

{markdown_table(["", "Keys, s", "A row, ms", "Ratio"], example(), "--:")}"""
    sys.stdout.write(text)
    PAGE.write_text(re.sub(r"(?s)(?<=this page\. -->\n).*", lambda _: text, PAGE.read_text()))
