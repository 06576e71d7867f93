"""Runs stegun's integer circuits on ciphertexts.

The cryptography is that of tfhe-rs, which is free only for development, research and prototypes. Commercial
use needs Zama's patent licence.
"""

from typing import Any, NoReturn

from numpy.typing import ArrayLike
from tqdm import tqdm

import stegun
from stegun.tracing import Circuit
from stegun_fhe import _core

__all__ = ["Ciphertext", "Client", "Server", "keygen"]


def _bytes(data: bytes) -> bytes:
    return data if isinstance(data, bytes) else bytes(memoryview(data))


class _Stored:
    def __reduce__(self) -> NoReturn:
        raise TypeError(f"reading a pickle can run any code, so a {type(self).__name__} has only `to_bytes`")


class Ciphertext(_Stored):
    """One argument of a circuit, or all its results."""

    def __init__(self, inner: _core.Ciphertext) -> None:
        self._inner = inner

    @property
    def encrypted(self) -> bool:
        """False for an argument that the circuit declares as clear, which travels as it is."""
        return self._inner.is_encrypted()

    def to_bytes(self) -> bytes:
        """The ciphertext in a versioned format."""
        return self._inner.to_bytes()

    @staticmethod
    def from_bytes(data: bytes) -> "Ciphertext":
        """Reads what `to_bytes` wrote. Any other bytes give a `ValueError`, or some valid ciphertext."""
        return Ciphertext(_core.Ciphertext(_bytes(data)))

    def __repr__(self) -> str:
        return "<stegun_fhe.Ciphertext>" if self.encrypted else "<stegun_fhe.Ciphertext, in the clear>"


class Client(_Stored):
    """Holds the secret key for `circuit`."""

    def __init__(self, inner: _core.Client, circuit: Circuit) -> None:
        self._inner, self.circuit = inner, circuit

    def encrypt(self, *args: ArrayLike) -> tuple[Ciphertext, ...]:
        """A ciphertext for each argument. One outside its range is a `ValueError`."""
        arguments = [it.tolist() for it in self.circuit._arguments(args)]
        return tuple(map(Ciphertext, self._inner.encrypt(arguments, stegun.get_num_threads())))

    def decrypt(self, result: Ciphertext) -> Any:
        """What the circuit gives in the clear, from what `Server.run` gave."""
        if not isinstance(result, Ciphertext):
            raise TypeError(f"decrypt needs a Ciphertext, not {type(result).__name__}")
        return self.circuit._result(self._inner.decrypt(result._inner))

    def to_bytes(self) -> bytes:
        """The client in a versioned format. These bytes hold the secret key."""
        return self._inner.to_bytes()

    @staticmethod
    def from_bytes(data: bytes) -> "Client":
        """Reads what `to_bytes` wrote."""
        inner = _core.Client(_bytes(data))
        return Client(inner, Circuit.from_bytes(inner.circuit()))

    def __repr__(self) -> str:
        return f"<stegun_fhe.Client for a circuit of {self.circuit.bits} bits>"


class Server(_Stored):
    """Runs `circuit` on ciphertexts. It holds no secret."""

    def __init__(self, inner: _core.Server, circuit: Circuit) -> None:
        self._inner, self.circuit = inner, circuit

    def run(self, *args: Ciphertext | ArrayLike) -> Ciphertext:
        """All the results, as one ciphertext. A clear argument may also be given as plain integers."""
        self.circuit._check_count(args)
        arguments = [
            it._inner
            if isinstance(it, Ciphertext)
            else self._inner.clear_argument(at, self.circuit._argument(at, it).tolist())
            for at, it in enumerate(args)
        ]
        return Ciphertext(self._inner.run(arguments, stegun.get_num_threads()))

    def to_bytes(self) -> bytes:
        """The circuit and the evaluation key, in a versioned format."""
        return self._inner.to_bytes()

    @staticmethod
    def from_bytes(data: bytes) -> "Server":
        """Reads what `to_bytes` wrote. Any other bytes give a `ValueError`, or some valid server."""
        inner = _core.Server(_bytes(data))
        return Server(inner, Circuit.from_bytes(inner.circuit()))

    def __repr__(self) -> str:
        return f"<stegun_fhe.Server for a circuit of {self.circuit.bits} bits>"


def keygen(circuit: Circuit, *, progress: bool = True) -> tuple[Client, Server]:
    """A client and a server for a circuit of up to 8 bits, with the smallest parameters that hold it.

    With `progress`, a bar is shown if that takes over two seconds. Ctrl-C stops it.
    """
    if not isinstance(circuit, Circuit):
        raise TypeError(f"keygen needs the circuit that `lower` gives, not {type(circuit).__name__}")
    with tqdm(desc="Making keys", delay=2, mininterval=1, disable=not progress, leave=False) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        client, server = _core.keygen(circuit.to_bytes(), stegun.get_num_threads(), show)
    return Client(client, circuit), Server(server, circuit)
