import io
import json
import os
import socket

import pytest
from conftest import SAMPLE, findings, python

from spacy_propaganda.cli import main


@pytest.fixture
def tag(nlp, tmp_path, monkeypatch, capsys):
    """Run the command in this process and in `tmp_path`, on the pipeline already loaded."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("en_propaganda.load", lambda model: nlp)
    (tmp_path / "a.txt").write_text(SAMPLE, encoding="utf-8")

    def run(*args, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return main(["tag", *args]), *capsys.readouterr()

    return run


def records(lines):
    return [json.loads(line) for line in lines.splitlines()]


def test_files_folders_and_stdin_come_out_in_order(tag, nlp, tmp_path):
    (tmp_path / "news" / "old").mkdir(parents=True)
    for name in ("old/c.md", "B.TXT", ".hidden.txt", "photo.png"):
        (tmp_path / "news" / name).write_text("")
    code, out, err = tag("a.txt", "news", "-", stdin="😡 vile\r\ntraitors\u2028".encode())
    first, *_, last = results = records(out)
    assert code == 0 and "photo.png" in err
    assert [r["id"] for r in results] == ["a.txt", "news/B.TXT", "news/old/c.md", "stdin"]
    assert (first["status"], first["text"], first["meta"]) == ("ok", SAMPLE, {})
    assert first["model"] == f"en_propaganda {nlp.meta['version']} default"
    spans = [(s["start"], s["end"], s["label"], s["score"]) for s in first["spans"]]
    assert spans == findings(nlp(SAMPLE))
    assert last["text"] == "😡 vile\r\ntraitors\u2028"
    assert last["spans"]
    assert all(last["text"][s["start"] : s["end"]] == s["text"] for s in last["spans"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_encoding_changes_no_result(tag, encoding):
    text = SAMPLE + "São Paulo"
    assert tag(stdin=text.encode(encoding)) == tag(stdin=text.encode())


@pytest.mark.parametrize("text", ["£5", "These vile\u200b traitors lie.", "<meta charset=koi8-r>é"])
def test_utf8_is_never_taken_for_another_encoding(tag, text):
    assert json.loads(tag(stdin=text.encode())[1])["text"] == text


def test_a_bad_article_gets_a_reason_and_the_run_goes_on(tag, tmp_path):
    (tmp_path / "long.txt").write_text("a " * 500_001)
    (tmp_path / "binary.txt").write_bytes(b"\x81\x8d\xff" * 9)
    code, out, err = tag("long.txt", "binary.txt", "a.txt")
    assert code == 1 and "1,000,000 characters" in err
    assert [record["status"] for record in records(out)] == ["too_long", "unreadable", "ok"]


def test_output_replaces_only_earlier_results(tag, tmp_path):
    for _ in range(2):
        assert tag("a.txt", "--output", "out.jsonl") == (0, "", "")
    assert (tmp_path / "out.jsonl").read_text() == tag("a.txt")[1]
    (tmp_path / "mine.jsonl").write_text('{"text": "mine"}\n')
    assert "not a result" in tag("a.txt", "--output", "mine.jsonl")[2]
    assert (tmp_path / "mine.jsonl").read_text() == '{"text": "mine"}\n'


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["a.txt", "b.txt"], "b.txt does not exist"),
        (["table.csv"], "not plain text"),
        (["empty"], "holds no text files"),
        (["a.txt", "--output", "a.txt"], "must end in .jsonl"),
        (["a.txt", "--output", "no/out.jsonl"], "folder no does not exist"),
        (["a.txt", "--model", "fast"], "neither a shipped model"),
    ],
)
def test_a_mistake_is_named_before_the_model_loads(tag, tmp_path, monkeypatch, args, message):
    monkeypatch.setattr("en_propaganda.load", None)
    (tmp_path / "table.csv").write_text("text\nhello\n")
    (tmp_path / "empty").mkdir()
    code, out, err = tag(*args)
    assert (code, out) == (2, "") and message in err


def test_a_terminal_gets_highlights_and_no_escape_from_the_text(tag, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    _, out, _ = tag(stdin=f"\x1b]0;title\x07 [bold]Look[/bold]. {SAMPLE}".encode())
    assert "\x1b[1;4" in out and "name-calling" in out and "[1]" in out
    assert "\x1b]" not in out and "[bold]Look[/bold]" in out


def test_later_runs_open_no_connection(nlp):
    code = """if True:
        import os, sys
        watched = ("socket.connect", "socket.getaddrinfo", "socket.sendto")
        sys.addaudithook(lambda event, _: event in watched and os._exit(9))
        from spacy_propaganda.cli import main
        sys.exit(main(["tag"]))
    """
    done = python("-c", code, input=SAMPLE)
    assert (done.returncode, done.stderr) == (0, "")
    assert [span["label"] for span in json.loads(done.stdout)["spans"]] == [
        label for _, _, label, _ in findings(nlp(SAMPLE))
    ]


def test_a_first_run_without_network_says_what_to_do(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
        env |= {"HF_HOME": str(tmp_path), "NO_PROXY": "127.0.0.1"}
        env["HF_ENDPOINT"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        done = python("-m", "spacy_propaganda.cli", "tag", input=SAMPLE, env=env)
    assert done.returncode == 2
    assert "Connect to the internet" in done.stderr and "Traceback" not in done.stderr
