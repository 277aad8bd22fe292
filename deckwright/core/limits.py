"""Every limit, by name. `DECKWRIGHT_LIMIT_PAGE_SIZE=500` in the environment sets `page_size`."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, fields

from deckwright.core.problems import InputError, refuse

MB = 1024 * 1024


@dataclass
class Limits:
    query_length: int = 1_000
    query_depth: int = 20
    regex_size: int = 2_000
    regex_seconds: float = 0.5
    page_size: int = 200
    lookup_size: int = 500
    deck_lines: int = 2_000
    line_copies: int = 9_999
    deck_notes_length: int = 50_000
    body_bytes: int = MB
    definition_bytes: int = MB
    deck_file_bytes: int = 5 * MB
    upload_bytes: int = 50 * MB
    upload_files: int = 20_000
    upload_sheets: int = 2_000
    unpacked_bytes: int = 500 * MB
    sheet_rows: int = 500_000
    sheet_columns: int = 500
    image_pixels: int = 40_000_000
    repair_seconds: float = 2.0
    odds_queries: int = 6
    odds_steps: int = 300_000
    drawn_cards: int = 500
    printed_cards: int = 1_000
    match_actions: int = 5_000
    match_cards: int = 1_000
    visitor_match_days: int = 30
    simulation_games: int = 200
    simulation_seconds: float = 20.0
    cached_games: int = 64
    cached_cards: int = 500_000
    game_images: int = 400
    invitation_days: int = 14
    open_invitations: int = 100
    open_reports: int = 20
    notices: int = 200
    sheet_cells: int = 4_000_000
    sheet_text_bytes: int = 250 * MB
    cell_length: int = 1_000_000
    deck_unmatched_lines: int = 200
    deck_notes_steps: int = 25_000
    room_seconds: float = 1.0
    card_printings: int = 2_000
    visitor_matches: int = 10_000
    account_games: int = 50
    account_cards: int = 200_000
    account_image_bytes: int = 5_000 * MB
    account_printings: int = 1_000_000
    account_decks: int = 5_000
    account_versions: int = 100_000
    account_matches: int = 5_000
    account_jobs: int = 10
    job_seconds: float = 1800.0
    job_kept_minutes: int = 60
    collection_rows: int = 100_000
    account_owned_cards: int = 200_000
    deck_tags: int = 20
    account_favourites: int = 5_000
    account_events: int = 500
    event_players: int = 2_000
    idempotency_keys: int = 2_000
    sync_page_size: int = 1_000
    sync_deletions: int = 20_000
    cached_face_bytes: int = 32 * MB
    cached_page_bytes: int = 24 * MB
    cached_matches: int = 128

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Limits":
        limits = cls()
        for limit in fields(cls):
            if (given := environment.get(variable_for(limit.name))) is None:
                continue
            try:
                value = type(getattr(limits, limit.name))(given)
            except ValueError:
                value = 0
            if not 0 < value < math.inf:
                raise SystemExit(f"{variable_for(limit.name)} must be a number above 0, not “{given}”.")
            setattr(limits, limit.name, value)
        return limits

    def exceeded(self, name: str, what: str, **place: object) -> InputError:
        """The refusal that names a limit; `what` says what went past it."""
        message = f"{what}; the limit is {getattr(self, name):,} ({variable_for(name)})."
        return refuse("limit_exceeded", message, **place)

    def enforce(self, name: str, amount: float, what: str, **place: object) -> None:
        """Refuse an amount past a limit; `what` has `{}` where the amount goes."""
        if amount > getattr(self, name):
            raise self.exceeded(name, what.replace("{}", f"{amount:,}", 1), **place)


def variable_for(name: str) -> str:
    return f"DECKWRIGHT_LIMIT_{name.upper()}"


LIMITS = Limits.from_environment(os.environ)
