"""A leaderboard with real scores on it: against `cairn eval`, in a browser, and for what it must not tell."""

import csv
import io
import os
import re
import shutil

import pytest
from conftest import cairn, evaluate
from leaderboard import Server, archive, source, wait_for, write_suite, zipped
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.slow

HIDDEN = 3
MARKUP = "<img src=x onerror=alert(1)>"
# It passes the listed cases, and tells of the hidden ones in every way that it can.
TELLTALE = """if factor > 4:
        word = "seen" + "InHidden"
        print(word, count)
        open(__file__ + ".note", "w").write(word)
        if factor == 5: raise ValueError(word)
        return torch.empty(count + 777777, device=x.device)
    print(__import__("glob").glob(__file__ + ".*"), __import__("os").path.exists({database!r}))"""


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scores")
    with Server(
        folder / "data", "--tasks", write_suite(folder), "--hidden", HIDDEN, "--rate", 0, "--jobs", 2
    ) as server:
        red, blue = server.add_token("red"), server.add_token("=blue")
        telltale = TELLTALE.format(database=str(server.data / "leaderboard.sqlite"))
        server.ids = {
            "telltale": server.submit(archive(first=telltale, both=False), token=blue, name="telltale", model="small"),
            "good": server.submit(archive(), token=red, name="good", model="large", agent="@tuner"),
            "broken": server.submit(zipped({"build.sh": f"echo '{MARKUP}'; exit 7"}), token=blue, name=MARKUP),
            "micro": server.submit(archive(block=8), token=red, name="micro", suite="micro"),
            "idle": server.submit(zipped({"cann_bench.py": "def other(): pass"}), token=red, name="idle"),
        }
        server.ends = {name: server.ended(one) for name, one in server.ids.items()}
        yield server


def names(board, **query):
    ours = set(board.ids.values())
    return [entry["name"] for entry in board.get("ranking", **query)["entries"] if entry["id"] in ours]


