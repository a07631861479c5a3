"""The coding desk on a 60-item study: `python -m benchmarks.desk`. It needs Chromium and Linux."""

import json
import shutil

import numpy as np
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import checked, cpu_seconds, milliseconds, page, serving
from tests.server import Server

KEYSTROKE_GAP_MS = 150
# From the key's own timestamp until the frame that shows its effect has been painted.
STOPWATCH = """
window.timings = [];
addEventListener("keydown", (event) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  const loading = document.querySelector("#stage .loading") !== null;
  channel.port1.onmessage = () => timings.push([performance.now() - event.timeStamp, loading]);
  channel.port2.postMessage(null);
}));
"""


def time_keystrokes(server: Server) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        desk = browser.new_page(viewport={"width": 1366, "height": 768})
        session = server.seeded["sessions"]["rater1"]
        desk.context.add_cookies([{"name": "distracter_lab_session", "value": session, "url": server.url}])
        network = {"offline": False, "latency": 500, "downloadThroughput": -1, "uploadThroughput": -1}
        desk.context.new_cdp_session(desk).send("Network.emulateNetworkConditions", network)
        scripts = []
        desk.on("response", lambda answer: scripts.append(answer) if answer.url.endswith(".js") else None)
        desk.goto(f"{server.url}/studies/1/coding/1/")
        expect(desk.locator(".choice img").first).to_be_visible()
        desk.evaluate(STOPWATCH)
        desk.keyboard.type(("1234567890" * 44)[:431], delay=KEYSTROKE_GAP_MS)
        expect(desk.locator("#status")).to_have_text("Saved")
        times, loading = zip(*desk.evaluate("timings"), strict=True)
        print(
            f"Keystroke to paint, with 500 ms of network delay: median {np.median(times):.1f} ms, "
            f"p95 {np.percentile(times, 95):.1f} ms; {sum(loading)} of {len(times)} frames lacked a picture"
        )
        print(f"Script on the desk, uncompressed: {sum(len(answer.body()) for answer in scripts) / 1000:.1f} KB")


def time_saves(server: Server) -> None:
    """One code a request, which is the dearest way."""
    items = checked(server.api("rater2", "passes/1/"))
    options = [(item["number"], option["label"]) for item in items for option in item["options"]]
    token = "x" * 32
    headers = {
        "Cookie": f"distracter_lab_session={server.seeded['sessions']['rater2']}; distracter_lab_csrf={token}",
        "X-CSRFToken": token,
        "Content-Type": "application/json",
    }
    before = cpu_seconds(server.process.pid)
    for item, label in options:
        entry = {"revision": f"{item}{label}", "after": "", "item": item, "label": label, "code": 1}
        checked(server.request("/api/studies/1/passes/1/", json.dumps({"entries": [entry]}).encode(), **headers))
    print(f"Server CPU a saved code: {1000 * (cpu_seconds(server.process.pid) - before) / len(options):.1f} ms")


if __name__ == "__main__":
    with serving("coding") as running:
        time_keystrokes(running)
        time_saves(running)
    with serving("final") as running:
        for name in ("final", "all-layers", "history"):
            took = milliseconds(lambda name=name: page(running, "owner", f"codes/{name}.csv"), repeats=9)
            print(f"Export of {name}.csv: {took:.0f} ms")
