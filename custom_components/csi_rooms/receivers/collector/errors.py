"""What can keep a request to a collector from its answer."""


class CollectorError(Exception):
    """Anything that keeps a request from its answer."""


class CollectorDownError(CollectorError):
    """Nothing answers, or not in time."""


class TokenRefusedError(CollectorError):
    """The collector has another token."""


class CertificateError(CollectorError):
    """The collector's certificate is neither trusted nor the pinned one."""


class IncompatibleError(CollectorError):
    """The collector speaks another version of the API."""


class BadResponseError(CollectorError):
    """Something answers, but not as a collector does."""


class RequestRefusedError(CollectorError):
    """The collector will not do this. The message says why, and `cause` is a word for programs."""

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message)
        self.cause = cause
