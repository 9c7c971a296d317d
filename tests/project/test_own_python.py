"""A user's game is built, played and kept like ours."""

import csv
import hmac
import shutil
import sys
from pathlib import Path

import pytest

import oddsdb

pytestmark = pytest.mark.slow


def edges(db=None):
    return dict(oddsdb.query("select bet_id, house_edge from bet_metrics", db).rows())


def test_init_writes_a_project_that_works_and_overwrites_nothing(cli, write, monkeypatch):
    write("mine/models/edge_by_game.yml", "# mine")
    assert "edge_by_game.yml exists" in cli("init", "mine").err
    assert Path("mine/models/edge_by_game.yml").read_text() == "# mine"
    assert oddsdb.init("mine") == []
    assert len(oddsdb.init("other")) == 5
    monkeypatch.chdir("other")
    assert cli("build", "sevens", "coin").code == 0
    # A seven comes in 6 of 36 rolls and pays 5 for 1.
    assert oddsdb.query("select lowest_edge from edge_by_game where game = 'sevens'").item() == pytest.approx(
        1 / 6
    )
    assert oddsdb.query("from risk_of_ruin where game = 'sevens'").height == 4
    assert "key: edge_by_game" in oddsdb.check().filter(passed=True)["check_name"]
    oddsdb.export(out="out")
    with Path("out/wall_edge_card.csv").open(encoding="utf-8-sig") as file:
        assert ["sevens", "16.67%", "16.67%"] in list(csv.reader(file))
    assert oddsdb.publish("sqlite:///copy.db")["edge_by_game"] == 2
    book = oddsdb.report("book.html").read_text("utf-8")
    assert all(text in book for text in ("Any seven", "Your models", "Lowest edge"))


def test_init_says_what_an_existing_settings_file_lacks(cli, write):
    write("oddsdb.toml", "[hilo]\nrtp = 0.9\n")
    assert 'games = ["games"]' in cli("init").err
    assert Path("oddsdb.toml").read_text() == "[hilo]\nrtp = 0.9\n"


def test_an_edit_reruns_what_it_touches(lean, sevens, write):
    write("games/odds.py", "PAYS = 2")
    eights = sevens.replace("sevens", "eights").replace(", 5)", ", PAYS)")
    write("games/eights.py", f"from odds import PAYS\n{eights}")
    assert set(oddsdb.build(["sevens", "eights", "coin"]).built) >= {"sevens", "eights", "coin"}
    assert not oddsdb.build("sevens").changed
    write("games/sevens.py", sevens.replace(", 5)", ", 6)"))
    assert oddsdb.build("coin").built == ("sevens",)
    write("games/odds.py", "PAYS = 3")
    assert oddsdb.build("coin").built == ("eights",)
    assert (edges()["sevens/seven"], edges()["eights/seven"]) == (0, 0.5)
    write("models/one.sql", "select 1 as one")
    result = oddsdb.build("coin")
    assert (result.built, result.changed) == ((), True)


