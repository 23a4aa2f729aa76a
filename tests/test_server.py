import json
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from threading import Event

import pytest
from serving import server, serving

import polyseme
from polyseme.formats.jsonl import word_record
from tests.long_runs import POLYSEME

pytestmark = pytest.mark.filterwarnings("ignore::polyseme.LanguageWarning")

RIVER, SLOPE = "We had a picnic on the bank of the river.", "bank%1:17:01::"
GERMAN = "Das Kind hat den Ball in den Garten geworfen und ist nach Hause gegangen."
BANK = {"start": 23, "end": 27}
JSON = {"Content-Type": "application/json"}


@contextmanager
def asking(url, path, body=None, headers=JSON):
    """A connection whose request is sent, and whose response is not yet read."""
    connection = HTTPConnection(url.removeprefix("http://"), timeout=60)
    data = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", path, data, headers)
    try:
        yield connection
    finally:
        connection.close()


def ask(*arguments):
    with asking(*arguments) as connection:
        response = connection.getresponse()
        return response.status, json.load(response)


def wait_for_requests(url, number):
    for _ in range(3000):
        if ask(url, "/health")[1]["requests"] == number:
            return
        time.sleep(0.02)
    pytest.fail(f"the server never had {number} requests in progress")


@pytest.fixture(scope="module")
def tagger():
    return polyseme.load(workers=1)


@pytest.fixture(scope="module")
def url(tagger):
    with serving(tagger, ["Senses.example"]) as url:
        yield url


@pytest.mark.parametrize("turn", [0, 60], ids=["streamed", "whole"])
def test_a_text_gets_the_librarys_records(url, tagger, monkeypatch, turn):
    monkeypatch.setattr("polyseme.web.turns._TURN_SECONDS", turn)
    text, options = f"😀 {RIVER}" + " " * 500, {"top": 2, "min_confidence": 0.5, "explain": True}
    status, result = ask(url, "/tag", {"text": text, **options})
    words = json.loads(json.dumps(list(map(word_record, tagger.tag(text, **options)))))
    assert (status, result) == (200, {"words": words, "not_english": []})
    assert (25, SLOPE) in [(word["start"], word["sense"]) for word in words]


def test_tiny_requests_at_once_each_get_their_own_answer(url, tagger):
    texts = RIVER, "The bank raised its rates.", GERMAN, ""
    asked = [{"text": text, "top": top} for top in (1, 3) for text in texts * 4]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda body: ask(url, "/tag", body)[1], asked))
    for body, answer in zip(asked, answers, strict=True):
        words = list(map(word_record, tagger.tag(**body)))
        assert answer["words"] == json.loads(json.dumps(words))
        assert bool(answer["not_english"]) == (body["text"] == GERMAN)


def test_a_long_request_on_every_core_gets_the_same_answer(url):
    body = {"text": f"{RIVER} " * 250}
    with serving(polyseme.load(workers=3), []) as threaded:
        assert ask(threaded, "/tag", body) == ask(url, "/tag", body)


def test_documents_and_targets(url):
    documents = [{"id": 7, "text": RIVER, "targets": [BANK]}, {"text": ""}]
    first, second = ask(url, "/tag", {"documents": documents})[1]["documents"]
    assert (first["id"], [word["sense"] for word in first["words"]]) == (7, [SLOPE])
    assert second == {"words": [], "not_english": []}
    assert ask(url, "/tag", {"documents": []}) == (200, {"documents": []})


def test_every_response_says_what_is_not_english(url):
    for _ in range(2):
        assert ask(url, "/tag", {"text": GERMAN})[1] == {
            "words": [],
            "not_english": [{"start": 0, "end": len(GERMAN)}],
        }


def test_senses(url):
    assert ask(url, "/senses?word=geese")[1]["senses"][0]["sense"] == "goose%1:05:00::"
    for unknown in "qqqq", "%00", "%ff", "%20", "%ED%A0%80":
        assert ask(url, f"/senses?word={unknown}") == (200, {"senses": []})
    assert ask(url, "/senses") == (422, {"detail": "word: Field required"})


def test_responses_fit_the_openapi_schemas(url):
    from pydantic import TypeAdapter

    specification = ask(url, "/openapi.json")[1]
    assert specification["paths"].keys() == {"/tag", "/senses", "/health"}
    assert "HTTPValidationError" not in specification["components"]["schemas"]
    documents = [{"text": RIVER, "id": "a"}, {"text": GERMAN, "targets": [BANK]}]
    body = {"documents": documents, "explain": True, "min_confidence": 0.6}
    TypeAdapter(server.schemas.Results).validate_python(ask(url, "/tag", body)[1], strict=True)


