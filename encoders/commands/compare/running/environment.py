"""Describing the machine and the libraries with which runs are made."""

import os
import platform
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from puzzlesat.models.support.release import VERSION


@cache
def environment() -> dict[str, dict[str, Any]]:
    """Return the versions of Python and the main libraries, and a description of this machine."""
    import psutil

    versions = {
        "puzzlesat": VERSION,
        "python": platform.python_version(),
        **installed_versions(["ortools", "python-sat"]),
    }
    machine = {
        "name": platform.node(),
        "system": f"{platform.system()} {platform.machine()}",
        "processor": _processor(),
        "cores": os.cpu_count(),
        "gigabytes": round(psutil.virtual_memory().total / 2**30),
    }
    return {"versions": versions, "machine": machine}


def installed_versions(libraries: Iterable[str]) -> dict[str, str]:
    """Return the versions of the installed libraries."""
    versions = {}
    for library in libraries:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions


def _processor() -> str:
    """Return the processor's model name. On Linux, only /proc/cpuinfo has it."""
    with suppress(OSError, StopIteration), open("/proc/cpuinfo") as info:
        return next(line.partition(":")[2].strip() for line in info if line.startswith("model name"))
    return platform.processor()