def test_a_folder_brings_settings_tables_models_macros_checks_sheets_and_charts(cli, sevens, write):
    write(
        "games/duel/__init__.py",
        """
        from oddsdb import Table, Wager, equally_likely, table_game, wins_if
        from .die import faces

        def wagers(settings):
            yield Wager("top", "Top face", equally_likely(faces(settings)), wins_if(lambda face: face == 1, "top"))

        GAME = table_game(
            "duel", "One die", wagers, payouts={"top": "4 to 1"}, defaults={"sides": 6}, game_label="The duel",
            tables=lambda settings: [Table("faces", [{"face": face, "note": None} for face in faces(settings)])],
        )
        """,
    )
    write("games/duel/die.py", "def faces(settings): return range(1, settings['sides'] + 1)")
    write(
        "games/duel/models/duel_faces.sql",
        "select face, twice(face) as paid from {{ source('duel', 'faces') }}",
    )
    write("games/duel/models/glossary.yml", "face: The face thrown.")
    write("games/duel/macros/twice.sql", "-- Doubles.\nCREATE MACRO twice(x) AS 2 * x; -- Twice.")
    write("games/duel/checks/few_faces.sql", "from {{ ref('duel_faces') }} where face > 8;")
    write("games/duel/sheets/duel.sql", "from {{ ref('duel_faces') }}")
    write(
        "games/duel/charts.py",
        """
        from oddsdb import Chart, Page
        CHARTS = [Chart(Page(50, "Duel", ""), "Faces of the duel", "", "from duel_faces", lambda c: c.mark_bar())]
        """,
    )
    settings = Path("oddsdb.toml").read_text()
    write("oddsdb.toml", settings + '[duel]\nsides = "8"\n[duel.payouts]\ntop = "7 for 1"')
    oddsdb.build("duel")
    assert edges() == {"duel/top": 1 / 8}
    assert oddsdb.query("select sum(paid) from duel_faces").item() == 72
    assert oddsdb.describe("duel_faces.face")["description"].item() == "The face thrown."
    assert set(oddsdb.describe().filter(topic="The duel")["object_name"]) == {"duel_faces", "twice"}
    assert oddsdb.export(["wall_duel"], out="out")[0].name == "wall_duel.csv"
    assert "Faces of the duel" in oddsdb.report("book.html").read_text("utf-8")
    assert oddsdb.simulate("duel/top", rounds=20_000)["z_score"].abs().max() < 4
    write("oddsdb.toml", settings + "[duel]\nsides = 9")
    assert "few_faces" in cli("build", "duel").err
    write("oddsdb.toml", settings + "[duel]\nsids = 9")
    assert cli("build", "duel").refused("sids", "Did you mean sides")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("def bets(settings):", "def bets(settings)", ["line 4", "SyntaxError"]),
        ("from fractions", "from fraction", ["line 1", "No module named"]),
        ("Fraction(1, 6)", "Fraction(1, 0)", ["line 5", "ZeroDivisionError"]),
        ("Fraction(1, 6)", "1 / 6", ["line 5", "float", "Fraction"]),
        ("Fraction(1, 6)", "Fraction(7, 6)", ["line 5", "below 0"]),
        ("win_or_lose(Fraction(1, 6), 5)", "[Outcome('win', Fraction(1, 6), 4)]", ["line 5", "sum to 1/6"]),
        ("sevens/seven", "seven", ["line 5", "game/bet"]),
        ("    yield Bet", "    for _ in 1, 2: yield Bet", ["line 5", "listed twice"]),
        ("yield Bet(", "yield (", ["line 5", "neither a Bet"]),
        ("yield Bet(", "exit(", ["line 5"]),
        ('name="sevens"', 'name="Lucky 7"', ["line 7", "snake case"]),
        ("bets=bets", "bets=bets, family='dice'", ["line 7", "originals"]),
        ("GAME = Game(", "GAME = dict(", ["GAME is no Game"]),
        ("GAME = ", "game = ", ["Write GAME ="]),
    ],
)
def test_a_mistake_names_the_file_and_line_and_leaves_the_database_whole(
    cli, tiny, sevens, write, old, new, words
):
    before = tiny.read_bytes()
    write("games/sevens.py", sevens.replace(old, new))
    assert cli("build", "sevens").refused("games/sevens.py", *words)
    assert tiny.read_bytes() == before


def test_a_line_missing_from_a_paytable_is_refused(cli, sevens, write):
    source = """
        from oddsdb import Wager, equally_likely, table_game, wins_if
        WAGER = Wager("heads", "Heads", equally_likely("HT"), wins_if(lambda side: side == "H", "heads"))
        GAME = table_game("flip", "A coin", lambda settings: [WAGER], payouts={"haeds": "1 to 1"})
        """
    write("games/flip.py", source)
    assert cli("build", "flip").refused("games/flip.py", "'heads'", "paytable lacks")


def test_a_bet_is_found_under_a_prefix_that_is_not_its_games_name(lean, cli, sevens, write):
    write("games/sevens.py", sevens.replace("sevens/seven", "lucky/seven"))
    ask = ("ruin", "lucky/seven", "--bankroll", 1, "--rounds", 1, "--format", "json")
    assert cli(*ask).json[0]["ruin_probability"] == pytest.approx(5 / 6)
    oddsdb.build("sevens")
    Path("oddsdb.toml").unlink()
    assert cli(*ask).json[0]["ruin_probability"] == pytest.approx(5 / 6)


