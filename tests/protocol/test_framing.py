"""Input as people bring it, and input past the limits."""

import codecs
import gzip
import json
import random
import tracemalloc

import pytest
from engine_client import OPENING, lines, stream

from azul_search.protocol import wire
from azul_search.protocol.framing import Framer

REQUESTS = [{"id": 'é}\\"[😀', "op": "legal", "position": OPENING}, {"id": 2, "op": "validate", "position": OPENING}]
CLEAN = "".join(json.dumps(request, ensure_ascii=False) + "\n" for request in REQUESTS)
PRETTY = "".join(json.dumps(request, indent=2) + "\n" for request in REQUESTS)
FORMS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "joined files": b"".join(line.encode("utf-8-sig") for line in CLEAN.splitlines(keepends=True)),
    "PowerShell": codecs.BOM_UTF16_LE + PRETTY.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "UTF-16 unmarked": CLEAN.encode("utf-16-le"),
    "UTF-32": CLEAN.encode("utf-32"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "blank lines": ("\n \t\n" + CLEAN.replace("\n", "\n\n")).encode(),
    "no last newline": CLEAN.rstrip().encode(),
    "pretty": PRETTY.encode(),
    "pretty and indented": ("  " + PRETTY.replace("\n", "\n  ")).encode(),
    "UTF-32 unmarked": CLEAN.encode("utf-32-le"),
    "UTF-32 big-endian unmarked": CLEAN.encode("utf-32-be"),
    "wrapped and indented": CLEAN.replace(", ", ",\n  ").encode(),
    "wrapped at colons": CLEAN.replace(": ", ":\n  ").encode(),
    "hugging array": ("[" + ", ".join(json.dumps(request, indent=2) for request in REQUESTS) + "]").encode(),
    "an element a line": ("[" + ",\n".join(map(json.dumps, REQUESTS)) + "]").encode(),
    "array": json.dumps(REQUESTS).encode(),
    "pretty array": json.dumps(REQUESTS, indent="\t").encode(),
}
INFO = b'{"id": "next", "op": "info"}\n'


def outcomes(data):
    return [reply["id"] if reply["ok"] else reply["error"]["code"] for reply in stream(data)]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_replies(form):
    assert stream(FORMS[form]) == stream(CLEAN.encode())


@pytest.mark.parametrize("form", FORMS)
def test_it_does_not_matter_where_the_reads_fall(form):
    framer, frames, data, chance = Framer(), [], FORMS[form], random.Random(1)
    while data:
        size = chance.choice([1, 1, 2, 3, 50])
        frames += framer.feed(data[:size])
        data = data[size:]
    assert [wire.decode(frame) for frame in frames + framer.feed(b"")] == REQUESTS


@pytest.mark.parametrize(
    "broken",
    [
        b'{"op": "info"',
        b'{"op": "inf',
        b'[{"op": "info"},',
        b'{"op": "info",',
        b'{"op": "legal", "position":',
        b'{"op": "inf,',
        b"[{",
        b'{"factories": ["BBYR",\n  "RRRR"],',
        b"{",
        b"[",
        b'{\n  "op": "info",',
        b'{\n  "op": "info\n}',
        b'{\n  "op": "info"},\n  "id": [\n    1\n  ]\n}',
        b"}",
        b"hello",
        b'{"id": "caf\xe9"}',
        b'{"id": "\\ud800"}',
        b'{"id": NaN}',
        b'{"id": ' + b"1" * 5000 + b"}",
        b"\x00\x1b[2J",
    ],
    ids=lambda broken: repr(broken[:30]),
)
def test_a_broken_request_gets_one_error_and_swallows_nothing(broken):
    assert outcomes(INFO + broken + b"\n" + INFO) == ["next", "bad_json", "next"]
    assert outcomes(INFO + broken) == ["next", "bad_json"]


@pytest.mark.parametrize(
    "text",
    [
        b'{"id": 1,\n"op": "info"}',
        b'{"id": 1, "op": "info"\n}',
        b'{ "id": 1\n, "op": "info"\n}',
        b'[\n{"id": 1, "op": "info"}\n]',
        b'[{\n"id": 1,\n"op": "info"\n}]',
        b'{"id": 1, "op": "legal", "position":\n"RRRR_0_0_0"\n}',
        b'{"id": 1, "depth": 1, "factories": ["RRRR"],\n"players": [\n{},\n{}\n]}',
    ],
)
def test_a_request_may_break_anywhere_between_its_tokens(text):
    assert outcomes(INFO + text + b"\n" + INFO) == ["next", 1, "next"]


@pytest.mark.parametrize("broken", [b'{"op": "info",', b'[{"op": "info"},', b'{"position":', b"[{"])
@pytest.mark.parametrize(
    "later",
    [b'  {"op": "info"}', b'[{"op": "info"}]', b'{"op":\n "info"}', b'{\n "op": "info"\n}', b"R_0_0_0", b'"R_0_0_0"'],
)
def test_a_line_that_was_cut_short_swallows_no_kind_of_request(broken, later):
    assert outcomes(broken + b"\n" + later + b"\n" + INFO) == ["bad_json", None, "next"]


def test_a_client_that_waits_is_told_of_a_line_that_wants_no_more():
    assert Framer().feed(b'{"op": "info"\n') == [b'{"op": "info"']


def test_a_compressed_stream_is_named():
    assert "compressed" in stream(gzip.compress(INFO, mtime=0))[0]["error"]["message"]


def test_an_array_gets_a_reply_for_each_element():
    text = b'[{"id": 1, "op": "info"}, 5, [], {"op": "new", "seed": NaN}, {"id": 2, "op": "info"}]\n[]\n'
    assert outcomes(text) == [1, "bad_request", "bad_request", "bad_request", 2]


@pytest.mark.parametrize(
    "identity", ["0", "null", "false", '"x"', "1.50", "0.10000000000000000001", "9" * 30, '{"a":[1]}']
)
def test_an_id_comes_back_as_it_was_written(identity):
    value = wire.decode(f'{{"id": {identity}}}'.encode())
    assert wire.encode(value).decode() == f'{{"id":{identity}}}'


def test_replies_hold_no_control_character():
    nasty = "\x1b[2J\x7f\x9b\u202e"
    assert wire.encode({"id": nasty}).decode("ascii").isprintable()
    (reply,) = stream(lines({"id": nasty, "op": "info", nasty: 1}))
    assert reply["id"] == nasty
    assert (reply["error"]["field"] + reply["error"]["message"]).isprintable()


def test_a_request_may_take_one_mebibyte():
    def padded(size):
        return b'{"id": 1,' + b" " * (size - 22) + b'"op": "info"}\n'

    assert len(padded(100)) == 101
    assert outcomes(padded(1 << 20) + padded((1 << 20) + 1) + INFO) == [1, "too_large", "next"]


@pytest.mark.parametrize(
    "huge",
    [b"[" * 100_000, b'{"id":' * 33 + b"1" + b"}" * 33, b"[\n" + (b" " + b"1," * 500 + b"\n") * 2000 + b" 1\n]"],
    ids=["brackets", "nesting", "many lines"],
)
def test_input_past_a_limit_gets_one_error(huge):
    assert outcomes(huge + b"\n" + INFO) == ["too_large", "next"]


def test_an_endless_line_is_refused_at_once_and_not_kept():
    framer, piece = Framer(), b"x" * 65536
    tracemalloc.start()
    try:
        early = [frame for _ in range(17) for frame in framer.feed(piece)]
        late = [frame for _ in range(300) for frame in framer.feed(piece)]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert ([frame.code for frame in early], late) == (["too_large"], [])
    assert peak < 4 << 20