BAD = [
    ('{"text": "a', 422, "broken JSON at character 9"),
    ("", 422, "body: Field required"),
    ("[]", 422, "body: Input should be"),
    (b'{"text": "\xff"}', 400, "UTF-8"),
    ("[" * 100_000, 400, "recursion"),
    ('{"text": "a", "top": ' + "9" * 5000 + "}", 400, "digits"),
    ({}, 422, 'either "text" or "documents"'),
    ({"text": "a", "documents": []}, 422, 'either "text" or "documents"'),
    ({"documents": [], "targets": []}, 422, "inside each document"),
    ({"text": 3}, 422, "text: Input should be a valid string"),
    ({"text": "a \ud83d"}, 422, "text: this holds half of a surrogate pair"),
    ({"text": "a", "\ud83d": 1}, 422, "surrogate"),
    ({"documents": [{"text": "a", "id": "\ud83d"}]}, 422, "surrogate"),
    ({"text": "a", "min_confidence": float("nan")}, 422, "min_confidence: .* finite"),
    ({"text": "a", "top": 0}, 422, "top: .* 1"),
    ({"text": "a", "top": 101}, 422, "top: .* 100"),
    ({"text": "a", "model": "folder"}, 422, "model: Extra inputs"),
    ({"text": "a", "targets": [BANK]}, 422, "23-27 is outside the text"),
    ({"text": "a", "targets": [{"start": 0, "end": 10**30}]}, 422, "outside the text"),
    ({"text": RIVER, "targets": [BANK | {"pos": "x"}]}, 422, "targets.0.pos"),
    ({"text": RIVER, "targets": [BANK] * 10_001}, 422, "at most 10000"),
    ({"documents": [{"text": RIVER, "targets": [BANK] * 5001}] * 2}, 422, "at most 10,000"),
    ({"documents": [{"text": ""}, {"text": "", "targets": [BANK]}]}, 422, "documents.1: target"),
]


@pytest.mark.parametrize(("body", "status", "cause"), BAD, ids=[cause for *_, cause in BAD])
def test_a_bad_request_is_told_the_cause(url, body, status, cause):
    got, problem = ask(url, "/tag", body)
    assert got == status
    assert re.search(cause, problem["detail"])


@pytest.mark.parametrize("headers", [{}, {"Content-Type": "text/plain"}])
def test_the_content_type(url, headers):
    status, problem = ask(url, "/tag", {"text": RIVER}, headers)
    assert status == 415
    assert "application/json" in problem["detail"]


def test_a_large_body_is_refused_before_it_ends(url):
    size, refusal = server.MAX_BODY + 1, (413, {"detail": server.TOO_LARGE})
    assert ask(url, "/tag", b"", JSON | {"Content-Length": str(size)}) == refusal
    unfinished = b"%x\r\n" % (2 * size) + b" " * size
    assert ask(url, "/tag", unfinished, JSON | {"Transfer-Encoding": "chunked"}) == refusal


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:1", 200), ("senses.EXAMPLE", 200), ("other.example", 400)],
)
def test_host_names(url, host, status):
    assert ask(url, "/health", None, {"Host": host})[0] == status


def test_other_origins_get_no_access(url):
    with asking(url, "/health", None, {"Origin": "http://other.example"}) as connection:
        headers = connection.getresponse().headers
    assert "access-control-allow-origin" not in headers
    assert "default-src 'none'" in headers["content-security-policy"]


class Stalling:
    """A tagger that never finishes a long text, and gives none of its words until `go` is set."""

    def __init__(self, tagger):
        self.language, self._tagger, self.go = tagger.language, tagger, Event()

    def stream(self, documents, **options):
        if len(documents[0].text) < 1000:
            return self._tagger.stream(documents, **options)
        return [(documents[0], self._endless())]

    def _endless(self):
        self.go.wait(120)
        while True:
            yield polyseme.Word(0, 1, "a", None, None, None, 0.0)
            time.sleep(0.01)


def test_long_requests_hold_up_no_others_and_stop_with_their_clients(tagger, monkeypatch):
    stalling = Stalling(tagger)
    with serving(stalling) as url:
        with ExitStack() as clients:
            clients.callback(stalling.go.set)
            for _ in range(10):
                clients.enter_context(asking(url, "/tag", {"text": RIVER * 1000}))
            wait_for_requests(url, 10)
            short = {"text": RIVER, "targets": [BANK]}
            assert ask(url, "/tag", short)[1]["words"][0]["sense"] == SLOPE
            monkeypatch.setattr(server, "MAX_REQUESTS", 10)
            assert ask(url, "/tag", short)[0] == 429
        wait_for_requests(url, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_the_command_logs_no_text_and_ends_cleanly_in_mid_request():
    command = [*POLYSEME, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline().decode())[0]
            assert ask(url, "/tag", {"text": GERMAN})[1]["not_english"]
            assert ask(url, "/senses?word=bank")[1]["senses"][0]["sense"] == SLOPE
            with asking(url, "/tag", {"text": f"{RIVER} " * 100_000}):
                wait_for_requests(url, 1)
                process.send_signal(signal.SIGINT)
                assert process.wait(60) == 0
            assert process.stdout.read() == b""
        finally:
            process.kill()


def test_a_port_in_use(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", taken.getsockname()[1])
    assert result.code == 1
    assert "is in use; choose another with --port" in result.err


def test_a_target_can_have_an_id_as_in_a_file(url):
    plain = ask(url, "/tag", {"text": RIVER, "targets": [BANK]})
    assert ask(url, "/tag", {"text": RIVER, "targets": [BANK | {"id": "t0"}]}) == plain
    assert "bank%1:17:01::" in str(plain)
