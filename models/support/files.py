"""Reading files within a size limit, and writing them atomically. Compressed files are recognised by their suffix."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from io import BytesIO
from typing import IO, NamedTuple

from .errors import InputError, reporting_os_errors

STANDARD_STREAM = "-"
KILOBYTE, MEGABYTE = 2**10, 2**20
UNREADABLE = "\ufffd"
# "surrogateescape" decodes each byte that is not valid UTF-8 to one of these code points. All become UNREADABLE, except
# for the no-break space and the ellipsis of Windows-1252, which word processors put into pasted text.
_STRAY_BYTES = dict.fromkeys(range(0xDC80, 0xDD00), UNREADABLE) | {0xDCA0: "\xa0", 0xDC85: "\u2026"}
# For each compression suffix, this gives the library and the magic bytes that its files begin with.
_COMPRESSIONS = {".gz": ("gzip", b"\x1f\x8b"), ".bz2": ("bz2", b"BZh"), ".xz": ("lzma", b"\xfd7zXZ")}
_MODULE_SUFFIXES = (".py", ".pyc", ".pyd", ".so")


class Source(NamedTuple):
    """The path of a file that has not been read yet. A `Path` would not do, since it turns "./-" into "-"."""

    path: str

    def __fspath__(self) -> str:
        return self.path


def read(path: str, limit: int) -> bytes:
    """Return the bytes of a file, decompressed if necessary. The path "-" means standard input.

    At most `limit` + 1 bytes are read, so the caller can tell that a file is over the limit.
    """
    if path == STANDARD_STREAM:
        with reporting_os_errors("read", "standard input"):
            return _read_at_most(limit + 1, sys.stdin.buffer) if sys.stdin else b""
    if os.path.isdir(path):  # Windows would say "permission denied"
        raise InputError(f"cannot read {path}: it is a folder")
    with reporting_os_errors("read", path), open(path, "rb") as file:
        library, magic = _compression(path)
        if not (library and file.peek().startswith(magic)):  # release 1.0.0 wrote plain text under such names
            return _read_at_most(limit + 1, file)
        try:
            return _read_at_most(limit + 1, import_module(library).open(file))
        except MemoryError:
            raise
        except Exception as error:  # each library has errors of its own
            raise InputError(f"cannot read {path}: it is damaged ({error})") from None


def with_wildcards_expanded(words: list[str]) -> list[str]:
    """Return the arguments with each `*` pattern expanded on Windows, whose shells do not do that."""
    if sys.platform != "win32" or not any("*" in word for word in words):
        return words
    from glob import glob

    expanded = []
    for word in words:
        matches = sorted(glob(word)) if "*" in word else []
        expanded += matches or [word]
    return expanded


def require_within(data: str | bytes, limit: int, name: str) -> None:
    """Raise an InputError if the data is longer than `limit`."""
    if len(data) > limit:
        raise InputError(f"{name} is over the limit of {limit // MEGABYTE:,} MB")


def suffix(path: str) -> str:
    """Return the suffix in lower case, ignoring any compression: ".cnf" for F.CNF.gz."""
    return os.path.splitext(uncompressed_name(path))[1].lower()


def stem(path: str) -> str:
    """Return the file's name without its folder and suffix, ignoring any compression: "F" for F.cnf.gz."""
    return os.path.basename(os.path.splitext(uncompressed_name(path))[0])


def uncompressed_name(path: str) -> str:
    """Return the path without its compression suffix, if it has one."""
    return os.path.splitext(path)[0] if is_compressed(path) else path


def folded(path: str) -> str:
    """Return the path in a form for comparing names. The usual file systems of Windows and macOS ignore case."""
    return path.casefold() if sys.platform in ("win32", "darwin") else path


def identity(path: str) -> str:
    """Return a key that is equal for all paths to one file, which need not exist."""
    return folded(os.path.realpath(path))


def is_compressed(path: str) -> bool:
    """Return whether the path has the suffix of a compressed file."""
    return bool(_compression(path)[0])


