import socket
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup

from verify.cli import main
from verify.web.app import MOST_CHARACTERS


def answer(client, text, path="/api/check"):
    return client.post(path, json={"text": text}).raise_for_status().json()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "maths.test"}, 200),
        ({"Host": "other.test"}, 400),
        ({"Host": "localhost.other.test"}, 400),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    assert client.post("/api/check", json={"text": ""}, headers=headers).status_code == status
    assert client.get("/", headers=headers).status_code == status


@pytest.mark.parametrize(
    "body", [b"", b"\xff", b"[]", b"{}", b'{"text": 1}', b'{"text": "\\ud800"}', b"[" * 5000]
)
def test_a_malformed_request_is_explained(client, body):
    response = client.post("/api/check", content=body)
    assert (response.status_code, response.text[:9]) == (400, "Send JSON")


@pytest.mark.parametrize("length", [MOST_CHARACTERS + 1, 13 * MOST_CHARACTERS])
def test_a_long_text_is_refused(client, length):
    response = client.post("/api/check", json={"text": "x" * length})
    assert (response.status_code, "20,000 characters" in response.text) == (413, True)


def test_no_file_is_read_for_a_request(client, tmp_path):
    (tmp_path / "other.tex").write_text("$$123456 = 123456$$")
    text = rf"\begin{{document}}\input{{{tmp_path / 'other.tex'}}} $1 + 1 = 2$\end{{document}}"
    assert "123456" not in str(answer(client, text))
    for path in ("/api/exercises/square.toml", "/api/library/mine.py", "/static/%2e%2e/app.py"):
        assert client.get(path).status_code == 404


def test_typed_text_stays_text(client):
    typed = '<img src="x"> = \\text{<b>} + "><script>\n% stepcheck: assume <b>'
    for path in ("/api/check", "/api/exercises/square"):
        reply = answer(client, typed, path)
        page = BeautifulSoup(reply["html"] + reply["status"], "html.parser")
        assert page.select("img, b, script") == []
        assert page.select(".row")
    assert "A &lt;b&gt;square" in client.get("/").text
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]


def test_an_answer_is_sent_only_if_the_exercise_allows_it(client):
    def all_that_is_sent(name):
        path = f"/api/exercises/{name}"
        feedback = answer(client, "(x + 37)^2 = x^2 + 73x + 1369", path)
        assert "incorrect" in feedback["status"]
        return client.get("/").text + client.get(path).text + str(feedback)

    assert "74" not in all_that_is_sent("square")
    assert "74" in all_that_is_sent("revealed")


def test_the_library_leaves_out_the_solved_exercises(client):
    menu = client.get("/api/library").json()["html"]
    assert "mgf-series" in menu
    assert "uniform-mean" not in menu
    assert client.get("/api/library/uniform-mean").status_code == 404


def test_a_line_that_is_no_step_is_still_shown_as_understood(client):
    page = BeautifulSoup(answer(client, "Some words here.\n\n1/2 + y")["html"], "html.parser")
    assert [verdict.text for verdict in page.select(".verdict")] == ["not a step"]
    assert page.mfrac.text == "12"


def test_a_worker_does_not_hold_a_connection_open(serving):
    # On a server of its own, the library's worker starts while this connection is open.
    with (
        serving() as server,
        socket.create_connection(("127.0.0.1", urlsplit(server).port), 60) as link,
    ):
        link.sendall(b"GET /api/library HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        with link.makefile("rb") as response:
            assert b"mgf-series" in response.read()


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "--no-browser", "--port", str(port)]) == 2
    assert f"port {port}" in capsys.readouterr().err


def test_a_faulty_folder_of_exercises_is_named(tmp_path, capsys):
    assert main(["serve", "--no-browser", "--exercises", str(tmp_path)]) == 2
    assert "not a folder with exercises" in capsys.readouterr().err
    (tmp_path / "broken.toml").write_text("title = ")
    assert main(["serve", "--no-browser", "--exercises", str(tmp_path)]) == 2
    assert "broken.toml: not valid TOML" in capsys.readouterr().err
