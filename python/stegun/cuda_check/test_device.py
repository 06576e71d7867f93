"""What only a real GPU can show."""

import pytest
import torch

import stegun
import stegun.torch as st

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


def test_a_call_can_be_captured():
    """A capture fails at any synchronisation or foreign allocation, and records only the current stream."""
    total = stegun.fuse(lambda x: torch.special.erfcx(x).sum())
    x = torch.zeros(1_000_000, device="cuda")
    total(x)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = total(x)
    x.fill_(2)
    graph.replay()
    torch.testing.assert_close(result.cpu(), st.erfcx(torch.tensor(2.0)) * len(x))


def test_mixed_devices_are_refused():
    with pytest.raises(RuntimeError, match="move them to one device"):
        st.xlogy(torch.ones(3), torch.ones(3, device="cuda"))


def test_exhausted_memory_is_reported():
    x = torch.ones(2**20, device="cuda")
    with pytest.raises(torch.OutOfMemoryError):
        st.xlogy(x, x[:, None])


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="one GPU")
def test_another_device():
    result = st.erf(torch.ones(3, device="cuda:1"))
    assert (result.device.index, torch.cuda.current_device()) == (1, 0)
    assert torch.equal(result.cpu(), st.erf(torch.ones(3)))
