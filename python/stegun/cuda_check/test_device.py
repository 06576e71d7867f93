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


def delay():
    """Keeps the current stream busy, so that work on the wrong one overtakes it."""
    torch.cuda._sleep(50_000_000)


@pytest.mark.parametrize("kind", [torch.cuda.Stream, torch.Stream], ids=["cuda", "accelerator"])
def test_work_stays_on_its_stream_and_before_its_events(kind):
    side, main = kind(device="cuda"), kind is torch.Stream and torch.accelerator.current_stream()
    main = main or torch.cuda.current_stream()

    def two_streams(x):
        delay()
        first = torch.ones_like(x).add_(torch.full(x.shape, 2.0, device="cuda")) * x
        side.wait_stream(main)
        with side:
            delay()
            second = first * torch.full(x.shape, 5.0, device="cuda")
        main.wait_stream(side)
        return second + 1

    for start in range(40):
        x = torch.full((1000,), float(start), device="cuda")
        assert stegun.fuse(two_streams, strict=True)(x).eq(15 * start + 1).all()


def test_temporaries_are_freed_as_a_plan_runs():
    def normalised(x):
        for _ in range(20):
            x = torch.special.erfcx(torch.special.erfcx(x / x.sum()))
        return x

    x = torch.ones(2**22, device="cuda")
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    stegun.fuse(normalised, strict=True)(x)
    assert torch.cuda.max_memory_allocated() - before < 5 * x.nbytes


def test_indexing_can_be_captured():
    x, at = torch.zeros(100, device="cuda"), torch.arange(-5, 5, device="cuda")
    picked = stegun.fuse(lambda x, at: x.exp()[at].cumsum(0), strict=True)
    picked(x, at)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = picked(x, at)
    x.uniform_()
    graph.replay()
    torch.testing.assert_close(result, x.exp()[at].cumsum(0))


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
