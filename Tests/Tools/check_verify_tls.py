#!/usr/bin/env python3
"""Run `verify` against an HTTPS server on loopback, with a certificate that is trusted, unknown, or for another name."""

import ipaddress
import ssl
import sys
import tempfile
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from support.tally import FIXTURE, Tally, project, run, tool_argument

LIVE = '{"name": "Coffee"}'
STALE = '{"name": 1}'
LOOPBACK = "127.0.0.1"


class Shop(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(LIVE)))
        self.end_headers()
        self.wfile.write(LIVE.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def write_certificate(path: Path, name: x509.GeneralName) -> Path:
    """A self-signed certificate and its key, in one file."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Tests")])
    now, hour = datetime.now(UTC), timedelta(hours=1)
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - hour, now + hour)
    certificate = builder.add_extension(x509.SubjectAlternativeName([name]), critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + private)
    return path


def main() -> int:
    tool, tally = tool_argument(__doc__), Tally()
    address = x509.IPAddress(ipaddress.ip_address(LOOPBACK))
    for case, name, is_trusted, status in [
        ("a trusted certificate", address, True, 0),
        ("an unknown certificate", address, False, 2),
        ("a certificate for another name", x509.DNSName("shop.example"), True, 2),
    ]:
        with tempfile.TemporaryDirectory() as temporary, HTTPServer((LOOPBACK, 0), Shop) as server:
            folder = project(Path(temporary))
            (folder / FIXTURE).write_text(STALE)
            certificate = write_certificate(folder / "server.pem", name)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            trust = {"CURL_CA_BUNDLE": str(certificate)} if is_trusted else {}
            url = f"https://{LOOPBACK}:{server.server_port}"
            done = run(folder, tool, "verify", "--base-url", url, "--update", **trust)
            server.shutdown()
            said, saved = done.stdout + done.stderr, (folder / FIXTURE).read_text()
            tally.expect(f"{case} ends with {status}", done.returncode == status, said)
            if status == 0:
                tally.expect(f"{case} lets the fixture be refreshed", "Coffee" in saved, saved)
            else:
                tally.expect(f"{case} is named as the cause", "certificate" in said and "CURL_CA_BUNDLE" in said, said)
                tally.expect(f"{case} leaves the fixture alone", saved == STALE, saved)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())
