"""`python -m benchmarks [NAME…]`"""

import argparse
import os
import platform
import subprocess
import sys

from benchmarks.dear.rows import ROWS
from benchmarks.dear.stage import DATABASES
from tests.sites.processes import SHARED_DATA

NAMES = (
    "search",
    "pages",
    "phone",
    "growth",
    "languages",
    "validation",
    "real_games",
    "importing",
    "builder",
    "playtest",
    "friends",
    "many_decks",
    "players",
    "soak",
    "neighbours",
    "tenfold",
)
DEAR = ("neighbours", "tenfold")

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"By default all of: {', '.join(NAMES)}.")
dear = parser.add_argument_group(f"for {' and '.join(DEAR)}")
dear.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="The inputs to send.")
dear.add_argument("--database", choices=DATABASES, help="By default both.")
dear.add_argument("--scale", type=float, default=1.0, help="Multiplies each input's size.")
options = parser.parse_args()
names, databases = options.names or NAMES, [options.database] if options.database else list(DATABASES)
if unknown := set(names) - set(NAMES):
    parser.error(f"there is no benchmark {', '.join(unknown)}")
if not SHARED_DATA.is_dir():
    parser.error(f"the real card data is not at {SHARED_DATA}")
print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}", flush=True)
for name in names:
    call = f"main({options.rows}, {databases}, {options.scale})" if name in DEAR else "main()"
    # In a process of its own, so that none inherits another's memory.
    subprocess.run([sys.executable, "-c", f"from benchmarks.{name} import main; {call}"], check=True)
