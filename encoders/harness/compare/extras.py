"""The optional parts of an installation."""

from importlib import import_module

from ....models.errors import InputError


def require_extra(extra: str, module: str, option: str) -> None:
    try:
        import_module(module)
    except ImportError:
        raise InputError(
            f"{option} needs the extra '{extra}'. In a clone of puzzlesat, run: pip install \".[{extra}]\""
            f' (or, where puzzlesat is installed already: pip install "puzzlesat[{extra}]")'
        ) from None
