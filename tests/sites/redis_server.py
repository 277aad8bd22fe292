"""A throwaway Valkey or Redis on loopback."""

import subprocess

from tests.sites.processes import free_port, is_listening, wait_until


class RedisServer:
    def __init__(self, program: str) -> None:
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self._command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def __enter__(self) -> "RedisServer":
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_until(lambda: is_listening(self.port))
        return self

    def __exit__(self, *error: object) -> None:
        self.process.kill()
        self.process.wait()
