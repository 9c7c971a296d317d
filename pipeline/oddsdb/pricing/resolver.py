"""The one way from what a caller gave (ids, files and frames) to bets, under the terms in force."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypedDict

from oddsdb.core.arrays import Doubles, Random
from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError, at, unknown
from oddsdb.core.game import Offer, Player, Settings
from oddsdb.core.house_games import HouseGame, is_file, name_key
from oddsdb.core.terms import House
from oddsdb.core.words import first_few
from oddsdb.equipment.own_game import OwnGame
from oddsdb.games.own_games.files import file_player, game_name, is_slot, read_game
from oddsdb.intake.tables.sources import Source, name_of
from oddsdb.intake.values.house_entries import house_games
from oddsdb.intake.values.house_terms import PAYOUT_TERMS, TERMS, house_of, parse_stake, with_options
from oddsdb.intake.values.typed import Number, several
from oddsdb.paytables.options import NOT_PLAYED, Options, PlayedStakes, no_jackpot_in, parse_options
from oddsdb.pricing.jackpots import at_stake, stake_of
from oddsdb.pricing.paid_bets import Staked, as_paid
from oddsdb.pricing.sources import Bets, BetSource, bet_sources, names_apart, source_key
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import note
from oddsdb.warehouse.plugins.bet_finder import BetFinder, Listed, bet_finder
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.settings.house import house_settings, name_and_games
from oddsdb.warehouse.settings.overrides import Given, parse_overrides

MAX_NOTES = 12
_BUILD_IT = "list the file with its options under [own_games], and give the bet's id"
_OTHER_OPTIONS = "Other options than --rest-loses, --pays, --prizes-for and --jackpot go under [own_games]."


class BetOptions(TypedDict, total=False):
    """The house's terms, the command's `--set`, and the usual options for a paytable. Take them as `**options`."""

    decimals: int | str | None
    rounding: str | None
    max_profit: Number | None
    max_payout: Number | None
    max_multiplier: Number | None
    cashback: Number | None
    overrides: Given
    rest_loses: bool
    pays: str | None
    prizes_for: Number | None
    jackpot: Number | None


# Those that repeat on the command line may be named as they are there.
_OPTIONS = {*BetOptions.__annotations__, *vars(Options()), "bet_column", "skip_row", "outcome_row"}
_OPTIONS -= {"played", "stake"}


def played_at(*stakes: Number | None) -> PlayedStakes:
    """The values of a command's `--stake`."""
    given = dict.fromkeys(parse_stake(stake) for stake in stakes if stake is not None)
    return PlayedStakes(tuple(given), may_be_for_prizes=True)


def tell(notes: Sequence[str]) -> None:
    for text in notes[:MAX_NOTES]:
        note(text)
    if len(notes) > MAX_NOTES:
        note(f"There are {len(notes) - MAX_NOTES:,} more notes. A PAR sheet lists them all.")


def _options_given(options: Options) -> list[str]:
    names = (name for name, value in vars(options).items() if value != getattr(Options(), name))
    return [
        f"--{name.replace('_', '-').replace('columns', 'column').replace('rows', 'row')}" for name in names
    ]


def _mixed_player(players: Sequence[Player], shares: Sequence[Fraction]) -> Player:
    def play(random: Random, rounds: int) -> Doubles:
        import numpy as np

        counts = random.multinomial(rounds, list(map(float, shares))).tolist()
        return np.concatenate(
            [each(random, count) for each, count in zip(players, counts, strict=True) if count]
        )

    return play


