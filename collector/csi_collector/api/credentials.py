"""The token, and the certificate for TLS. Each is made on first use and then kept."""

import hashlib
import logging
import os
import re
import secrets
import ssl
from datetime import UTC, datetime
from pathlib import Path

from csi_rooms_measure.errors import InputError

from ..storage.documents import replace

LOGGER = logging.getLogger(__name__)
TOKEN_VARIABLE = "CSI_ROOMS_TOKEN"
MIN_TOKEN_LENGTH = 16
"""Too many characters to be guessed over a network."""


def load_token(data: Path) -> str:
    """Read the token from the environment or the data folder. Anyone could read it on a command line."""
    path = data / "token"
    if token := os.environ.pop(TOKEN_VARIABLE, "").strip():
        place = TOKEN_VARIABLE
    else:
        place = str(path)
        if not (token := path.read_text("utf-8-sig", "replace").strip() if path.exists() else ""):
            replace(path, f"{(token := secrets.token_urlsafe(24))}\n".encode())
    if len(token) < MIN_TOKEN_LENGTH or not re.fullmatch(r"[!-~]+", token):
        raise InputError(f"the token in {place} must be {MIN_TOKEN_LENGTH} or more ASCII characters, without spaces")
    LOGGER.info("The token is in %s", place)
    return token


def tls_context(data: Path, certificate: Path | None, key: Path | None) -> ssl.SSLContext:
    """Load the given certificate, or else a self-signed one. Log its fingerprint, for a person to compare."""
    if certificate is None:
        certificate = data / "certificate.pem"
        if not certificate.exists():
            replace(certificate, _self_signed())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, password=b"")
    except OSError as error:
        message = f"{certificate} and {key or 'its key'} must be a PEM certificate and its unencrypted key: {error}"
        raise InputError(message) from None
    own = re.findall(f"{ssl.PEM_HEADER}.+?{ssl.PEM_FOOTER}", certificate.read_text(errors="replace"), re.S)[0]
    LOGGER.info(
        "The certificate's SHA-256 fingerprint is %s", hashlib.sha256(ssl.PEM_cert_to_DER_cert(own)).hexdigest()
    )
    return context


def _self_signed() -> bytes:
    """Make a key and a certificate that is valid whatever the clock says, since it is trusted by its fingerprint."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=CSI Rooms collector")
    first, last = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), first, last)
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + certificate
