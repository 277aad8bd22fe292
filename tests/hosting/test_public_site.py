"""The hosting guide, followed: its settings, its script and its nginx, with a mail server beside them."""

import configparser
import json
import os
import re
import shlex
import shutil
import subprocess
from types import SimpleNamespace

import pytest
import trustme

from deckwright.core.limits import LIMITS
from tests.hosting.programs import run
from tests.hosting.sample_site import GAME, add_monsuno_and_player
from tests.sites.fixtures import require
from tests.sites.mail_server import MailServer
from tests.sites.nginx import Nginx
from tests.sites.processes import ROOT, Site

HOST = "cards.example.org"
SITE = f"https://{HOST}"


def guides_file(path):
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S)
    (block,) = [each for each in blocks if f"# {path}\n" in each]
    return block


class Visitor:
    """curl, with cookies. It takes the site's name to the proxy on loopback, and so looks up none."""

    def __init__(self, public, folder, address="127.0.0.1"):
        self._folder = folder
        self._curl = ["curl", "--silent", "--show-error", "--noproxy", "*", "--interface", address]
        self._curl += ["--cacert", public.authority, "--cookie", "jar", "--cookie-jar", "jar"]
        for port, own in public.nginx.ports.items():
            self._curl += ["--connect-to", f":{port}:127.0.0.1:{own}"]

    def ask(self, url, *options):
        printed = run(
            [*self._curl, "-o", "body", "-w", "%{http_code} %{header_json}", *options, url], self._folder
        )
        status, headers = printed.split(" ", 1)
        body = (self._folder / "body").read_text()
        return SimpleNamespace(status=int(status), headers=json.loads(headers), body=body)

    def submit(self, url, **fields):
        page = self.ask(url).body
        fields["csrfmiddlewaretoken"] = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
        data = [part for name, value in fields.items() for part in ("--data-urlencode", f"{name}={value}")]
        return self.ask(url, "--header", f"Origin: {SITE}", *data)


@pytest.fixture(scope="module")
def public(tmp_path_factory, new_database):
    program = require(shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "nginx")
    folder, data = tmp_path_factory.mktemp("proxy"), tmp_path_factory.mktemp("data")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    database = new_database()
    token = add_monsuno_and_player(Site(data, **database))
    with MailServer(authority.issue_cert("127.0.0.1"), "cards", "p@ss word") as mail:
        variables = database | {
            "DECKWRIGHT_EMAIL_URL": f"smtp+tls://cards:p%40ss%20word@127.0.0.1:{mail.port}",
            "DECKWRIGHT_EMAIL_FROM": f"Cards <cards@{HOST}>",
            "DECKWRIGHT_RATE_LIMIT": "600",
            "DECKWRIGHT_RATE_LIMIT_HEAVY": "1",
            "SSL_CERT_FILE": str(folder / "authority.pem"),
        }
        text = guides_file("/etc/deckwright.env").replace("/var/lib/deckwright", str(data))
        text += "".join(f"{name}='{value}'\n" for name, value in variables.items())
        (folder / "deckwright.env").write_text(text)
        site = Site(data, **dict(line.split("=", 1) for line in shlex.split(text, comments=True)))
        configuration = guides_file("/etc/nginx/sites-enabled/deckwright")
        with (
            site.serve() as server,
            Nginx(program, folder, configuration, server.port, authority.issue_cert(HOST)) as nginx,
        ):
            yield SimpleNamespace(
                site=site,
                server=server,
                nginx=nginx,
                mail=mail,
                token=token,
                folder=folder,
                authority=folder / "authority.pem",
            )


@pytest.fixture
def visitor(public, tmp_path):
    return Visitor(public, tmp_path)


def test_the_site_is_served_over_tls_alone_and_under_its_own_name(public, visitor):
    assert visitor.ask(f"http://{HOST}/games/").headers["location"] == [f"{SITE}/games/"]
    page = visitor.ask(f"{SITE}{GAME}/cards/?page_size=1")
    assert json.loads(page.body)["next"].startswith(f"{SITE}{GAME}/cards/?")
    assert "max-age=31536000" in page.headers["strict-transport-security"][0]
    assert visitor.ask(f"{SITE}{GAME}/", "--header", "Host: other.example.org").status == 400
    unproxied = public.server.client()
    assert [unproxied.send("GET", path)[0] for path in (f"{GAME}/", "/api/v1/health/")] == [301, 200]


