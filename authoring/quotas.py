"""What an import adds to its game's quotas."""

from collections import Counter

from accounts.actors import Actor
from accounts.models import User
from cards.models import Game
from cards.quotas import GAMES, Growth, check_printing_count
from deckwright.sheets.plan import Writes


def check_import(actor: Actor, game: Game | None, writes: Writes) -> None:
    """For a preview: refuse what the import would. With no game, the actor would make one."""
    if game is None:
        game = Game(owner=actor if isinstance(actor, User) else None)
        GAMES.check(actor, game.owner)
    import_growth(writes).check(actor, game)


def import_growth(writes: Writes) -> Growth:
    """It walks the whole plan, so call it before taking the game's lock."""
    added = Counter(card for card, printing in writes.printings if not printing.id)
    for card, count in added.items():
        before = sum(bool(printing.id) for printing in card.printings)
        check_printing_count(card.values["name"], before, before + count)
    return Growth(
        cards=sum(not card.id for card, _ in writes.cards),
        printings=added.total(),
        images={name: len(content) for name, content in writes.images.items()},
        repictured=[
            printing.id
            for _, printing in writes.printings
            if printing.id and printing.values.get("image") in writes.images
        ],
        icons=writes.icons,
    )
