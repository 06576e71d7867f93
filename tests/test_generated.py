"""What the tools generate is current, and what the functions' pages say is true."""

import doctest
import re

import numpy as np
import pytest

import stegun
from stegun import special
from tools import rust_examples
from tools.fit.__main__ import CRATES
from tools.manual import DOCS, capture, functions, interface
from tools.manual.subjects import subjects


@pytest.mark.parametrize("part", [functions, interface, capture], ids=lambda part: part.__name__)
def test_the_pages_are_current(part):
    if part is capture and capture.VERSIONS not in (DOCS / "captured.md").read_text(encoding="utf-8"):
        pytest.skip(f"the page is of other versions than {capture.VERSIONS}")
    stale = [name for name, text in part.pages().items() if (DOCS / name).read_text(encoding="utf-8") != text]
    assert stale == [], "run make docs"


def test_every_function_is_in_the_index_and_no_other_has_a_page():
    index = (DOCS / "reference.md").read_text(encoding="utf-8")
    assert [name for name in special.__all__ if f"`{name}`" not in index] == []
    assert {it.stem for it in DOCS.glob("functions/*.md")} == set(re.findall(r"functions/(\w+)\.md", index))
    assert {it.stem for it in DOCS.glob("functions/images/*")} == {it.op.name for it in subjects()}


def test_the_examples_of_the_functions_give_what_they_show():
    for page in DOCS.glob("functions/*.md"):
        session = page.read_text(encoding="utf-8").split("```pycon\n")[1].removesuffix("```\n")
        result = doctest.DocTestRunner().run(
            doctest.DocTestParser().get_doctest(session, {}, page.name, None, 0)
        )
        assert result.attempted > 1 and not result.failed


@pytest.mark.parametrize("subject", subjects(), ids=lambda it: it.op.name)
def test_the_notes_are_true(subject):
    params, point = subject.op.params, subject.point
    assert (CRATES / subject.source).is_file() and set(subject.notes) <= {
        "is",
        "on",
        "at",
        "along",
        "over",
        *params,
    }
    names = vars(np) | vars(special) | dict(zip(params, point, strict=True))
    for position, name in enumerate(params):
        if name in subject.notes:
            slope = stegun.jvp(subject.of_one(position), (point[position],), (1.0,))[1]
            np.testing.assert_allclose(eval(subject.notes[name], names), slope, rtol=1e-12, err_msg=name)


def test_the_rust_examples_are_current():
    assert rust_examples.PATH.read_text() == rust_examples.render(), "run python -m tools.rust_examples"