def test_a_reset_mail_arrives_and_its_link_sets_a_new_password(public, visitor):
    old, new = "the first password", "another long password"
    joined = visitor.submit(
        f"{SITE}/accounts/sign-up/", username="ada", email="ada@example.org", password1=old, password2=old
    )
    assert joined.status == 302, joined.body
    assert all("Secure" in cookie for cookie in joined.headers["set-cookie"] if "messages" not in cookie)
    assert visitor.submit(f"{SITE}/accounts/reset/", email="ada@example.org").status == 302
    (mail,) = public.mail.received
    assert (mail["To"], mail["From"]) == ("ada@example.org", f"Cards <cards@{HOST}>")
    form = visitor.ask(re.search(rf"{SITE}/\S+", mail.get_content())[0]).headers["location"][0]
    assert visitor.submit(SITE + form, new_password1=new, new_password2=new).status == 302
    answers = [
        visitor.ask(f"{SITE}/api/v1/auth/token/", "--json", json.dumps({"username": "ada", "password": each}))
        for each in (old, new)
    ]
    assert ["token" in json.loads(each.body) for each in answers] == [False, True]


def test_clients_are_throttled_by_their_own_address_whatever_they_claim(public, tmp_path):
    def status(address, claim):
        headers = [
            part for name in ("X-Forwarded-For", "X_Forwarded_For") for part in ("-H", f"{name}: {claim}")
        ]
        return Visitor(public, tmp_path, address).ask(f"{SITE}{GAME}/bulk/", *headers).status

    # One is allowed in a minute, and three requests can span two.
    assert 429 in [status("127.0.0.3", f"127.0.1.{number}") for number in range(3)]
    assert status("127.0.0.4", "127.0.0.3") == 200


def test_the_proxy_lets_through_bodies_up_to_the_upload_limit_and_chunked_ones(public, visitor, tmp_path):
    signed = ["--header", f"Authorization: Token {public.token}"]
    chunked = ["--http1.1", "--header", "Transfer-Encoding: chunked"]
    deck = visitor.ask(f"{SITE}/api/v1/decks/", *signed, *chunked, "--json", '{"game": "monsuno"}')
    assert deck.status == 201
    with (tmp_path / "large").open("wb") as file:
        file.truncate(LIMITS.upload_bytes + 1)
    refusal = visitor.ask(f"{SITE}/api/v1/decks/", *signed, "--json", "@large")
    (tmp_path / "large").unlink()
    assert (refusal.status, "DECKWRIGHT_LIMIT_UPLOAD_BYTES" in refusal.body) == (400, True)


def test_the_script_runs_commands_on_the_served_site(public, tmp_path):
    script = guides_file("/usr/local/bin/deckwright-site")
    script = script.replace("/etc/deckwright.env", str(public.folder / "deckwright.env"))
    script = script.replace("/opt/deckwright/bin/deckwright", shlex.join(public.site.command()))
    shell = Site(tmp_path / "elsewhere").environment

    def command(*arguments):
        return subprocess.check_output(["sh", "-c", script, "sh", *arguments], env=shell, text=True)

    assert "no issues (0 silenced)" in command("check", "--deploy", "--fail-level=WARNING")
    assert f"the data folder {public.site.folder}." in command("backup", tmp_path / "site.zip")


def test_the_unit_keeps_its_files_private_and_reads_the_same_settings():
    unit = configparser.ConfigParser()
    unit.read_string(guides_file("/etc/systemd/system/deckwright.service"))
    service = unit["Service"]
    assert (service["StateDirectoryMode"], service["UMask"]) == ("0700", "0077")
    assert (service["EnvironmentFile"], "Environment" in service) == ("/etc/deckwright.env", False)
