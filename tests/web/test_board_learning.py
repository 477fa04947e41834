"""Learning from all of My games: reviews, names, a concession, and drills."""

import json
import runpy

import pytest
from board_driver import expect_told, game_steps, my_games, open_file, press, saved_game, send, steps_of, visit
from playwright.sync_api import expect

from azul_core import Game, Position
from azul_search import Limits
from azul_search.review import Deck, add_mistakes, review

STORED = "import('./js/library.js').then((library) => library.list())"


@pytest.fixture
def blundered(case):
    """Seat 1 wins with the blue on line 3, and loses with anything on the floor."""

    def game(score, names):
        ann = {"score": score, "wall": ["BYRK."], "lines": ["W"]}
        return Game(case(ann, {"score": score + 7}, factories=["BBB"], center="R"), ["1BF", "CRF"], names=names)

    return game


def test_a_profile_takes_present_names_and_more_than_other_requests_may_hold(client, blundered):
    found = review(blundered(20, ["Old", "Ben"]), Limits(nodes=100)).to_dict()
    games = [{"review": found, "names": [name, "Ben"]} for name in ("Ann", "ANN", "Cy")]
    body = json.dumps({"games": games, "decks": {}, "player": "ann"}).ljust(2 << 20)
    reply = client.post("/api/profile", content=body).json()
    assert (reply["owner"], len(reply["profile"]["games"]), reply["counts"]["new"]) == ("ann", 2, 1)
    gone = client.post("/api/profile", json={"games": games, "decks": {}, "player": "Old"}).json()
    assert gone["profile"]["player"] == "Ben"


def test_a_drill_follows_its_player_and_goes_with_its_game(client, blundered):
    game, other = blundered(20, ["Typo", "Ben"]), blundered(30, ["Typo", "Ben"])
    deck = add_mistakes(Deck(), [review(each, Limits(nodes=100)) for each in (game, other)], "Typo").to_dict()
    deck["drills"][0]["misses"] = 2

    def record(game, *names):
        return {"start": game.start.to_line(), "steps": steps_of(game), "names": names}

    def misses(records, erased=()):
        request = {"decks": {"typo": deck}, "records": records, "erased": erased}
        decks = client.post("/api/sort-decks", json=request).json()["decks"]
        return {owner: [drill["misses"] for drill in each["drills"]] for owner, each in decks.items()}

    renamed, copy = record(game, "Ann", "Ben"), record(game, "Typo", "Ben")
    assert misses([renamed, copy]) == {"typo": [0], "ann": [2]}
    assert misses([], [copy]) == {"typo": [0]}
    assert misses([copy], [copy]) == misses([]) == {"typo": [2, 0]}


def test_with_no_deck_a_drill_is_a_puzzle(client):
    reply = json.loads(client.post("/api/drill", json={"deck": None, "asked": []}).text)
    assert reply["played"] is None and Position.from_line(reply["position"]).legal_moves()
    assert [drill["position"] for drill in reply["deck"]["drills"]] == [reply["position"]]


def test_games_are_reviewed_once_and_a_missed_drill_comes_back(page, blundered):
    games = blundered(20, ["Typo", "Ben"]), blundered(30, ["Ann", "Cy"])
    visit(page, games[0].start)
    send(page, "paste", "\n".join(game.to_json() for game in games))
    expect(page.locator(".notice.adding")).to_contain_text("2 games are in")
    press(page, "Players")
    page.get_by_label("Seat 1").fill("Ann")
    press(page, "Rename")

    page.evaluate("() => { let reviews = 0; window.holds = (route) => route === 'review' && ++reviews === 2; }")
    press(page, "Learn")
    with expect_told(page, "held review"):
        press(page, "Review 2 games")
    told = []
    page.on("console", listen := lambda log: told.append(log.text))
    page.reload()
    press(page, "Learn")
    expect(page.locator("#profile")).to_contain_text("2 games, 2 moves")
    page.remove_listener("console", listen)
    assert told.count("asked review") == 1
    expect(page.locator(".headline")).to_contain_text("100.0%")
    expect(page.locator("#deck")).to_contain_text("2 new")

    page.locator(".losses button").first.click()
    expect(page.locator("#kind .turn")).to_have_count(2)
    expect(page.locator("#kind > p")).not_to_be_empty()
    expect(page.locator("#kind .turn").first).to_contain_text("Why: You would")

    stored, card = page.evaluate(STORED), page.locator("#drill")
    press(page, "Start the drills")
    expect(card).to_contain_text("Ann, who went wrong here")
    expect(card).to_contain_text("From Ann v ")
    expect(page.locator(".candidate, .ghost")).to_have_count(0)
    page.keyboard.type("crf")
    expect(card).to_contain_text("Missed")
    page.reload()
    expect(card).to_contain_text("Missed 1 time")
    page.keyboard.type("1b3")
    expect(card).to_contain_text("comes back in a day")
    press(page, "Stop")
    expect(game_steps(page)).to_have_text(["Round 1", "1BF??", "CRF"])
    assert page.evaluate(STORED) == stored


