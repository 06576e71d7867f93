"""Circuits on ciphertexts."""

import contextlib
import itertools
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from integer_programs import ROW, ROWS, SMALL, damaged, neuron, program
from numpy.testing import assert_array_equal, assert_equal

import stegun
from stegun.tracing import ClearTensor, EncryptedScalar, EncryptedTensor, Integer, lower, trace
from stegun_fhe import Ciphertext, Client, Server, keygen

BIT = EncryptedScalar(Integer(1, False))


def keys(function, types, inputset):
    return keygen(lower(trace(function, types), inputset), progress=False)


def run(client, server, *args):
    return client.decrypt(server.run(*client.encrypt(*args)))


@pytest.fixture(scope="module")
def pair():
    return keys(neuron, {"x": ROW}, ROWS)


@pytest.fixture(scope="module")
def tiny():
    return keys(lambda x, y: x ^ y, {"x": BIT, "y": BIT}, np.ndindex(2, 2))


def narrow_programs():
    """Those of up to 4 bits that look something up."""
    for seed in itertools.count():
        function, types, inputset = program(seed)
        circuit = lower(trace(function, types), inputset)
        if circuit.bits <= 4 and "Encrypted" in "".join(
            it for it in str(circuit).split("\n") if "Lookup" in it
        ):
            yield seed


@np.errstate(over="ignore")
@pytest.mark.parametrize("seed", list(itertools.islice(narrow_programs(), 50)))
def test_random_programs_give_their_results_on_ciphertexts(seed):
    function, types, inputset = program(seed)
    client, server = keys(function, types, inputset)
    for args in inputset[:3]:
        for got, expected in zip(run(client, server, *args), function(*args), strict=True):
            assert_array_equal(got, expected, strict=True)


def test_long_sums_and_large_factors_are_refreshed_in_time():
    weights = np.tile([7, -7, 5, -5, 1, -1], 8)
    rows = [np.repeat(row, 2) for row in np.random.default_rng(0).integers(0, 2, (3, 24))]
    rows = [row ^ (np.arange(48) == at) for row, at in zip(rows, [0, 3, 5], strict=True)]

    def function(x):
        return x @ weights, abs(x @ weights)

    client, server = keys(function, {"x": EncryptedTensor(Integer(1, False), (48,))}, rows)
    for row in rows:
        assert run(client, server, row) == function(row)


def test_six_bits_far_from_zero():
    client, server = keys(
        lambda x: x * x % 61 - 1000, {"x": EncryptedScalar(Integer(9, True))}, range(200, 264)
    )
    assert client.circuit.bits == 6
    assert [run(client, server, x) for x in (200, 231, 263)] == [x * x % 61 - 1000 for x in (200, 231, 263)]


def test_a_clear_argument_comes_from_either_side():
    inputset = [([1, 2, 3], [1, -1, 1]), ([3, 3, 3], [-1, -1, 0]), ([0, 0, 0], [1, 1, 1])]
    types = {"x": ROW, "w": ClearTensor(Integer(2, True), (3,))}
    client, server = keys(lambda x, w: (x @ w, w.sum()), types, inputset)
    x, w = client.encrypt(*inputset[0])
    assert (x.encrypted, w.encrypted) == (True, False)
    assert client.decrypt(server.run(x, w)) == (2, 1)
    assert client.decrypt(server.run(x, [-1, -1, 0])) == (-3, -2)
    with pytest.raises(ValueError, match="%1 = w is 5, outside its range"):
        server.run(x, [5, 0, 0])
    with pytest.raises(ValueError, match="argument 0 is not a clear input"):
        server.run([1, 2, 3], w)


def test_everything_travels_as_bytes(pair):
    client, server = Client.from_bytes(pair[0].to_bytes()), Server.from_bytes(memoryview(pair[1].to_bytes()))
    request = Ciphertext.from_bytes(client.encrypt(ROWS[27])[0].to_bytes())
    result = Ciphertext.from_bytes(server.run(request).to_bytes())
    for reader in (client, pair[0]):
        assert_equal(tuple(reader.decrypt(result)), tuple(neuron(np.array(ROWS[27]))))
    for stored in (client, server, request):
        with pytest.raises(TypeError, match="only `to_bytes`"):
            pickle.dumps(stored)


def test_version_1_still_opens():
    """That client's key was made for this test alone."""
    client, result = (
        Path(__file__).with_name(f"version_1.{kind}").read_bytes() for kind in ("client", "result")
    )
    assert Client.from_bytes(client).decrypt(Ciphertext.from_bytes(result)) == 1