def test_two_games_cannot_share_a_prefix(cli, sevens, write):
    write("games/sevens.py", sevens.replace("sevens/seven", "coin/seven"))
    assert cli("build", "sevens").refused("coin and sevens", "coin/")


def test_an_id_is_read_once_for_pricing_play_and_replay(cli, sevens, write):
    source = """
        from fractions import Fraction
        from oddsdb import Bet, Game, Offer, Replay, Scheme, SeedDraw, win_or_lose

        def read_id(bet_id, settings):
            sides = int(bet_id.split("/")[1])
            draw = SeedDraw(Scheme("ours", "{client}/{nonce:03d}"), 1, lambda numbers: str(int(numbers[0] * sides)))
            return Offer(
                Bet(bet_id, "Die", win_or_lose(Fraction(1, sides), sides)),
                play=lambda random, rounds: (random.integers(sides, size=rounds) == 0) * sides - 1.0,
                replays=[Replay(draw, lambda numbers: (numbers[:, 0] * sides < 1) * sides)],
            )

        GAME = Game(name="dies", summary="Any die", bets=lambda settings: [], read_id=read_id, prefixes=["d"])
        """
    write("games/dies.py", source)
    assert oddsdb.simulate("d/20", rounds=20_000)["z_score"].abs().max() < 4
    wins = [hmac.digest(b"s", b"c/%03d" % n, "sha256")[0] < 128 for n in range(40)]
    rows = "".join(f"1,{2 * (won != (n == 7))},s,c,{n}\n" for n, won in enumerate(wins))
    write("log.csv", "stake,payout,server_seed,client_seed,nonce\n" + rows)
    assert oddsdb.audit(["log.csv"], bet="d/2")["mismatched_rows"].item() == 1
    assert cli("simulate", "d/x").refused("games/dies.py, line 6")


def test_the_database_works_on_a_machine_without_the_folder(cli, sevens, write, monkeypatch):
    write("games/sevens.py", f"open({str(Path('ran').resolve())!r}, 'w').close()\n{sevens}")
    write(
        "models/games_built.sql",
        "{{ config(materialized='table') }} select distinct game from {{ ref('bets') }}",
    )
    write("sheets/card.sql", "from {{ ref('games_built') }}")
    oddsdb.build("sevens")
    Path("ran").unlink()
    shutil.copytree("data", "elsewhere/data")
    monkeypatch.chdir("elsewhere")
    for settings in ("", '[project]\ngames = ["games"]\nmodels = ["models"]\n[sevens]\npays = 3'):
        write("oddsdb.toml", settings)
        assert "sevens is kept as it was built" in cli("build", "coin", "--force").err
        assert edges()["sevens/seven"] == pytest.approx(1 / 6)
        assert sorted(oddsdb.query("from games_built")["game"]) == ["coin", "sevens"]
    for command in (
        ["check"],
        ["export", "wall_card"],
        ["report"],
        ["ruin", "sevens/seven", "--bankroll", 5, "--goal", 9],
    ):
        assert cli(*command).code == 0
    assert oddsdb.stages().filter(stage="sevens")["is_built"].item()
    assert not Path("../ran").exists()


def test_what_is_deleted_from_its_folder_leaves_the_database(lean, cli, sevens, write):
    write("models/one.sql", "select 1 as one")
    oddsdb.build(["sevens", "coin"])
    Path("games/sevens.py").unlink()
    Path("models/one.sql").unlink()
    assert "sevens is no longer in its folder" in cli("build", "coin").err
    assert set(edges()) == {"coin/fair", "coin/toss"}
    assert cli("query", "from one").code == 2


@pytest.mark.parametrize(
    ("file", "reading"),
    [
        ("_rules.py", "__import__('_rules').PAY"),
        ("pay.yaml", "int(Path(__file__).with_name('pay.yaml').read_text()[-1])"),
        ("tables/sevens.csv", "int(next(Path(__file__).parent.glob('*/*.csv')).read_text()[-1])"),
    ],
)
def test_an_edit_beside_a_game_is_noticed(lean, sevens, write, file, reading):
    write("games/sevens.py", "from pathlib import Path\n" + sevens.replace(", 5)", f", {reading})"))
    for payout, edge in ((6, 0), (3, 0.5)):
        write(f"games/{file}", f"PAY = {payout}")
        oddsdb.build("sevens")
        assert edges() == {"sevens/seven": edge}