def to_text(data: str | bytes) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, dropping any byte order mark. Invalid bytes become UNREADABLE."""
    if isinstance(data, str):
        return data.removeprefix("\ufeff")
    from json import detect_encoding

    encoding = detect_encoding(data)
    errors = "surrogateescape" if "utf-8" in encoding else "replace"  # Truncated UTF-16 cannot be escaped.
    return data.decode(encoding, errors).translate(_STRAY_BYTES)


def to_bytes(content: str | bytes) -> bytes:
    """Return the content as UTF-8, with escapes for any characters that cannot be encoded."""
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def require_writable(path: str) -> None:
    """Raise an InputError if `write` would fail, so that the user learns of it before the work is done."""
    if path == STANDARD_STREAM:
        return
    if not path:
        raise InputError("the output file's name is empty")
    with reporting_os_errors("write", path):
        if os.path.isdir(path) or path.endswith((os.sep, "/")):
            raise IsADirectoryError
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise PermissionError("permission denied")
        if sys.platform == "win32" and os.path.isfile(path):
            open(path, "ab").close()  # this fails if a spreadsheet program has the file locked
        if not is_stream(path):
            with _temporary_path(path) as draft, open(draft, "xb"):
                pass


def require_writable_folder(path: str) -> None:
    """Raise an InputError unless the folder is writable, or can be created."""
    if not path:
        raise InputError("the output folder's name is empty")
    existing = os.path.abspath(path)
    while not os.path.exists(existing) and existing != os.path.dirname(existing):  # even a drive may be missing
        existing = os.path.dirname(existing)
    if not (os.path.isdir(existing) and os.access(existing, os.W_OK)):
        raise InputError(f"cannot write in {path}: it is not a folder that may be written to")


def require_outputs_are_not_inputs(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Raise an InputError if an output would replace one of the same command's inputs.

    Every Python module counts as an input, since a user's code may import it in ways that cannot be known beforehand.
    """
    read_from = {identity(path) for path in inputs if path and not is_stream(path)}
    for path in filter(os.path.isfile, filter(None, outputs)):
        if identity(path) in read_from or _is_standard_input(path):
            raise InputError(f"{path} is an input too, and would be lost; write to another file")
        if any(name.lower().endswith(_MODULE_SUFFIXES) for name in (path, identity(path))):
            raise InputError(f"{path} is a Python module, and would be lost; write to another file")


def write(path: str, content: str | bytes) -> None:
    """Write a file atomically, so that a failure leaves it as it was. The path "-" means standard output."""
    data = to_bytes(content)
    if library := _compression(path)[0]:
        undated = {"mtime": 0} if library == "gzip" else {}  # so that the same command writes the same bytes
        data = import_module(library).compress(data, **undated)
    if path == STANDARD_STREAM:
        with reporting_os_errors("write", "standard output"):
            _print(data)
    elif is_stream(path):
        with reporting_os_errors("write", path), open(path, "ab") as stream:
            stream.write(data)
    else:
        with reporting_os_errors("write", path), _temporary_path(path) as draft:
            with open(draft, "xb") as file:
                file.write(data)
            with suppress(FileNotFoundError):
                os.chmod(draft, os.stat(path).st_mode)
            os.replace(draft, os.path.realpath(path))


def make_folder(path: str) -> None:
    """Create a folder and its parents, unless it exists."""
    with reporting_os_errors("create the folder", path):
        os.makedirs(path, exist_ok=True)


def is_stream(path: str) -> bool:
    """Return whether the path is a device or a pipe, which must be written into and never replaced."""
    is_descriptor = path == STANDARD_STREAM or os.path.abspath(path).startswith(("/dev/std", "/dev/fd/"))
    return is_descriptor or (os.path.exists(path) and not os.path.isfile(path))


def _is_standard_input(path: str) -> bool:
    """Return whether standard input is redirected from this file."""
    with suppress(OSError):  # standard input may be closed
        return os.path.samestat(os.stat(path), os.fstat(0))
    return False


def _print(data: bytes) -> None:
    try:
        left = memoryview(data)
        while left:  # an unbuffered stream may take only a part
            left = left[sys.stdout.buffer.write(left) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # Windows reports a closed pipe this way
            raise BrokenPipeError from None
        raise


def _compression(path: str) -> tuple[str, bytes]:
    """Return the compression library and the magic bytes for the path's suffix. Both are empty for a plain file."""
    return _COMPRESSIONS.get(os.path.splitext(path)[1].lower(), ("", b""))


def _read_at_most(size: int, file: IO[bytes]) -> bytes:
    """Read up to `size` bytes, in chunks, since a single read would allocate the whole size at once."""
    gathered = BytesIO()
    while gathered.write(file.read(min(MEGABYTE, size - gathered.tell()))) == MEGABYTE:
        pass
    return gathered.getvalue()


@contextmanager
def _temporary_path(path: str) -> Iterator[str]:
    """Yield an unused path in the same folder as `path`, and remove any file that is left there afterwards."""
    draft = os.path.join(os.path.dirname(os.path.realpath(path)), f".puzzlesat-{os.urandom(6).hex()}")
    try:
        yield draft
    finally:
        with suppress(OSError):
            os.remove(draft)