def test_mistakes_are_named(pair, tiny):
    (client, server), (x, y) = tiny, tiny[0].encrypt(0, 1)
    stranger = keygen(client.circuit)[0]
    for call, message in [
        (lambda: client.encrypt(0, 2), r"%1 = y is 2, outside its range \[0, 1\]"),
        (lambda: client.encrypt(0), "takes 2 arguments, not 1"),
        (lambda: client.encrypt(0, [1]), "shape"),
        (lambda: server.run(x), "takes 2 arguments, not 1"),
        (lambda: server.run(y, x), "is argument 1, not argument 0"),
        (lambda: server.run(x, server.run(x, y)), "is a result, not argument 1"),
        (lambda: server.run(*stranger.encrypt(0, 1)), "another key or circuit"),
        (lambda: pair[1].run(x), "another key or circuit"),
        (lambda: stranger.decrypt(server.run(x, y)), "another key or circuit"),
        (lambda: client.decrypt(x), "is argument 0, not a result"),
        (lambda: Server.from_bytes(client.to_bytes()), "not a server.* another header"),
        (lambda: keys(lambda x: x * 100, {"x": SMALL}, range(8)), "10 bits.* at most 8"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


@pytest.mark.parametrize(("kind", "count"), [(Ciphertext, 3000), (Client, 3000), (Server, 300)])
def test_damaged_bytes_give_a_value_error_or_a_valid_object(tiny, kind, count):
    (client, server), rng = tiny, random.Random(0)
    x, y = client.encrypt(0, 1)
    result = server.run(x, y)
    original, use = {
        Ciphertext: (x, lambda it: server.run(it, y)),
        Client: (client, lambda it: it.decrypt(result)),
        Server: (server, lambda it: it.run(x, y)),
    }[kind]
    data, opened = original.to_bytes(), 0
    for cut in [data + b"\0", *(data[: rng.randrange(limit)] for limit in [400, len(data)] * 20)]:
        with pytest.raises(ValueError, match="these bytes are not"):
            kind.from_bytes(cut)
    for turn in range(count):
        # Most bytes are bare words, so the damage goes where the lengths and parameters are.
        changed = damaged(data, rng, 400) if turn % 2 else damaged(data[::-1], rng, 200)[::-1]
        with contextlib.suppress(ValueError):
            found = kind.from_bytes(changed)
            opened += 1
            if opened < 40:
                use(found)
    assert 0 < opened < count


def test_the_secret_is_only_in_the_clients_bytes(pair):
    client, server = pair
    secret = client.to_bytes()[-8 * 256 :]
    assert set(np.frombuffer(secret, "<u8")) == {0, 1}
    request = client.encrypt(ROWS[0])[0]
    for public in (server, request, server.run(request)):
        assert secret[:512] not in public.to_bytes()
    assert repr(client) == "<stegun_fhe.Client for a circuit of 4 bits>"
    with pytest.raises(ValueError) as error:
        Client.from_bytes(client.to_bytes()[:-1] + b"\7")
    assert str(error.value).endswith("stegun_fhe: its key does not conform to its parameters")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_no_two_ciphertexts_are_alike_even_after_a_fork(tiny):
    def fresh():
        return tiny[0].encrypt(0, 0)[0].to_bytes()

    seen = {fresh(), fresh()}
    for _ in range(2):
        reading, writing = os.pipe()
        if not (child := os.fork()):
            os._exit(os.write(writing, fresh()) == 0)
        os.close(writing)
        with open(reading, "rb") as pipe:
            seen.add(pipe.read())
        assert os.waitpid(child, 0)[1] == 0
    assert len(seen | {fresh()}) == 5


def test_lookups_use_every_thread_and_let_python_run():
    client, server = keys(
        lambda x: x // 3, {"x": EncryptedTensor(Integer(4, False), (64,))}, [np.arange(64) % 16]
    )
    request, counts = client.encrypt(np.arange(64) % 16), set()
    worker, before = threading.Thread(target=server.run, args=request), set(os.listdir("/proc/self/task"))
    worker.start()
    while worker.is_alive():
        counts.add(len(set(os.listdir("/proc/self/task")) - before))
        time.sleep(0.005)
    assert max(counts) >= 1 + stegun.get_num_threads()


def test_making_keys_shows_progress_and_stops_at_ctrl_c():
    script = """
from stegun.tracing import *
import stegun_fhe
stegun_fhe.keygen(lower(trace(lambda x: x // 3, {"x": EncryptedScalar(Integer(8, False))}), range(256)))"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as child:
        try:
            assert b"Making keys" in child.stderr.read(20)
            child.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in child.communicate(timeout=20)[1]
        finally:
            child.kill()


def test_the_example_and_the_manual_run():
    root = Path(__file__).parents[2]
    command = [sys.executable, root / "fhe/examples/logistic_regression.py", "2"]
    assert "2 of 2 decrypted scores equal" in subprocess.check_output(command, text=True)
    blocks = (root / "docs/encryption.md").read_text().split("```python\n")[1:]
    exec("".join(block.partition("```")[0] for block in blocks), {})
