"""A wrong or incomplete entry fails the build. Cargo checks a copy of the real table with each added."""

import shutil
import subprocess

import pytest

from tools.truth.references import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("cargo"), reason="it needs Rust")

ERF = "formula: normal::erf, slopes: [1.0],"
HYPOT = "formula: elementary::hypot, slopes: [1.0, 1.0],"
SLOPES = "each parameter but an order needs one slope"
TAKEN = "an alias is already a name or an alias"
UNLIKE = "each part must have one result, and the same parameters and signature"

# Entries, and what the compiler must say. These stop it before it looks at any value.
MALFORMED = {
    "erf(x) { formula: normal::erf, slopes: [1.0], }": "the name `erf` is defined multiple times",
    "no_slopes(x) { formula: normal::erf, }": "no_slopes: an entry starts with how it is computed",
    "odd_kind(x: Degree) { formula: normal::erf, slopes: [], }": "`Degree`: no rules expected this token",
}
INCONSISTENT = {
    "short(x, y) { formula: elementary::hypot, slopes: [1.0], }": f"short: {SLOPES}",
    "empty(x) { formula: normal::erf, slopes: [], }": f"empty: {SLOPES}",
    "long(x, k: Order) { formula: logistic::lambertw, slopes: [1.0, 1.0], }": f"long: {SLOPES}",
    f"value(x, y) {{ {HYPOT} special: &[(&[0.0], 0.0)], }}": "value: a special value needs one argument",
    f'shadow(x) {{ {ERF} aliases: &["erfc"], }}': f"shadow: {TAKEN}",
    f'echo(x) {{ {ERF} aliases: &["sigmoid"], }}': f"echo: {TAKEN}",
    f'twice(x) {{ {ERF} aliases: &["again", "again"], }}': f"twice: {TAKEN}",
    f'claim(x) {{ {ERF} scipy: &["erf"], }}': "claim: another op has the same name in NumPy, SciPy",
    f'orphan(x) {{ {ERF} slope_of: Some(("erf", "y")), }}': "orphan: slope_of must name an op",
    "unlike(x) { parts: [erf, hypot], }": f"unlike: {UNLIKE}",
    "ordered(x, k) { parts: [lambertw, lambertw_slope], }": f"ordered: {UNLIKE}",
    "nested(x) { parts: [erf, airy], }": f"nested: {UNLIKE}",
    "same(x) { parts: [erf, erf], }": "same: a part is listed twice",
    "lone(x) { parts: [erf], }": "lone: it needs from 2 to MAX_RESULTS results",
    "wide(a, b, c, d, e) { composed: a + b + c + d + e, }": "wide: it has more than MAX_PARAMS parameters",
    "few(x, y) { parts: [hypot, power], joint: elementary::hypot_with_slopes, }": (
        "expected an array with a size of 2, found one with a size of 3"
    ),
}
RIGHT = [
    "right_four(a, b, c, x) { composed: hypot(a + b, c * x), }",
    "right_orders(m: Order, n: Order, x) { composed: polygamma(m + n, x), }",
]


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    """A function that gives the compiler's errors for the table with these entries, each in a new family."""
    root = tmp_path_factory.mktemp("table")
    shutil.copytree(ROOT / "crates", root / "crates")
    for name in ("Cargo.toml", "Cargo.lock"):
        shutil.copy(ROOT / name, root)
    path = root / "crates" / "stegun-ops" / "src" / "table" / "mod.rs"
    source, last = path.read_text(), "$crate::polynomial_ops!($then);"
    assert last in source

    def errors(entries):
        families = "".join(
            f"$crate::section! {{ $then, family_{index}, Graph {{}}: /** Doc. */ {entry} }}\n"
            for index, entry in enumerate(entries)
        )
        path.write_text(source.replace(last, last + families))
        command = ["cargo", "check", "--offline", "--quiet", "--message-format=short", "--package=stegun-ops"]
        target = f"--target-dir={ROOT / 'target' / 'wrong-entries'}"
        result = subprocess.run([*command, target], cwd=root, capture_output=True, text=True)
        assert result.returncode
        return result.stderr

    return errors


def test_malformed_entries_fail_the_build(check):
    errors = check(MALFORMED)
    assert [message for message in MALFORMED.values() if message not in errors] == [], errors


def test_inconsistent_entries_fail_the_build(check):
    errors = check([*RIGHT, *INCONSISTENT])
    assert [message for message in INCONSISTENT.values() if message not in errors] == [], errors
    assert "right_" not in errors and errors.count("mismatched types") == 1, errors
