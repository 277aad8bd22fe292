"""nginx on loopback, with a site's configuration as an operator would write it."""

import re
import subprocess
from pathlib import Path

import trustme

from tests.sites.processes import free_port, is_listening, wait_until

_MAIN = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    {temporary_folders}
    include {site};
}}
"""


class Nginx:
    """Only addresses and paths are changed. `ports` has the port that stands for 80, and for 443."""

    def __init__(self, program: str, folder: Path, site: str, upstream: int, certificate: trustme.LeafCert):
        self.ports = {"80": free_port(), "443": free_port()}
        certificate.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
        certificate.private_key_pem.write_to_path(folder / "privkey.pem")
        site = re.sub("/etc/ssl/deckwright|/var/log/nginx", str(folder), site).replace(
            ":8000;", f":{upstream};"
        )
        site = re.sub(
            r"listen (\[::\]:)?(80|443)\b",
            lambda found: f"listen 127.0.0.{2 if found[1] else 1}:{self.ports[found[2]]}",
            site,
        )
        assert all(address.startswith("127.") for address in re.findall(r"listen (\S+)", site))
        (folder / "site.conf").write_text(site)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary_folders = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            _MAIN.format(temporary_folders=temporary_folders, site=folder / "site.conf")
        )
        self._command = [program, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]

    def __enter__(self) -> "Nginx":
        self._process = subprocess.Popen(self._command)
        wait_until(lambda: self._process.poll() is not None or is_listening(self.ports["443"]))
        assert self._process.poll() is None, "nginx did not start."
        return self

    def __exit__(self, *error: object) -> None:
        self._process.kill()
        self._process.wait()
