"""Gives our games the schemes that a user's files list as `SCHEMES`, so that `verify` and `audit` know them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from oddsdb.core.arrays import Doubles
from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.game import Game, Offer, Settings
from oddsdb.core.seeds import ChainRound, GameScheme, Numbers, Replay, Results, SeedDraw
from oddsdb.equipment.schemes import STAKE, plain_numbers
from oddsdb.warehouse.plugins.blame import in_python

_FIELD = re.compile(r"\{(client|nonce|block)\}")


@dataclass(frozen=True)
class UserScheme:
    """`root` holds all the code that counts as this user's."""

    rule: GameScheme
    file: Path
    root: Path

    @property
    def name(self) -> str:
        return self.rule.scheme.name

    @property
    def like(self) -> str:
        return self.rule.like or STAKE.name

    def _rehashed(self, ours: SeedDraw) -> SeedDraw:
        scheme = self.rule.scheme
        with in_python(self.file, self.root):
            if scheme.blocks(ours.count) > 1 and "{block}" not in scheme.message:
                raise OddsError(
                    f"A round of {self.rule.game} takes {ours.count} numbers, which is more than one digest holds. "
                    f"Put {{block}} in the message of {self.name}."
                )
            if ours.scheme.salts and (scheme.words, scheme.bits or 32, scheme.hash) != (1, 32, "sha256"):
                raise OddsError(f"{self.like} reads a whole SHA-256. Leave out bits=, words= and hash=.")
        return replace(ours, scheme=scheme)

    def _steps(self, results: Results, numbers: Numbers) -> Doubles:
        assert self.rule.result
        with in_python(self.file, self.root):
            return results.steps([self.rule.result(number) for number in numbers[:, 0].tolist()])

    def _own_draw(self, results: Results) -> SeedDraw:
        return SeedDraw(self.rule.scheme, 1, lambda row: results.text(self._steps(results, row[None])[0]))

    def draw(self, game: Game, options: Settings) -> SeedDraw:
        if self.rule.result and game.results:
            return self._own_draw(game.results)
        return self._rehashed(_draws(game, options)[self.like])

    def replays(self, game: Game, offer: Offer) -> list[Replay]:
        """None for a bet that the scheme cannot settle."""
        if not self.rule.result:
            alike = (replay for replay in offer.replays if replay.draw.scheme.name == self.like)
            return [replace(replay, draw=self._rehashed(replay.draw)) for replay in alike]
        if not ((results := game.results) and (pays := offer.pays_result)):
            return []
        return [Replay(self._own_draw(results), lambda numbers: pays(self._steps(results, numbers)))]


def _draws(game: Game, options: Settings) -> dict[str, SeedDraw]:
    return {draw.scheme.name: draw for draw in game.draws(options)} if game.draws else {}


def _check(added: UserScheme, games: Mapping[str, Game]) -> None:
    rule, message = added.rule, added.rule.scheme.message
    if not re.fullmatch(r"[a-z][a-z0-9_]*", added.name) or added.name == "none":
        raise OddsError(
            f"No scheme can be named {added.name!r}. Choose a name in lower case, like my_casino."
        )
    if "{client}" not in message or re.search("[{}]", _FIELD.sub("", message)):
        raise OddsError(
            f"The message of {added.name} must hold {{client}}, may hold {{nonce}} and {{block}}, and has no other "
            "braces. The server seed is the key."
        )
    if rule.game not in games:
        raise unknown("game with seeds", str(rule.game), sorted(games))
    game = games[rule.game]
    if "{nonce}" not in message and not game.chain:
        raise OddsError(f"Every round would be the same. Put {{nonce}} in the message of {added.name}.")
    if rule.result is None:
        # A game that needs options to draw a round has only Stake's scheme.
        known = [STAKE.name] if None in game.draw_options.values() else list(_draws(game, game.draw_options))
        if added.like not in known:
            raise unknown(f"scheme for {game.name}", added.like, known)
    elif rule.like or not callable(rule.result):
        raise OddsError(
            f"Give {added.name} either like=, a scheme's name, or result=, a function of a number."
        )
    elif not game.results:
        able = ", ".join(sorted(name for name, other in games.items() if other.results))
        raise OddsError(f"result= is for {able}. Leave it out to draw {game.name} as Stake does.")


def _extended(game: Game, added: Mapping[str, UserScheme]) -> Game:
    """A user's scheme takes the place of ours of that name."""

    def draws(options: Settings) -> list[SeedDraw]:
        theirs = {name: scheme.draw(game, options) for name, scheme in added.items()}
        return list((_draws(game, options) | theirs).values())

    def read_id(bet_id: str, settings: Settings) -> Offer | None:
        if not (offer := game.read_id(bet_id, settings) if game.read_id else None):
            return None
        ours = [replay for replay in offer.replays if replay.draw.scheme.name not in added]
        theirs = [replay for scheme in added.values() for replay in scheme.replays(game, offer)]
        return replace(offer, replays=[*ours, *theirs])

    def chain(
        game_hash: str, salt: str, number: int | None, name: str | None, rtp: Fraction
    ) -> Iterator[ChainRound]:
        assert game.chain
        if not name or name not in added:
            yield from game.chain(game_hash, salt, number, name, rtp)
            return
        draw = added[name].draw(game, {"rtp": rtp})
        if number is None and "{nonce}" in draw.scheme.message:
            raise OddsError(f"The scheme {name} needs the game's number. Give it after the salt.")
        for link in game.chain(game_hash, salt, number, STAKE.name, rtp):
            numbers = plain_numbers(draw.scheme, [(link.game_hash, salt, link.nonce or 0)], draw.count)
            yield link._replace(result=draw.text(numbers[0]), scheme=name)

    return replace(game, draws=draws, read_id=read_id, chain=chain if game.chain else None)


def with_schemes(games: Iterable[Game], schemes: Sequence[UserScheme]) -> dict[str, Game]:
    """The games that gain a scheme, by name."""
    seeded = {game.name: game for game in games if game.draws}
    by_game: dict[str, dict[str, UserScheme]] = {}
    for scheme in schemes:
        with in_python(scheme.file, scheme.root):
            _check(scheme, seeded)
            # One file may import the list from another.
            if by_game.setdefault(scheme.rule.game, {}).setdefault(scheme.name, scheme).rule != scheme.rule:
                raise OddsError(f"{scheme.rule.game} has two schemes named {scheme.name}. Rename one.")
    return {name: _extended(seeded[name], added) for name, added in by_game.items()}
