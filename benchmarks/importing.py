"""What an import costs, against reading the same files and inserting their rows with bare sqlite3.

Each measurement is a fresh process, and leaves out the time and memory of starting Python and Django.
"""

import io
import json
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Result, report
from tests.sites.processes import ROOT, SHARED_DATA, temporary_site

CARDS = SHARED_DATA / "weiss-schwarz"
DEFINITION = ROOT / "benchmarks" / "weiss-schwarz"
ROUNDS = 3


class Cost(NamedTuple):
    seconds: float  # of CPU
    megabytes: float  # by which the process's peak grew
    rows: int


def insert_bare(folder: Path, database: Path) -> int:
    """Every field of every row into one table, in one transaction, with no checks and no indexes."""
    rows = [row for path in sorted(folder.iterdir()) for row in json.loads(path.read_bytes())]
    keys = list({key: None for row in rows for key in row})
    with sqlite3.connect(database) as connection:
        connection.execute(f"CREATE TABLE cards ({', '.join(map(repr, keys))})")
        connection.executemany(
            f"INSERT INTO cards VALUES ({', '.join('?' * len(keys))})",
            (
                ["\n".join(each) if type(each) is list else each for each in map(row.get, keys)]
                for row in rows
            ),
        )
    return len(rows)


def measure_here(way: str, folder: Path, scratch: Path) -> Cost:
    if way != "bare":
        import django

        django.setup()
        from django.core.management import call_command, load_command_class

        from cards.models import Printing

        call_command("load_game", str(DEFINITION), stdout=io.StringIO())
        command = load_command_class("authoring", "import_cards")
        arguments = ["new", folder, "--create"] if way == "create" else ["weiss-schwarz", folder]
    peak, started = _peak_megabytes(), time.process_time()
    if way == "bare":
        rows = insert_bare(folder, scratch / "bare.sqlite3")
    else:
        call_command(command, *arguments, stdout=io.StringIO())
        rows = Printing.objects.count()
    return Cost(time.process_time() - started, _peak_megabytes() - peak, rows)


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(way: str, folder: Path) -> Cost:
    with temporary_site(DJANGO_SETTINGS_MODULE="config.settings") as site:
        if way == "again":
            site.manage("load_game", DEFINITION)
            site.manage("import_cards", "weiss-schwarz", folder)
        command = [sys.executable, "-m", "benchmarks.importing", way, str(folder), str(site.folder)]
        return Cost(*json.loads(subprocess.check_output(command, env=site.environment, cwd=ROOT)))


def multiply(folder: Path, times: int) -> None:
    """Copies of the catalogue that share no name, code or text, so that no value is read once for all."""
    for path in CARDS.iterdir():
        rows = json.loads(path.read_bytes())
        marked = [
            row
            | {key: f"{row[key]} {copy}" for key in ("name", "code", "flavor_text", "image")}
            | {"ability": [*row["ability"], str(copy)]}
            for copy in range(times)
            for row in rows
        ]
        (folder / path.name).write_text(json.dumps(marked, ensure_ascii=False, indent=4), "utf-8")


def _memory(what: str, cost: Cost) -> Result:
    return Result(what, 1024 * cost.megabytes / cost.rows, at_most=2.5, detail=f"{cost.megabytes:,.0f} MB")


def main() -> None:
    rounds = [{way: measure(way, CARDS) for way in ("bare", "import", "create")} for _ in range(ROUNDS)]
    bare, usual, created = (
        Cost(*map(statistics.median, zip(*(each[way] for each in rounds), strict=True))) for way in rounds[0]
    )
    with tempfile.TemporaryDirectory() as folder:
        multiply(Path(folder), 10)
        large = measure("import", Path(folder))
    again = measure("again", CARDS)
    if not bare.rows == usual.rows == created.rows == again.rows == large.rows / 10:
        raise RuntimeError(f"Rows went missing: {bare}, {usual}, {created}, {large}")
    against = f"s of CPU against {bare.seconds:.2f} s"
    report(
        "Importing",
        [
            Result(
                f"Importing {usual.rows:,} rows, over reading and inserting them with sqlite3",
                usual.seconds / bare.seconds,
                at_most=10,
                detail=f"{usual.seconds:.2f} {against}",
            ),
            Result(
                "The same with --create",
                created.seconds / bare.seconds,
                detail=f"{created.seconds:.2f} {against}",
            ),
            Result(
                "Time for ten times the rows",
                large.seconds / usual.seconds,
                at_most=11,
                detail=f"{large.seconds:.1f} s of CPU",
            ),
            _memory("KB a row", usual),
            _memory("KB a row, for ten times the rows", large),
            _memory("KB a row with --create", created),
            _memory("KB a row, importing the same again", again),
        ],
    )


if __name__ == "__main__":
    print(json.dumps(measure_here(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))))
