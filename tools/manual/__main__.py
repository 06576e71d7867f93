"""Write the manual's generated pages: python -m tools.manual"""

from . import DOCS, capture, functions, interface

for name, text in (functions.pages() | interface.pages() | capture.pages()).items():
    (DOCS / name).write_text(text, encoding="utf-8")