def test_a_game_that_is_listed_twice_counts_once_whatever_its_names(page, blundered):
    game = blundered(20, ["Ann", "Ben"])
    visit(page, game.start)
    copies = [game, Game(game.start, game.steps[:1], game.names), Game(game.start, game.steps, ["Cy", "Di"])]
    send(page, "paste", "\n".join(each.to_json() for each in copies))
    expect(page.locator(".notice.adding")).to_contain_text("3 games are in")
    press(page, "Learn")
    expect(page.locator("#study")).to_contain_text("Reviewed: 0 of 1.")


def test_a_renamed_game_counts_once_and_its_drill_follows_the_name_and_goes_when_it_is_erased(page, blundered):
    def drills():
        decks = page.evaluate("import('./js/decks.js').then((decks) => decks.sortDecks())")["decks"]
        return {owner: len(deck["drills"]) for owner, deck in decks.items() if deck["drills"]}

    game = blundered(20, ["Typo", "Ben"])
    visit(page, game.start)
    open_file(page, game.to_json().encode())
    expect(game_steps(page)).to_have_count(3)
    press(page, "Learn")
    press(page, "Review 1 game")
    expect(page.locator("#deck")).to_contain_text("1 new")
    press(page, "Close")
    assert drills() == {"typo": 1}
    press(page, "Players")
    page.get_by_label("Seat 1").fill("Ann")
    press(page, "Rename")
    open_file(page, game.to_json().encode())
    expect(page.get_by_role("region", name="Typo")).to_be_visible()
    press(page, "Learn")
    expect(page.locator("#profile")).to_contain_text("1 game, 1 move")
    expect(page.locator("#study")).to_have_count(0)
    press(page, "Close")
    assert drills() == {"ann": 1}

    entries = my_games(page)
    for name in "Typo", "Ann":
        for action in "Delete", "Erase for good":
            press(page, f"{action} {name} \N{EN DASH} Ben")
    expect(entries).to_have_count(1)
    expect(page.locator("#deleted")).to_have_count(0)
    assert drills() == {}


def test_a_replay_opens_and_a_game_is_conceded(page, request):
    logs = runpy.run_path(request.config.rootpath / "tests/core/made_up_logs.py")
    whole = logs["random_game"]()
    game = Game(whole.start, whole.steps[:6], whole.names)
    visit(page, game.start)
    open_file(page, json.dumps(logs["Table"](game).replay()).encode())
    expect(game_steps(page)).to_have_count(7)
    press(page, "Players")
    press(page, f"{game.names[1]} concedes")
    expect(page.locator("#heading")).to_have_text(f"Game over: {game.names[1]} conceded")
    expect(page.locator(".result h2")).to_have_text(f"{game.names[0]} wins")
    expect(page.locator("#hints, .table")).to_have_count(0)
    saved = saved_game(page)
    assert (saved.steps, saved.forfeit, saved.result.winners) == (game.steps, (2, "conceded"), (1,))
    for way_back, again in (("Undo", "Redo"), ("Play on", "Undo")):
        press(page, way_back)
        expect(page.locator("#heading")).to_contain_text("to move")
        saved = saved_game(page)
        assert (saved.steps, saved.forfeit) == (game.steps, None)
        press(page, again)
        expect(page.get_by_role("region", name="Result")).to_contain_text("conceded")