def test_a_tables_parts_are_joined_by_name_in_types_that_hold_them(lean, sevens, write):
    parts = '[{"k": 1, "p": 1}]', '[{"p": Fraction(1, 4), "k": 2**70 + 1}]'
    yields = "".join(f'    yield Table("parts", {rows})\n' for rows in parts)
    write("games/sevens.py", sevens.replace("    yield Bet", f"{yields}    yield Bet"))
    write("models/parts.sql", "select k::varchar as k, p from {{ source('sevens', 'parts') }}")
    oddsdb.build("sevens")
    assert oddsdb.query("from parts").rows() == [("1", 1), (str(2**70 + 1), 0.25)]


def test_a_built_id_has_one_answer(lean, cli, sevens, write, monkeypatch):
    source = """
        from oddsdb import Wager, equally_likely, table_game, wins_if
        WAGER = Wager("heads", "Heads", equally_likely("HT"), wins_if(lambda side: side == "H", "heads"))
        GAME = table_game("flip", "A coin", lambda settings: [WAGER], payouts={"heads": "1 to 1"})
        """
    write("games/flip.py", source)
    oddsdb.build("flip")
    write("games/flip.py", source.replace("HT", "HTT"))
    assert cli("ruin", "flip/heads", "--bankroll", 1, "--rounds", 1).refused("changed since the build")
    monkeypatch.chdir("data")
    assert cli("simulate", "flip/heads", "--db", "odds.duckdb").refused("takes its code")


def test_a_new_project_leaves_a_colleagues_games_and_models_alone(lean, cli, sevens, write, monkeypatch):
    write("games/eights.py", sevens.replace("sevens", "eights"))
    write("floor.csv", "tables\n3\n")
    write("models/theirs.sql", "from read_csv('floor.csv')")
    oddsdb.build("eights")
    shutil.copytree("data", "mine/data")
    monkeypatch.chdir("mine")
    assert [
        cli(*command).code for command in (["export"], ["build", "coin"], ["init"], ["build", "coin"])
    ] == [0] * 4
    assert (oddsdb.query("from theirs").item(), "eights/seven" in edges()) == (3, True)
    write("oddsdb.toml", "[project]\ngames = []\nmodels = []\nsheets = []")
    assert "Your model theirs" in cli("build", "coin").err
    assert "eights/seven" not in edges()


def test_a_mistyped_folder_is_refused(cli, write):
    write("oddsdb.toml", '[project]\ngames = ["gmaes"]')
    assert cli("build", "coin").refused("no folder gmaes")


def test_an_installed_package_adds_a_game(lean, sevens, write, monkeypatch):
    Path("oddsdb.toml").unlink()
    write("site/lucky_dice/__init__.py", sevens)
    write("site/lucky_dice/models/lucky.sql", "select count(*) as n from {{ ref('bets') }}")
    with monkeypatch.context() as patch:
        patch.syspath_prepend("site")
        assert "sevens" not in oddsdb.stages()["stage"]
        # As pip would from a notebook, while oddsdb is loaded.
        write("site/lucky_dice-1.0.dist-info/METADATA", "Name: lucky-dice\nVersion: 1.0\n")
        write("site/lucky_dice-1.0.dist-info/entry_points.txt", "[oddsdb.games]\nsevens = lucky_dice:GAME\n")
        oddsdb.build("sevens")
    del sys.modules["lucky_dice"]
    oddsdb.build("coin")
    assert oddsdb.query("from lucky").item() == 3


def test_labels_are_stored_with_every_bet_and_game(connection):
    labels = "select variant, wager, rtp from raw.bets where bet_id = ?"
    for bet_id, expected in {
        "roulette/french/red": ("french", "red", None),
        "hilo/once/0.98/K/same": ("once", "K/same", 0.98),
        "limbo/0.99/2.00": (None, "x2.00", 0.99),
        "blackjack/6d_s17": ("6d_s17", None, None),
    }.items():
        assert connection.execute(labels, [bet_id]).fetchall() == [expected]
    games = "select game_label, family from raw.oddsdb_games where game = 'sic_bo'"
    assert connection.execute(games).fetchall() == [("Sic bo", "table")]
