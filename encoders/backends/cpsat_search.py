"""Running one search of CP-SAT, through OR-Tools' internal module cp_model_helper.

The public cp_model imports pandas, and that alone takes more time and memory than the Tris judge allows.
"""

import signal
import sys
from collections.abc import Callable, Generator, Mapping
from functools import partial
from importlib.util import find_spec, module_from_spec
from threading import Event, Semaphore, Thread
from typing import Any

from puzzlesat.models.support.errors import SolverFailed
from puzzlesat.models.support.processes import next_in


def _import_lazily(package_name: str) -> None:
    """Import a package, but run its `__init__.py` only when one of that file's names is used.

    The standard LazyLoader would run it as soon as a module inside the package is imported.
    """
    if package_name in sys.modules or not (spec := find_spec(package_name)) or not (loader := spec.loader):
        return
    package = module_from_spec(spec)

    def initialise(name: str) -> Any:
        vars(package).pop("__getattr__", None)
        loader.exec_module(package)
        return getattr(package, name)

    vars(package)["__getattr__"] = initialise
    sys.modules.setdefault(package_name, package)


# The package's `__init__.py` takes a twentieth of a Tris run to import `logging`. Only Windows needs it, to load DLLs.
if sys.platform != "win32":
    _import_lazily("ortools")

from ortools.sat.python import cp_model_helper as helper  # noqa: E402

Status = helper.CpSolverStatus
Watcher = Callable[[Any], None]  # It takes the response for a solution, or a bound as a float.


def responses_to(
    model_source: str, settings: Mapping[str, object], watcher: Watcher | None = None, each: bool = False
) -> Generator[Any, None, None]:
    """Solve a model given in text format, and yield the final response.

    With `each`, first yield a response for every solution. The search pauses until the caller asks for the next one.
    A `watcher` is called, in this thread, with the response for each solution and with each new bound.
    """
    model, parameters, solver = helper.CpModelProto(), helper.SatParameters(), helper.SolveWrapper()
    listed = " ".join(f"{name}: {value}" for name, value in settings.items())
    if not (model.parse_text_format(model_source) and parameters.parse_text_format(listed)):
        raise SolverFailed("CP-SAT could not read the model")
    if parameters.log_search_progress:
        parameters.log_to_stdout = False
        solver.add_log_callback(lambda line: print(line, file=sys.stderr))
    solver.set_parameters(parameters)
    if each or watcher or signal.getsignal(signal.SIGINT) != signal.SIG_DFL:
        yield from _solve_in_thread(solver, model, watcher, each)
    else:  # Python has no Ctrl-C handler to run, as in a worker process, so the call may block.
        yield solver.solve(model)  # type: ignore[no-untyped-call]


def _solve_in_thread(solver: Any, model: Any, watcher: Watcher | None, each: bool) -> Generator[Any, None, None]:
    """Yield the responses of a search that runs in another thread, so that this thread still handles Ctrl-C."""
    from queue import SimpleQueue

    responses, resume, abandoned = SimpleQueue[Any](), Semaphore(0), Event()

    class Listener(helper.SolutionCallback):
        def OnSolutionCallback(self) -> None:  # noqa: N802
            response = self.Response()  # type: ignore[no-untyped-call]
            if watcher:
                responses.put(partial(watcher, response))
            if each:
                responses.put(response)
                if not abandoned.is_set():
                    resume.acquire()

    def search() -> None:
        try:
            responses.put(solver.solve(model))
        except MemoryError as error:
            responses.put(error)
        finally:
            responses.put(None)

    if watcher:
        solver.add_best_bound_callback(lambda bound: responses.put(partial(watcher, bound)))
    if each or watcher:
        listener = Listener()  # The solver keeps no reference to it, so this variable must.
        solver.add_solution_callback(listener)
    thread = Thread(target=search, daemon=True)
    try:
        thread.start()
        while (response := next_in(responses)) is not None:
            if isinstance(response, MemoryError):
                raise response
            if isinstance(response, partial):
                response()
            else:
                yield response
                resume.release()
    finally:
        if not sys.is_finalizing():  # At interpreter shutdown, the thread may never wake.
            solver.stop_search()
            abandoned.set()
            resume.release()
            thread.join()