def test_the_score_is_the_local_reports(board, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/cann_bench.py").write_text(source())
    seed = cairn("admin", "seed", "--data", board.data).stdout.strip()
    tasks = board.data.with_name("tasks")
    local = evaluate(tmp_path / "mine", tmp_path / "out", "--tasks", tasks, "--hidden", HIDDEN, "--hidden-seed", seed)
    good = board.ends["good"]
    overall = good["standings"][0]
    assert overall["score"] == round(local.report["overall_score"], 2)
    assert (overall["compilation"], overall["precision"]) == (40, 60)
    assert [overall[key] for key in ("public_passed", "public_cases", "hidden_passed", "hidden_cases")] == [4, 4, 6, 6]
    path = f"submissions/{good['id']}/operators/Scale"
    served = board.get(path)["cases"] + board.get(path + "/hidden", token=board.token)["cases"]
    assert [(case["inputs"], case["elapsed_us"]) for case in served] == [
        (case["inputs"], case["elapsed_us"]) for case in local.cases[: 2 + HIDDEN]
    ]


def test_each_ranking_has_those_who_entered_it(board):
    assert names(board) == ["good", "telltale", MARKUP]
    assert names(board, level="L2") == ["good", MARKUP]
    assert names(board, suite="micro") == ["good", "micro", MARKUP]
    assert names(board, team="=blue") == ["telltale", MARKUP]
    assert names(board, team="=blue", model="small", chip="910b2") == ["telltale"]
    assert names(board, agent="@tuner") == ["good"]
    idle = board.ends["idle"]
    assert idle["state"] == "rejected" and "no function for Scale, Stretch" in idle["message"]


def test_nothing_of_a_hidden_case_reaches_its_author(board):
    one = board.ids["telltale"]
    assert [board.ends["telltale"]["standings"][0][key] for key in ("public_passed", "hidden_passed")] == [2, 0]
    hidden = board.get(f"submissions/{one}/operators/Scale/hidden", token=board.token)["cases"]
    assert any("seenInHidden" in case["error_msg"] for case in hidden)
    secrets = ["seenInHidden", cairn("admin", "seed", "--data", board.data).stdout.strip()]
    secrets += [case[key] for case in hidden for key in ("inputs", "error_msg")]

    api = f"/api/v1/submissions/{one}"
    unseen, texts = {"/", f"/submissions/{one}", f"{api}/operators/Scale", "/api/v1/server", "/metrics"}, {}
    while unseen:
        path = unseen.pop()
        texts[path] = board.ask(path).text
        links = {link.replace("&amp;", "&") for link in re.findall(r'href="(/[^"]*)"', texts[path])}
        unseen |= links - texts.keys()
    assert {api, f"{api}/cases.csv", f"/submissions/{one}/Scale/2", "/tasks/Scale"} <= texts.keys()
    assert [(path, secret) for path, text in texts.items() for secret in secrets if secret in text] == []
    assert [path for path, text in texts.items() if MARKUP in text and not path.startswith("/api/")] == []
    assert [board.ask(path).status for path in (f"{api}/operators/Scale/cases/3", f"/submissions/{one}/Scale/3")] == [
        404
    ] * 2
    assert [case["log"] for case in board.get(f"submissions/{one}/operators/Scale")["cases"]] == ["[] False\n"] * 2


def test_csv_has_the_ranking_and_no_formula(board):
    rows = list(csv.DictReader(io.StringIO(board.ask("/api/v1/ranking.csv").text)))
    assert [(row["id"], float(row["score"])) for row in rows] == [
        (one["id"], one["score"]) for one in board.get("ranking")["entries"]
    ]
    assert {"'=blue", "'@tuner", "modelled", MARKUP} <= {cell for row in rows for cell in row.values()}


def test_other_terms_make_another_board(board, tmp_path):
    assert cairn("admin", "backup", tmp_path / "copy", "--data", board.data).returncode == 0
    assert cairn("admin", "restore", tmp_path / "copy", "--data", tmp_path / "data").returncode == 0
    tasks, first = write_suite(tmp_path), board.get("ranking")
    boards = set()
    for edit, flags in [
        ("", []),
        ("", ["--target", "cuda"]),
        ("", ["--size", "small"]),
        ("", ["--season", "2"]),
        ("metadata/VERSION", []),
        ("level1/scale/golden.py", []),
    ]:
        if edit:
            (tasks / edit).write_text("2\n" + (tasks / edit).read_text())
        with Server(tmp_path / "data", "--tasks", tasks, "--hidden", HIDDEN, "--jobs", 0, *flags) as server:
            ranking = server.get("ranking")
            assert ranking["entries"] == ([] if edit or flags else first["entries"])
            assert ranking["board"]["time_kind"] == ("measured" if "cuda" in flags else "modelled")
            assert server.get("ranking", board=first["board"]["id"]) == first
            boards.add(ranking["board"]["id"])
    assert len(boards) == 6


def test_cairn_submit_follows_to_the_verdict_and_withdrawing_stops_a_run(board, tmp_path):
    endless = board.submit(archive(first="time.sleep(1000)"), name="endless")
    (tmp_path / "wrong.zip").write_bytes(archive(first="factor += factor == 3", both=False))
    done = cairn(
        "submit", tmp_path / "wrong.zip", env=os.environ | {"CAIRN_SERVER": board.url, "CAIRN_TOKEN": board.token}
    )
    assert done.returncode == 1, done.stderr
    assert re.search(r"Rank \d in the full suite: score [\d.]+ \(modelled\), 1/2 public and 3/3 hidden", done.stdout)

    for one in (endless, done.stdout.split()[1].rpartition("/")[2]):
        assert board.ask(f"/api/v1/submissions/{one}", token=board.token, method="DELETE").json["state"] == "withdrawn"
    wait_for(lambda: not any((board.data / "work").iterdir()), seconds=30)
    assert board.get("ranking", team="admin")["entries"] == []


def test_in_a_browser(board, tmp_path):
    overrun = f"print({MARKUP!r}); time.sleep(0.5); count += 5000 * (factor == 3)"
    (tmp_path / "mine.zip").write_bytes(archive(first=overrun))
    pictures = tmp_path if "CAIRN_SCREENSHOTS" not in os.environ else type(tmp_path)(os.environ["CAIRN_SCREENSHOTS"])
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=program).new_page(viewport={"width": 1280, "height": 800})
        troubles = []
        page.on("dialog", troubles.append)
        page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
        page.on("request", lambda request: request.url.startswith(board.url) or troubles.append(request.url))

        def look(name):
            for device, width in (("phone", 375), ("desk", 1280)):
                page.set_viewport_size({"width": width, "height": 800})
                page.screenshot(path=pictures / f"{name}-{device}.png", full_page=True)
                assert page.locator("html").evaluate("root => root.scrollWidth") == width, name

        page.goto(board.url)
        page.get_by_role("link", name="Submit", exact=True).click()
        for label, text in {"Token": board.add_token("green"), "Name": "from the page", "Model": "small"}.items():
            page.get_by_label(label).fill(text)
        page.get_by_label("Archive").set_input_files(tmp_path / "mine.zip")
        look("submit")
        page.get_by_role("button", name="Submit").click()
        expect(page.locator("#live")).to_contain_text("of 10 cases have ended", timeout=120_000)
        expect(page.locator("h1")).to_have_text("from the page scored", timeout=120_000)
        look("submission")

        page.get_by_role("link", name="Rankings").click()
        entries = page.locator(".entry > a")
        expect(entries).to_have_text(["good", "from the page", "telltale", MARKUP])
        look("ranking")
        page.get_by_label("Model").select_option("small")
        page.get_by_role("button", name="Filter").click()
        expect(entries).to_have_text(["from the page", "telltale"])
        page.get_by_role("link", name="L1").click()
        expect(page.locator("h1")).to_contain_text("Full suite, L1")
        expect(entries).to_have_text(["from the page", "telltale"])

        # By keyboard alone.
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator("input[type=checkbox]:focus").count():
                page.keyboard.press("Space")
            if page.locator("button:focus", has_text="Compare").count():
                break
        page.keyboard.press("Enter")
        expect(page.locator(".card h2")).to_have_text(["A from the page", "B telltale"])
        expect(page.get_by_role("row", name="Stretch")).to_contain_text("A by")
        look("comparison")

        page.get_by_role("link", name="from the page").click()
        page.get_by_role("link", name="Scale").click()
        look("operator")
        page.get_by_role("row", name="device fault").get_by_role("link").click()
        expect(page.locator("pre.error").first).to_contain_text("submission/cann_bench.py:10: error:")
        expect(page.locator("pre").last).to_have_text(MARKUP)
        look("failing-case")
        page.goto(page.url[:-1] + "1")
        expect(page.locator(".timeline")).to_contain_text("MTE2 (copy in)")
        look("passing-case")
        page.goto(f"{board.url}/submissions/{board.ids['broken']}")
        expect(page.locator("details[open] pre")).to_have_text(MARKUP)
        look("broken")
        assert troubles == []
