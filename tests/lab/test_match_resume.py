import hashlib
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from azul_core import AzulError
from azul_search import evaluation
from azul_search.lab import match

SIDES = "nodes=100", "nodes=20"
FIXTURE = Path(__file__).parents[1] / "fixtures" / "match-1.jsonl"


def results(report):
    return msgspec.structs.replace(report, ms_a_move=None)


def sets_in(folder):
    return sorted(json.loads(line)["set"] for line in (folder / "match.jsonl").read_text().splitlines()[1:])


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_match_resumes_to_the_same_result(ending, tmp_path, wait_until):
    command = [sys.executable, "-m", "azul_search", "match", *SIDES, "--games", "100000", "--out", tmp_path, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            wait_until((tmp_path / "games" / "000005.json").exists)
        finally:
            process.send_signal(ending)
        printed = process.communicate()[0]
    if ending == signal.SIGTERM:
        assert json.loads(printed)["games"] >= 4
    sets = len((tmp_path / "match.jsonl").read_text().splitlines()) + 2
    assert results(match(*SIDES, games=2 * sets, out=tmp_path)) == results(match(*SIDES, games=2 * sets))
    assert sets_in(tmp_path) == list(range(1, sets + 1))


def test_a_match_resumes_however_its_wall_was_spelt(tmp_path):
    assert match(*SIDES, games=2, variant="Grey", out=tmp_path).variant == "gray"
    journal = tmp_path / "match.jsonl"
    journal.write_text(journal.read_text().replace('"gray"', '"grey"'))  # as the release wrote it
    for games, variant in ((4, "gray"), (6, "grey")):
        assert match(*SIDES, games=games, variant=variant, out=tmp_path).games == games
    with pytest.raises(AzulError, match="its variant is gray, not standard"):
        match(*SIDES, games=6, out=tmp_path)


def test_a_torn_line_and_a_gap_are_played_again_and_nothing_else(tmp_path):
    whole = match(*SIDES, games=8, out=tmp_path)
    header, first, _, third, fourth = (tmp_path / "match.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "match.jsonl").write_bytes(f"{header}{third}{first}{fourth[:25]}é".encode()[:-1])
    shutil.rmtree(tmp_path / "games")
    assert results(match(*SIDES, games=8, out=tmp_path)) == results(whole)
    assert sorted(int(path.stem) for path in (tmp_path / "games").iterdir()) == [3, 4, 7, 8]
    assert sets_in(tmp_path) == [1, 2, 3, 4]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_a_journal_of_version_1_opens(encoding, newline, tmp_path):
    (tmp_path / "match.jsonl").write_text(FIXTURE.read_text(), encoding=encoding, newline=newline)
    report = match(*SIDES, games=4, out=tmp_path)
    assert (report.wins, report.shared, report.losses, report.cut, report.lead) == (2, 1, 1, 1, 3)
    assert [(fault.game, fault.kind) for fault in report.faults] == [(4, "crash")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"seed":0', '"seed":9', "its seed is 9, not 0"),
        ('"nodes":20', '"nodes":30', "its b is nodes=30, not nodes=20"),
        ('"version":1', '"version":3', "version 3"),
        ('"share":0.5', '"share":0.5,"luck":1e300', "damaged at line 3"),
        ('"set":1,', '"set":1', "damaged at line 2"),
        ('"share":0.5', '"share":7', "damaged at line 3"),
    ],
)
def test_another_matchs_journal_or_a_damaged_one_is_refused_and_kept(old, new, cause, tmp_path):
    text = FIXTURE.read_text().replace(old, new)
    (tmp_path / "match.jsonl").write_text(text)
    with pytest.raises(AzulError, match=cause):
        match(*SIDES, games=4, out=tmp_path)
    assert (tmp_path / "match.jsonl").read_text() == text


def test_a_journal_of_a_side_that_never_played_gives_no_verdict(tmp_path):
    fault = {"game": 1, "side": "b", "kind": "crash", "detail": "exit status 2"}
    game = {"share": 1, "lead": None, "timed": [1, 0], "seconds": [0.1, 0], "fault": fault}
    sets = [json.dumps({"set": number, "games": [game, game]}) for number in range(1, 40)]
    (tmp_path / "match.jsonl").write_text("\n".join([FIXTURE.read_text().splitlines()[0], *sets, ""]))
    assert results(match(*SIDES, games=4, out=tmp_path)) == results(match(*SIDES, games=4))


def test_two_matches_cannot_share_a_folder(tmp_path):
    with pytest.raises(AzulError, match="Another match is running"):
        match(*SIDES, games=2, out=tmp_path, progress=lambda _: match(*SIDES, games=2, out=tmp_path))


def test_a_match_does_not_resume_on_a_changed_network(tmp_path):
    shipped, network = Path(evaluation.__file__).with_name("networks"), tmp_path / "own.aznet"
    shutil.copy(shipped / evaluation.shipped_name("standard", 2), network)
    match(f"nodes=1,network={network}", "nodes=1", games=2, out=tmp_path)
    journal = tmp_path / "match.jsonl"
    digest = hashlib.sha256(network.read_bytes()).hexdigest()[:16]
    journal.write_text(journal.read_text().replace(digest, "0" * 16))
    with pytest.raises(AzulError, match="a network file has changed"):
        match(f"nodes=1,network={network}", "nodes=1", games=2, out=tmp_path)
