"""Prints extruct's version, and the CPU seconds that it takes on the given pages.

Starting Python, importing extruct and reading the files are not counted.
"""

import logging
import sys
import time
from importlib.metadata import version
from pathlib import Path

import extruct

logging.disable(logging.CRITICAL)
base, *names = sys.argv[1:]
pages = [Path(name).read_bytes() for name in names]
start = time.process_time()
for page in pages:
    extruct.extract(page, base, syntaxes=["rdfa", "microdata", "json-ld", "opengraph"], errors="ignore")
print(version("extruct"), time.process_time() - start)
