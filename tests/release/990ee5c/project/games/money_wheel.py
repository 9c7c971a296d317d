from oddsdb import Wager, equally_likely, table_game, wins_if

SPIN = equally_likely(["one"] * 12 + ["five"] * 4 + ["star"] * 9)


def wagers(settings):
    yield Wager("five", "Money wheel: five", SPIN, wins_if(lambda stop: stop == "five", "five"))


GAME = table_game("money_wheel", "A money wheel", wagers, payouts={"five": "5 to 1"})
