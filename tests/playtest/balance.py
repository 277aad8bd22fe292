"""For tuning a bundled game: `python -m tests.playtest.balance GAME [GAMES]` plays every pairing."""

import sys

from deckwright.playtest.simulation.running import simulate
from deckwright.playtest.simulation.tally import Plan
from tests.playtest.bundled import pairings, setup_of


def contests(game, bots, games, *, mirrors=True):
    """A report for each pairing of starter decks."""
    for pair in pairings(game):
        if mirrors or len(set(pair)) > 1:
            yield pair, simulate(Plan(setup_of(game, *pair), bots, games, seed=1))


if __name__ == "__main__":
    game, games = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 200
    for bots in ("sensible", "sensible"), ("sensible", "random"), ("random", "sensible"):
        print(" against ".join(bots))
        for pair, report in contests(game, bots, games):
            print(
                f"  {' v '.join(pair):44} wins {report['wins']}, draws {report['draws']},",
                f"unfinished {report['unfinished']}, first {report['first_player']['rate']},",
                f"turns {report['turns']['mean']}, actions {report['actions'] // games}",
            )
