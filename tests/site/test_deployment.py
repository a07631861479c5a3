"""The ways to run it other than from a checkout: an installed package, and the compose file's commands."""

import http.client
import re
import shutil
import ssl
import subprocess
import threading
from contextlib import ExitStack, closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import yaml
from playwright.sync_api import expect

from tests.browser import journey
from tests.lab import booklet_contents, zipped
from tests.server import COMMAND, ROOT, Server, free_port, missing, wait_for
from tests.services import own_postgres, own_redis

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


@contextmanager
def https_proxy(folder, port, upstream):
    """As plain a proxy as there can be: it ends TLS, and adds no forwarded headers."""
    if not shutil.which("openssl"):
        missing("openssl is not on the PATH")
    key = folder / "proxy.pem"
    command = [
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=localhost",
        "-keyout",
        key,
        "-out",
        key,
    ]
    subprocess.run(command, check=True, capture_output=True)

    class Forward(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(http.client.HTTPConnection("127.0.0.1", upstream)) as connection:
                connection.request(
                    self.command, self.path, body, dict(self.headers) | {"Host": f"127.0.0.1:{upstream}"}
                )
                answer = connection.getresponse()
                self.send_response_only(answer.status)
                for name, value in answer.getheaders():
                    if name.lower() not in ("connection", "transfer-encoding"):
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.read())

        do_POST = do_GET

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(key)
    with ThreadingHTTPServer(("127.0.0.1", port), Forward) as proxy:
        proxy.socket = tls.wrap_socket(proxy.socket, server_side=True, do_handshake_on_connect=False)
        proxy.handle_error = lambda *_: None  # browsers drop connections that they no longer need
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield
        proxy.shutdown()


def test_only_the_web_port_is_published_and_no_secret_has_a_default():
    assert [name for name, service in COMPOSE.items() if "ports" in service] == ["web"]
    assert set(re.findall(r"\$\{POSTGRES_PASSWORD(..)", (ROOT / "docker-compose.yml").read_text())) == {":?"}


def test_the_compose_commands_serve_a_study_behind_an_https_proxy(tmp_path, open_page):
    public_port, alive = free_port(), tmp_path / "alive"
    public_url = f"https://localhost:{public_port}"
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(own_postgres()), stack.enter_context(own_redis())
        environment = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url, "PUBLIC_URL": public_url}
        # The one change: this computer's own address in place of all addresses.
        web = [word.replace("0.0.0.0", "127.0.0.1") for word in COMPOSE["web"]["command"]]
        server = Server(tmp_path / "data", arguments=web, **environment)
        server.port = free_port()
        assert "needs migrating" in server.run(*web).stderr
        assert server.run(*COMPOSE["migrate"]["command"]).returncode == 0
        check = server.run("manage", "check", "--deploy", "--fail-level", "WARNING")
        assert check.returncode == 0, check.stderr
        server.start()
        stack.callback(server.stop)
        work = [word.replace("/tmp/alive", str(alive)) for word in COMPOSE["worker"]["command"]]
        for _ in range(2):
            worker = stack.enter_context(subprocess.Popen([*COMMAND, *work], env=server.environment, cwd=ROOT))
            stack.callback(worker.terminate)
        stack.enter_context(https_proxy(tmp_path, public_port, server.port))

        owner = journey.sign_up(open_page(public_url, ignore_https_errors=True), server.first_link, "Owner")
        assert {cookie["secure"] for cookie in owner.context.cookies()} == {True}
        journey.create_study(owner, "Behind a proxy", zipped(booklet_contents()), "A1")
        link = journey.invite(owner, "Rater")
        assert link.startswith(public_url)
        rater = journey.sign_up(open_page(public_url, ignore_https_errors=True), link, "Rater 1")
        rater.get_by_role("button", name="Sign out").click()
        rater.get_by_label("Username").fill("rater1")
        rater.get_by_label("Password").fill(journey.PASSWORD)
        journey.press(rater, "Sign in")
        expect(rater.get_by_role("link", name="Behind a proxy")).to_be_visible()
        wait_for(alive.exists)
        assert "already running" in server.run("restore", alive, "--replace").stderr
