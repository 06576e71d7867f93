"""`make accuracy`. The code is in `survey`, which worker processes can import."""

from .survey import main

main()