class Resolver:
    """For the `sources` of one call. It opens the settings and the database only when they are needed."""

    def __init__(
        self, bets: Bets | None, db: StrPath | None, options: Mapping[str, Any], stack: ExitStack
    ) -> None:
        for name in options.keys() - _OPTIONS:
            raise unknown("option", name, sorted(_OPTIONS))
        self._db, self._stack = db, stack
        self.sources: list[BetSource] = [
            source
            for given in several(bets)
            for source in ([given] if self.house_game(given) else bet_sources([given]))
        ]
        self.overrides = parse_overrides(options.get("overrides") or ())
        self._terms = {name: options.get(name) for name in TERMS}
        self.reading = parse_options(
            {name: value for name, value in options.items() if name not in (*TERMS, "overrides")}
        )
        self._files = [source for source in self.sources if not isinstance(source, str)]
        self._paytables = [source for source in self._files if not is_slot(source)]
        if self.sources and not self._files and (given := _options_given(self.reading)):
            raise OddsError(f"{given[0]} is for a paytable, and {self.sources[0]} is an id. Leave it out.")
        if self.overrides:
            # A wrong key is refused even if no bet needs it.
            _ = self.finder

    @cached_property
    def finder(self) -> BetFinder:
        return self._stack.enter_context(bet_finder(self._db, self.overrides))

    @cached_property
    def name_and_games(self) -> Settings:
        return name_and_games(self._db)

    @cached_property
    def house_games(self) -> dict[str, HouseGame]:
        """By `name_key`."""
        return house_games(self.name_and_games["games"])

    def house_game(self, source: object) -> HouseGame | None:
        """If it is one of the house's names. A mistake in the settings does not stop an id or a file."""
        if not isinstance(source, str):
            return None
        with suppress(OddsError) if "/" in source or is_file(source) else nullcontext():
            return self.house_games.get(name_key(source))
        return None

    def settings_for(self, source: BetSource) -> Settings:
        """A game's own terms stand between the options and [house]. An edge that was given is the one as paid."""
        if not (game := self.house_game(source)):
            return self.settings
        own = {"stakes": (game.stake,)} if game.stake else {}
        settings = with_options({**self.settings, **game.terms, **own}, **self._terms)
        return settings | dict.fromkeys(PAYOUT_TERMS) if game.is_stand_in else settings

    def house_for(self, source: BetSource) -> House:
        return house_of(self.settings_for(source)) if self.house_game(source) else self.house

    def stake_for(self, source: BetSource, played: PlayedStakes) -> Fraction | None:
        if played.stakes:
            return played.stakes[0]
        if (game := self.house_game(source)) and game.stake:
            note(
                f"The stake of {decimal_text(game.stake)} is that of {game.name} in the settings.",
                "own stake",
            )
            return game.stake
        return self.usual_stake

    @cached_property
    def settings(self) -> Settings:
        """The keys of [house], with the call's options over them."""
        return with_options(house_settings(self._db, self.overrides), **self._terms)

    @cached_property
    def house(self) -> House:
        if self.settings["rounding"] and self.settings["decimals"] is None:
            note("Payouts are not rounded, since no --decimals are given.")
        return house_of(self.settings)

    @cached_property
    def usual_stake(self) -> Fraction | None:
        """The one stake of the settings, if they list just one."""
        listed: tuple[Fraction, ...] = self.settings["stakes"] or ()
        if len(listed) > 1:
            note("The settings list several stakes, so 1 is used. Choose one with --stake.")
        if len(listed) == 1:
            note(f"The stake of {decimal_text(listed[0])} comes from the settings.")
        return listed[0] if len(listed) == 1 else None

    @cached_property
    def _game_names(self) -> dict[object, str]:
        ids = [source for source in self.sources if isinstance(source, str)]
        return names_apart(self._files, self.finder.users_games_among(ids) if ids else (), self.reading.game)

    def options_of(self, file: Source, played: PlayedStakes = NOT_PLAYED) -> Options:
        """Those for a paytable pass over a slot that stands beside one."""
        options = Options() if is_slot(file) and self._paytables else self.reading
        is_logged = played.stakes and not played.may_be_for_prizes
        if is_logged and len(self._paytables) > 1 and options.prizes_for not in (None, *played.stakes):
            raise OddsError(
                f"--prizes-for is for all paytables, and {file} is played at another stake. Instead, {_BUILD_IT}."
            )
        return replace(options, game=self._game_names.get(source_key(file), self.reading.game), played=played)

    def read(self, file: Source, played: PlayedStakes = NOT_PLAYED) -> OwnGame:
        options = self.options_of(file, played)
        game = read_game(file, game_name(file, options), options)
        if options.jackpot and not any(bet.jackpot for bet in game.bets):
            if len(self._paytables) == 1:
                raise OddsError(no_jackpot_in(name_of(file)))
            note(f"--jackpot changes no prize of {name_of(file)}.", kind="no jackpot")
        if is_slot(file) and len(self.sources) > 1:
            # A paytable's notes name their file already.
            whose = game.title if game.title == file.stem else f"{game.title} ({game.bets[0].game})"
            game = replace(game, notes=tuple(f"{whose}: {text}" for text in game.notes))
        tell(game.notes)
        return game

    def _as_staked(self, source: BetSource, played: PlayedStakes, bet: Bet) -> Bet:
        """A jackpot is money, so only a bet that has one depends on the stake."""
        if not bet.jackpot or played == NOT_PLAYED:
            return bet
        return at_stake(bet, self.stake_for(source, played))

    def _of_id(self, bet_id: str) -> Listed:
        try:
            return self.finder.offer(bet_id)
        except OddsError as error:
            if "/" in bet_id or not self.house_games:
                raise
            names = first_few([game.name for game in self.house_games.values()], 20)
            raise OddsError(f"{error} The house's games are {names}.") from error

    def _of_name(self, game: HouseGame, played: PlayedStakes) -> list[Listed]:
        """Shares make one bet, and so do an edge and a deviation. A pattern or a paytable can have many."""
        if game.is_stand_in:
            note(
                f"{game.name} is known only by its edge and deviation. A simple bet with those two stands in for it, "
                "so the figures are approximate.",
                kind="stand-in",
            )
            return [Listed(game.stand_in(), Offer())]
        found = [
            (Listed(self._as_staked(game.name, played, bet), offer), share)
            for (bet, offer), share in self.finder.of_house(game)
        ]
        if not found:
            raise OddsError("It has only a template, which is for logs. Give it a bet under [house].")
        shared = [(listed, share) for listed, share in found if share]
        if len(shared) < 2:
            return [listed for listed, _ in found]
        players = [listed.offer.play for listed, _ in shared if listed.offer.play]
        play = _mixed_player(players, [share for _, share in shared]) if len(players) == len(shared) else None
        return [Listed(game.mixed([(listed.bet, share) for listed, share in shared]), Offer(play=play))]

    def featured_ids(self) -> list[str]:
        with reading(self._db) as connection:
            found = connection.sql("select bet_id from raw.bets where is_featured order by game, bet_order")
            return [bet_id for (bet_id,) in found.fetchall()]

    def listed(self, source: BetSource, played: PlayedStakes = NOT_PLAYED) -> list[Listed]:
        """The bet of an id, the bets of a name, the paid spin of a slot, or all bets of a paytable."""
        as_staked = partial(self._as_staked, source, played)
        if game := self.house_game(source):
            with at(game.name):
                return self._of_name(game, played)
        if isinstance(source, str):
            bet, offer = self._of_id(source)
            return [Listed(as_staked(bet), offer)]
        bets = list(map(as_staked, self.read(source, played).bets))
        if is_slot(source) and bets[1:]:
            note(f"This is the paid spin of {source}. For {bets[1].bet_id}, {_BUILD_IT}.")
            bets = bets[:1]
        return [Listed(bet, Offer(bet, file_player(source, bet))) for bet in bets]

    def one(self, source: BetSource, played: PlayedStakes = NOT_PLAYED) -> Listed:
        """For a row of a log or a mix. Their commands have only the usual options for a paytable."""
        try:
            first, *others = self.listed(source, played)
        except OddsError as error:
            is_missing = isinstance(source, Path) and not source.exists()
            if isinstance(source, str) or is_slot(source) or is_missing:
                raise
            raise OddsError(f"{error} {_OTHER_OPTIONS}") from error
        if others and (game := self.house_game(source)):
            raise OddsError(
                f"{game.name} stands for {1 + len(others)} bets, and this takes one. Give an id, or give the game "
                "one bet or shares under [house]."
            )
        if others:
            raise OddsError(
                f"{first.bet.game} has {1 + len(others)} bets, and this takes one. To choose, {_BUILD_IT}."
            )
        return first

    def staked(self, stake: Number | None, sources: Sequence[BetSource] | None = None) -> list[Staked]:
        """The call's bets, or these, as the house pays them at `--stake`."""
        played = played_at(stake)
        found = []
        for source in self.sources if sources is None else sources:
            for bet, offer in self.listed(source, played):
                game, staked = self.house_game(source), stake_of(bet, self.stake_for(source, played))
                paid, terms = as_paid(bet, staked, self.house_for(source), game)
                found.append(Staked(bet, paid, terms, offer.play, game))
        return found


@contextmanager
def resolving(bets: Bets | None, db: StrPath | None, options: Mapping[str, Any]) -> Iterator[Resolver]:
    """`options` are those of `BetOptions`, and any other for reading a paytable."""
    with ExitStack() as stack:
        yield Resolver(bets, db, options, stack)


def staked_bets(
    bets: Bets, stake: Number | None, db: StrPath | None, options: Mapping[str, Any]
) -> list[Staked]:
    """All that most commands need. There is at least one."""
    with resolving(bets, db, options) as resolver:
        if not resolver.sources:
            raise OddsError("There is no bet. Give a bet's id or a file.")
        return resolver.staked(stake)
