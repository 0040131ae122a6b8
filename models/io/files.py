"""Reading files within a size limit, and writing them whole or not at all."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from ..errors import InputError
from .text import STRAY_BYTES

STANDARD_STREAM = "-"
KILOBYTE, MEGABYTE = 2**10, 2**20


@contextmanager
def explained(verb: str, path: str) -> Iterator[None]:
    """Turns the system's refusal into an input error that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = "it is a folder" if isinstance(error, IsADirectoryError) else error.strerror or str(error)
        raise InputError(f"cannot {verb} {path}: {cause.lower()}") from None


def read(path: str, limit: int | None = None) -> bytes:
    """The file's bytes. It stops one byte past `limit`, which tells the caller that there were more."""
    most = -1 if limit is None else limit + 1
    if path == STANDARD_STREAM:
        with explained("read", "standard input"):
            return sys.stdin.buffer.read(most) if sys.stdin else b""
    with explained("read", path), open(path, "rb") as file:
        return file.read(most)


def to_text(data: str | bytes) -> str:
    """Text in whichever encoding an editor or a shell saved it."""
    if isinstance(data, str):
        return data.removeprefix("\ufeff")
    from json import detect_encoding

    encoding = detect_encoding(data)
    errors = "surrogateescape" if "utf-8" in encoding else "replace"  # the first raises on a torn UTF-16 file
    return data.decode(encoding, errors).translate(STRAY_BYTES)


def require_writable(path: str) -> None:
    """Fails now, rather than after the work, if `write` would."""
    if path == STANDARD_STREAM:
        return
    if not path:
        raise InputError("the output file's name is empty")
    with explained("write", path):
        if os.path.isdir(path) or path.endswith(os.sep):
            raise IsADirectoryError
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise PermissionError("permission denied")
        if not is_stream(path):
            with _draft(path) as draft, open(draft, "xb"):
                pass


def require_apart(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Refuses to replace a file that the same command reads."""
    read_from = {os.path.realpath(path) for path in inputs if path and not is_stream(path)}
    for path in outputs:
        if path and os.path.isfile(path) and os.path.realpath(path) in read_from:
            raise InputError(f"{path} is an input too, and would be lost; write to another file")


def write(path: str, content: str | bytes) -> None:
    """Replaces the file in one step, so that a failure leaves it as it was."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    if path == STANDARD_STREAM:
        with explained("write", "standard output"):
            left = memoryview(data)
            while left:  # an unbuffered stream may take only a part
                left = left[sys.stdout.buffer.write(left) :]
            sys.stdout.buffer.flush()
    elif is_stream(path):
        with explained("write", path), open(path, "ab") as stream:
            stream.write(data)
    else:
        with explained("write", path), _draft(path) as draft:
            with open(draft, "xb") as file:
                file.write(data)
            with suppress(FileNotFoundError):
                os.chmod(draft, os.stat(path).st_mode)
            os.replace(draft, os.path.realpath(path))


def make_folder(path: str) -> None:
    with explained("create the folder", path):
        os.makedirs(path, exist_ok=True)


def is_stream(path: str) -> bool:
    """A device or a pipe is written into, never replaced."""
    is_descriptor = path == STANDARD_STREAM or os.path.abspath(path).startswith(("/dev/std", "/dev/fd/"))
    return is_descriptor or (os.path.exists(path) and not os.path.isfile(path))


@contextmanager
def _draft(path: str) -> Iterator[str]:
    draft = os.path.join(os.path.dirname(os.path.realpath(path)), f".puzzlesat-{os.urandom(6).hex()}")
    try:
        yield draft
    finally:
        with suppress(OSError):
            os.remove(draft)
