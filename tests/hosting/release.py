"""`python -m tests.hosting.release` keeps this version's database, backup and schema in `tests/releases/`."""

import gzip
import hashlib
import json
import re
import sqlite3
from contextlib import closing

from deckwright import __version__
from tests.hosting.sample_site import fill
from tests.sites.processes import ROOT, temporary_site

_WORDING = {"message", "description", "label", "view"}  # may be reworded; the rest is data
_PASSING = re.compile(rb"http://127\.0\.0\.1:\d+|(?<=\?v=)\w+")  # this run's port, and a face's version


def answers(client, routes):
    def without_wording(pairs):
        return {key: value for key, value in pairs if key not in _WORDING}

    return {
        route: json.loads(_PASSING.sub(b"", client.ok(route)), object_pairs_hook=without_wording)
        if route.startswith("/api/")
        else hashlib.sha256(client.ok(route)).hexdigest()
        for route in routes
    }


def main():
    folder = ROOT / "tests" / "releases" / __version__
    folder.mkdir(parents=True)  # a release's files are never made again
    with temporary_site() as site:
        token, routes = fill(site)
        site.manage("backup", folder / "backup.zip")
        site.manage("spectacular", "--format=openapi-json", f"--file={folder / 'openapi.json'}")
        with closing(sqlite3.connect(site.folder / "deckwright.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [str(site.folder / "copy")])
        (folder / "deckwright.sqlite3.gz").write_bytes(gzip.compress((site.folder / "copy").read_bytes()))
        with site.serve() as server:
            document = {"token": token, "answers": answers(server.client(token), routes)}
        (folder / "answers.json").write_text(json.dumps(document, indent=1) + "\n")


if __name__ == "__main__":
    main()
