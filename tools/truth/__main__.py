"""Write the references that the tests read: python -m tools.truth [op,op,...]"""

import argparse

from . import COMPLEX_TRUTHS, TRUTHS, references


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.truth", description=__doc__)
    parser.add_argument("ops", nargs="*", help="every function, if none is named")
    known = TRUTHS.keys() | COMPLEX_TRUTHS.keys()
    names = [name for word in parser.parse_args().ops for name in word.split(",")] or sorted(known)
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no truth for {', '.join(unknown)}")
    for name in names:
        references.regenerate(name)
        print(name, flush=True)


if __name__ == "__main__":
    main()
