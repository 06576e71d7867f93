import re
import subprocess
import sys

from tools.accuracy import digests, table
from tools.truth.references import ROOT


def rows(text):
    """The bound and the error, by op and dtype."""
    found = re.findall(r"^\| `(\w+)` \| (\w+) \| ([\d.]+) \| ([^|]+) \|", text, re.MULTILINE)
    return {(name, dtype): (float(bound), error) for name, dtype, bound, error in found}


def assert_covers(text, names):
    measured = rows(text)
    assert set(measured) == {(name, d) for name in names for d in (*table.halves(name), *table.dtypes(name))}
    for key, (bound, error) in measured.items():
        assert float(error) <= bound == table.bound(*key), key


def test_the_page_has_every_op_within_its_bound():
    assert_covers((ROOT / "docs" / "accuracy.md").read_text(encoding="utf-8"), table.formulas())


def test_the_figures_are_those_of_todays_kernels():
    assert digests.stale() == [], "measure them again: python -m tools.accuracy --keep"


def test_a_small_survey_runs():
    command = [sys.executable, "-m", "tools.accuracy", "expit", "--no-sweep", "--points", "100"]
    assert_covers(subprocess.check_output(command, cwd=ROOT, text=True), ["expit"])
