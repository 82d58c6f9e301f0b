"""What a leaderboard takes and refuses. With --jobs 0 nothing is judged, so these are quick."""

import io
import json
import os
import socket
import sqlite3
import stat
import subprocess
import tarfile

import pytest
from conftest import HERE, cairn
from leaderboard import Server, archive, source, write_suite, zipped

QUEUE_ONLY = ("--jobs", 0, "--hidden", 2)


@pytest.fixture(scope="module")
def tasks(tmp_path_factory):
    return write_suite(tmp_path_factory.mktemp("suite"))


@pytest.fixture(scope="module")
def server(tmp_path_factory, tasks):
    flags = ["--tasks", tasks, "--rate", 0, "--max-upload", "1MiB", "--max-unpacked", "2MiB", "--chip", "910B2,910B4"]
    with Server(tmp_path_factory.mktemp("intake") / "data", *QUEUE_ONLY, *flags) as running:
        yield running


def tarred(*members, mode="w:gz"):
    """Each member is a name and its bytes, or a name, a type and a target."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as tar:
        for name, *rest in members:
            header = tarfile.TarInfo(name)
            if len(rest) == 2:
                header.type, header.linkname = rest
            else:
                header.size = len(rest[0])
            tar.addfile(header, io.BytesIO(rest[0]) if len(rest) == 1 else None)
    return buffer.getvalue()


def form(*fields):
    parts = [
        f'--edge\r\nContent-Disposition: form-data; name="{name}"'.encode()
        + (b'; filename="C:\\my\\kernels.zip"\r\n\r\n' + value if name == "archive" else b"\r\n\r\n" + value.encode())
        for name, value in fields
    ]
    return {
        "body": b"\r\n".join([*parts, b"--edge--\r\n"]),
        "headers": {"Content-Type": "multipart/form-data; boundary=edge"},
    }


CODE = ("cann_bench.py", b"")


@pytest.mark.parametrize(
    "content",
    [
        zipped({"cann_bench/__init__.py": ""}),
        zipped({"a/b/build.sh": "", "__MACOSX/a/._b": "", "a/.DS_Store": ""}),
        zipped({"mine\\cann_bench\\__init__.py": "", "mine\\说明.txt": ""}),
        zipped({"dist/cann_bench-1.0-py3-none-any.whl": ""}),
        tarred(("./cann_bench.py", b"1"), ("./._cann_bench.py", b""), mode="w"),
        tarred(CODE, ("lib/a", tarfile.SYMTYPE, "../cann_bench.py"), ("b", tarfile.LNKTYPE, CODE[0]), mode="w:xz"),
        tarred(CODE, mode="w:bz2"),
    ],
    ids=["plain", "macos", "windows", "wheel", "tar", "links", "bzip2"],
)
def test_archives_as_people_make_them_are_taken(server, content):
    accepted = server.submit(content)
    assert server.ask(f"/api/v1/submissions/{accepted}/archive", token=server.token).body == content


BAD_ARCHIVES = {
    "it is empty": b"",
    "not a readable ZIP or tarball": archive()[:-30],
    "not a submission": zipped({"README.md": ""}),
    "../x lies outside": zipped({"cann_bench.py": "", "a/../../x": ""}),
    "/tmp/x lies outside": tarred(CODE, ("/tmp/x", b"")),
    "a is a link that leaves": tarred(CODE, ("a", tarfile.SYMTYPE, "/etc/passwd")),
    "b is a link that leaves": tarred(("top/cann_bench.py", b""), ("top/b", tarfile.SYMTYPE, "..")),
    "a is both a folder and": tarred(CODE, ("a", tarfile.SYMTYPE, "."), ("a/b", b"")),
    "hard link to no file": tarred(CODE, ("a", tarfile.LNKTYPE, "../secret")),
    "pipe is not a regular file": tarred(CODE, ("pipe", tarfile.FIFOTYPE, "")),
    "unpacks to more than 2.0 MiB": zipped({"cann_bench.py": "#" * (3 << 20)}),
    "unpacks to more than": tarred((CODE[0], bytes(1 << 20)), *[(name, tarfile.LNKTYPE, CODE[0]) for name in "ab"]),
    "more than 20000 files": zipped({f"{number}/" + "a/" * 50 + "b": "" for number in range(400)}),
    "several wheels": zipped({f"dist/cann_bench-{version}-py3-none-any.whl": "" for version in "12"}),
    "folders deep": zipped({"a/" * 100 + "b": ""}),
}


@pytest.mark.parametrize("cause", BAD_ARCHIVES)
def test_a_bad_archive_is_refused_with_its_cause(server, cause):
    reply = server.upload(BAD_ARCHIVES[cause], name="bad")
    assert reply.status == 400
    assert reply.json["error"].startswith("the archive: ") and cause in reply.json["error"]
    assert "bad" not in [entry["name"] for entry in server.get("submissions")["entries"]]


def test_a_large_upload_is_refused_whether_it_declares_its_size_or_not(server):
    large = os.urandom((1 << 20) + 1)
    for body in (large, iter([large])):
        reply = server.upload(body)
        assert (reply.status, reply.json["error"]) == (413, "the upload is larger than the limit of 1.0 MiB")
    with socket.create_connection(("127.0.0.1", int(server.port)), timeout=10) as connection:
        head = f"POST /api/v1/submissions HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {server.token}\r\n"
        connection.sendall(f"{head}Content-Length: {1 << 40}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(
    ("labels", "error"),
    [
        ({"name": " "}, "name: give the submission one"),
        ({"model": "模" * 81}, "model: it is longer than 80 characters"),
        ({"agent": "a\nb"}, "agent: it has the control character U+000A"),
        ({"agent": "a\0b"}, "agent: it has the control character U+0000"),
        ({"name": "a\u202eb"}, "name: it has the control character U+202E"),
        ({"name": b"\xff"}, "name: it is not UTF-8"),
        ({"chip": "910C"}, "chip: '910C' is not offered. Choose from: 910B2, 910B4."),
        ({"suite": "nano"}, "suite: 'nano' is not offered. Choose from: full, micro."),
    ],
)
def test_a_bad_label_is_named(server, labels, error):
    reply = server.upload(archive(), **labels)
    assert (reply.status, reply.json["error"]) == (400, error)


def test_sending_the_same_again_gives_the_same_submission(server):
    first = server.submit(archive(), name="twice + 模", chip="910b4")
    again = server.upload(archive(), name="twice + 模", chip="910B4")
    assert (again.status, again.json["id"], again.json["name"], again.json["chip"]) == (
        200,
        first,
        "twice + 模",
        "910B4",
    )
    assert server.submit(archive(), name="twice + 模", chip="910B2") != first


def test_a_form_is_taken_and_keeps_its_fields_when_it_is_refused(server):
    large = zipped({"cann_bench.py": "", "noise": os.urandom(300_000)})
    fields = [("token", server.token), ("name", '"><b>form'), ("model", ""), ("agent", "an agent"), ("archive", large)]
    page = server.ask("/submit", **form(*fields))
    assert page.status == 200 and "<h1>&quot;&gt;&lt;b&gt;form" in page.text
    entry = server.get("submissions")["entries"][0]
    assert (entry["model"], entry["agent"]) == ("", "an agent")
    assert server.ask(f"/api/v1/submissions/{entry['id']}/archive", token=server.token).body == large

    refused = server.ask("/submit", **form(*fields[:-1], ("archive", b"text")))
    assert refused.status == 400 and "kernels.zip: not a readable" in refused.text
    assert 'value="&quot;&gt;&lt;b&gt;form"' in refused.text and server.token not in refused.text
    assert server.ask("/submit", **form(*fields[1:])).status == 401
    assert server.ask("/submit", **form(*fields, fields[-1])).status == 400


def test_each_token_has_its_own_rights(server):
    own, other = server.add_token("red"), server.add_token("blue")
    path = f"/api/v1/submissions/{server.submit(archive(), token=own)}"
    assert server.get(path.removeprefix("/api/v1/"))["team"] == "red"
    for method, target in [("GET", path + "/archive"), ("DELETE", path), ("POST", path + "/retry")]:
        assert [server.ask(target, token=token, method=method).status for token in (None, "x", other)] == [
            401,
            401,
            403,
        ]
    for target in ("/api/v1/tokens", path + "/operators/Scale/hidden"):
        assert server.ask(target, token=own).status == 403
    assert server.ask(f"/api/v1/tokens?token={server.token}").status == 401
    assert server.ask(path + "/retry", b"", server.token).status == 409

    withdrawn = server.ask(path, token=own, method="DELETE").json
    assert (withdrawn["state"], withdrawn["name"]) == ("withdrawn", "")
    assert server.ask(path + "/archive", token=own).status == 404
    listed = server.get("tokens", token=server.token)["tokens"]
    assert cairn("admin", "revoke-token", listed[-1]["id"], "--data", server.data).returncode == 0
    assert server.upload(archive(), token=other).status == 401


def test_no_token_is_stored_and_the_folder_is_private(server):
    token = cairn("admin", "add-token", "绿队", "--data", server.data).stdout.strip()
    server.submit(archive(), token=token)
    assert "绿队" in cairn("admin", "tokens", "--data", server.data).stdout
    for file in [*server.data.glob("*.sqlite*"), server.log]:
        assert token[6:].encode() not in file.read_bytes() and server.token[6:].encode() not in file.read_bytes()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (server.data, server.data / "leaderboard.sqlite")] == [
        0o700,
        0o600,
    ]


def test_quotas_hold_for_a_team_and_withdrawing_frees_only_the_queue(server):
    token = server.add_token("busy", daily_quota=6)
    accepted = [server.submit(archive(), token=token, name=str(number)) for number in range(5)]
    refused = server.upload(archive(), token=server.add_token("busy"), name="sixth")
    assert (refused.status, refused.json["error"]) == (429, "your team has 5 queued or running, which is its limit")
    for one in accepted:
        server.ask(f"/api/v1/submissions/{one}", token=token, method="DELETE")
    server.submit(archive(), token=token, name="sixth")
    refused = server.upload(archive(), token=token, name="seventh")
    assert refused.status == 429 and "quota of 6 in 24 hours" in refused.json["error"]
    assert 86_000 < int(refused.headers["Retry-After"]) <= 86_401


def test_the_rate_limit_goes_by_address_and_spares_the_health_check(tasks, tmp_path):
    def statuses(server, addresses):
        return [
            server.ask("/", headers={"X-Forwarded-For": f"10.0.0.{n}, {one}"}).status for n, one in enumerate(addresses)
        ]

    with Server(tmp_path / "plain", *QUEUE_ONLY, "--tasks", tasks, "--rate", 2) as server:
        assert statuses(server, "abc") == [200, 200, 429]
        assert 0 < int(server.ask("/").headers["Retry-After"]) <= 30
        assert server.ask("/healthz").json == {"status": "ok"}
    with Server(tmp_path / "proxied", *QUEUE_ONLY, "--tasks", tasks, "--rate", 2, "--behind-proxy") as server:
        assert statuses(server, "aaba") == [200, 200, 200, 429]


def test_odd_requests_get_a_plain_refusal(server):
    for query in [
        "level=x",
        "level=-1",
        "level=9",
        "page=0",
        "page=" + "9" * 30,
        "per_page=1001",
        "suite=%ff",
        "suite=%00",
    ]:
        reply = server.ask("/api/v1/ranking?" + query)
        assert reply.status == 400 and reply.json["error"].startswith(query.partition("=")[0] + ": ")
    for path in [
        "/?board=1",
        "/tasks/..%2F..%2Fetc",
        "/submissions/'%20OR%201--",
        "/../leaderboard.sqlite",
        "/tasks/<b>",
    ]:
        reply = server.ask(path)
        assert reply.status == 404 and "<b>" not in reply.text
    assert server.get("ranking", team="' OR 1=1 --")["entries"] == []
    assert server.ask("/api/v1/ranking", b"").status == 405
    assert server.ask("/", method="HEAD").status == 200


def test_a_task_page_shows_its_specification_as_text_and_no_hidden_case(server):
    page = server.ask("/tasks/Scale")
    assert "<td>&lt;script&gt;alert(1)&lt;/script&gt;</td>" in page.text and "return x * factor" in page.text
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert [case["case_number"] for case in server.get("tasks/Scale")["cases"]] == [1, 2]
    assert [(task["name"], task["micro"]) for task in server.get("tasks")["tasks"]] == [
        ("Scale", False),
        ("Stretch", True),
    ]


def test_metrics_count_the_queue(server):
    server.submit(archive(), name="counted")
    samples = dict(line.split() for line in server.ask("/metrics").text.splitlines() if line[0] != "#")
    assert (
        int(samples['cairn_submissions{state="queued"}'])
        == len(server.get("submissions", state="queued")["entries"])
        > 0
    )
    assert samples["cairn_healthy"] == "1" and int(samples['cairn_http_replies_total{code="201"}']) > 0


def test_a_backup_taken_while_serving_restores_whole(server, tasks, tmp_path):
    accepted = server.submit(archive(), name="kept")
    assert cairn("admin", "backup", tmp_path / "copy", "--data", server.data).returncode == 0
    assert "it exists" in cairn("admin", "backup", tmp_path / "copy", "--data", server.data).stderr
    assert "is here already" in cairn("admin", "restore", tmp_path / "copy", "--data", server.data).stderr
    (tmp_path / "cut").write_bytes((tmp_path / "copy").read_bytes()[:-4096])
    sqlite3.connect(tmp_path / "foreign").execute("CREATE TABLE t (x)").connection.close()
    for bad in ("cut", "foreign", "absent", tasks / "metadata/VERSION"):
        done = cairn("admin", "restore", tmp_path / bad, "--data", tmp_path / "new")
        assert done.returncode == 2 and str(tmp_path / bad) in done.stderr and not (tmp_path / "new").exists()

    assert cairn("admin", "restore", tmp_path / "copy", "--data", tmp_path / "new").returncode == 0
    seeds = [cairn("admin", "seed", "--data", data).stdout for data in (server.data, tmp_path / "new")]
    assert seeds[0] == seeds[1] != cairn("admin", "seed", "--data", server.data, "--season", "2").stdout
    with Server(tmp_path / "new", *QUEUE_ONLY, "--tasks", tasks) as restored:
        assert restored.get("submissions") == server.get("submissions")
        assert restored.ask(f"/api/v1/submissions/{accepted}/archive", token=server.token).body == archive()


def test_a_server_that_cannot_serve_safely_does_not_start(server, tasks, tmp_path):
    def refusal(*flags, data=tmp_path / "data"):
        done = cairn("serve", "--data", data, "--tasks", tasks, "--hidden", 0, *flags)
        assert done.returncode == 2
        return done.stderr

    assert "never unconfined" in refusal("--sandbox", "none")
    assert "never unconfined" in refusal("--sandbox", "none", "--executor", "ray")
    assert "another server is using this folder" in refusal(data=server.data)
    assert "Address already in use" in refusal("--port", server.port)
    sqlite3.connect(tmp_path / "data/leaderboard.sqlite").execute("PRAGMA user_version = 99").connection.close()
    assert "its schema has version 99" in refusal()


def test_cairn_submit_packs_a_folder_and_says_what_is_wrong(server, tmp_path):
    (tmp_path / "my kernels/build").mkdir(parents=True)
    (tmp_path / "my kernels/build/litter.o").write_text("")
    (tmp_path / "my kernels/cann_bench.py").write_text(source())
    (tmp_path / "my kernels/.env").write_text("KEY=secret")
    (tmp_path / "token").write_text(f"\ufeff{server.token}\r\n")

    def submit(path, *flags, address=server.url):
        return cairn("submit", tmp_path / path, "--server", address, "--no-wait", "--json", *flags)

    first = json.loads(submit("my kernels", "--token-file", tmp_path / "token").stdout)
    os.utime(tmp_path / "my kernels/cann_bench.py", (1, 1))
    assert json.loads(submit("my kernels/", "--token", server.token).stdout)["id"] == first["id"]
    packed = server.ask(f"/api/v1/submissions/{first['id']}/archive", token=server.token).body
    assert first["name"] == "my kernels"
    assert subprocess.run(["tar", "tz"], input=packed, capture_output=True, check=True).stdout == b"cann_bench.py\n"

    for done, cause in [
        (submit("my kernels", "--token", "wrong"), "the token is unknown"),
        (submit("token", "--token", server.token), "token: not a readable ZIP or tarball"),
        (submit("my kernels", "--token", "x", address=server.url + "/tasks"), "no leaderboard answers"),
    ]:
        assert done.returncode == 2 and cause in done.stderr


def holds(whole, part):
    """Later versions may add fields."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], member) for key, member in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("dump", sorted(HERE.glob("stored/leaderboard_v*.sql")), ids=lambda dump: dump.stem)
def test_what_an_earlier_version_stored_opens_whole(dump, tasks, tmp_path):
    sqlite3.connect(tmp_path / "backup").executescript(dump.read_text()).connection.close()
    assert cairn("admin", "restore", tmp_path / "backup", "--data", tmp_path / "data").returncode == 0
    known = json.loads(dump.with_suffix(".json").read_text())
    with Server(tmp_path / "data", *QUEUE_ONLY, "--tasks", tasks) as server:
        for path, document in known["documents"].items():
            assert holds(server.get(path), document), path
            page = path.removeprefix("ranking").replace("/operators", "").replace("/cases", "")
            assert server.ask("/" + page).status == 200
        server.submit(archive(), token=known["token"])
