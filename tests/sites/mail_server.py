"""An SMTP server on loopback that takes mail only after STARTTLS and a password."""

import email
import email.policy
import ssl
from email.message import EmailMessage

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.sites.processes import free_port


class MailServer:
    def __init__(self, certificate: trustme.LeafCert, user: str, password: str) -> None:
        self.port = free_port()
        self.received: list[EmailMessage] = []
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        certificate.configure_cert(context)
        self._controller = Controller(
            self,
            hostname="127.0.0.1",
            port=self.port,
            server_hostname="localhost",
            ready_timeout=120,
            tls_context=context,
            require_starttls=True,
            auth_required=True,
            authenticator=lambda *asked: AuthResult(
                success=asked[-1] == (user.encode(), password.encode()), handled=False
            ),
        )

    def __enter__(self) -> "MailServer":
        self._controller.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._controller.stop()

    async def handle_DATA(self, server, session, envelope) -> str:
        self.received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"
