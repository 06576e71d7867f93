"""Run the benchmarks and write docs/performance.md: python -m benchmarks [part ...]

With parts named, the others keep their last results.
"""

import importlib
import json
import multiprocessing
import sys
from pathlib import Path

from .timing import use_one_core

PARTS: tuple[str, ...] = (
    "functions",
    "parametric",
    "worst_case",
    "formulas",
    "published",
    "models",
    "arithmetic",
    "plain",
)
PARTS += ("scaling", "pytorch", "neighbours", "rust")
RESULTS = Path("build/benchmarks")


def run(part: str) -> None:
    if part != "scaling":
        use_one_core()
    results = importlib.import_module(f"{__package__}.{part}").measure()
    (RESULTS / f"{part}.json").write_text(json.dumps(results))


if __name__ == "__main__":
    RESULTS.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[1:] or PARTS:
        print(f"Timing {name}", flush=True)
        # A process each, since a peer's threads and caches would outlive its part.
        process = multiprocessing.get_context("fork").Process(target=run, args=(name,))
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(f"{name} failed")
    # Only now, since it imports NumPy, whose BLAS would start its threads before a part is on one core.
    from . import page

    page.write({part: json.loads((RESULTS / f"{part}.json").read_text()) for part in PARTS}, Path("docs"))
