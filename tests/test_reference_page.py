from tools import reference


def test_the_page_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.render(), "run python -m tools.reference"
