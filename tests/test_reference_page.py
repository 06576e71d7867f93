from tools import reference, rust_examples


def test_the_page_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.render(), "run python -m tools.reference"


def test_the_rust_examples_are_current():
    assert rust_examples.PATH.read_text() == rust_examples.render(), "run python -m tools.rust_examples"
