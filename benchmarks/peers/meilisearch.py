"""Meilisearch, the fastest peer. It holds each card's whole JSON, and is asked only for exact words."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from benchmarks.large_catalogue import Search
from tests.sites.processes import Client, Server, free_port, wait_until


def serve(folder: Path, indexes: Mapping[str, list[dict[str, Any]]]) -> Server:
    if not (program := shutil.which("meilisearch")):
        raise SystemExit("Put meilisearch on the PATH; conda-forge has it.")
    port = free_port()
    command = [program, "--no-analytics", f"--http-addr=127.0.0.1:{port}", "--log-level=ERROR"]
    server = Server(command, port, dict(os.environ), "/health", folder)
    try:
        for name, cards in indexes.items():
            _fill(server.client(), name, cards)
    except BaseException:
        server.kill()
        raise
    return server


def path(search: Search, index: str = "cards", size: int = 50) -> str:
    """With an exact count, as Deckwright gives. The last space keeps a word from being taken as a prefix."""
    parameters = {
        "q": " ".join(search.words) + " ",
        "matchingStrategy": "all",
        "filter": f"attributes.color = {search.color} AND attributes.level <= {search.level}",
        "sort": "attributes.power:desc",
        "hitsPerPage": size,
    }
    return f"/indexes/{index}/search?{urlencode(parameters)}"


def _fill(client: Client, name: str, cards: list[dict[str, Any]]) -> None:
    settings = {
        # The words are split here, since its own splitting would find other cards than the peers do.
        "searchableAttributes": ["words"],
        "displayedAttributes": list(cards[0]),
        "filterableAttributes": ["attributes.color", "attributes.level"],
        "sortableAttributes": ["attributes.power"],
        "rankingRules": ["sort"],
        "typoTolerance": {"enabled": False},
        "pagination": {"maxTotalHits": len(cards)},
    }
    documents = [
        {**card, "id": number, "words": sorted(set(re.findall(r"[a-z0-9]+", card["text"].lower())))}
        for number, card in enumerate(cards)
    ]
    client.json(f"/indexes/{name}/settings", settings, "PATCH")
    task = f"/tasks/{client.json(f'/indexes/{name}/documents?primaryKey=id', documents)['taskUid']}"
    wait_until(lambda: client.json(task)["status"] in ("succeeded", "failed"))
    if error := client.json(task)["error"]:
        raise SystemExit(f"Meilisearch did not take the cards: {error}")
