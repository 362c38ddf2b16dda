"""The `modelready` command. Exit 0: done. Exit 1: `--gate` was not passed. Exit 2: bad input. Exit 3: our fault."""

import argparse
import codecs
import ctypes
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from ..errors import InputError, out_of_memory
from ..language import gettext, nearest, using
from . import evaluate, reports, serve

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8
_PLAINER = dict(
    zip("−–—≥≤±²·×…“”✓✗", ["-", "-", "-", ">=", "<=", "+/-", "2", "-", "x", "...", '"', '"', "+", "x"], strict=True)
)


class _Version(argparse.Action):
    """Looked up only when asked for, since that takes as long as the rest of the start."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"modelready {version('modelready')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="modelready", description="Is this model good enough to use? Without a command, starts the dashboard."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    serve.add_options(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    evaluate.add_options(commands.add_parser("evaluate", help="judge a file of predictions"))
    reports.add_options(commands.add_parser("reports", help="list, export and import saved reports"))
    serve.add_link_options(commands.add_parser("links", help="print or rotate the secret links of a shared server"))
    return parser


def script() -> int:
    """The installed command. An evaluation is over in a second, so scanning for garbage, at exit too, only slows it."""
    if sys.argv[1:2] == ["evaluate"]:
        gc.disable()
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and nothing here needs them
        _keep_freed_memory()
    code = main()
    gc.freeze()
    return code


def _keep_freed_memory() -> None:
    """glibc returns each large array to the system, and fetching the pages again takes a third of a large run."""
    if sys.platform == "linux" and (tune := getattr(ctypes.CDLL(None), "mallopt", None)):
        tune(_M_MMAP_MAX, 0)
        tune(_M_TRIM_THRESHOLD, 2**31 - 1)
        tune(_M_ARENA_MAX, 1)
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # so that Arrow and NumPy reuse each other's


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    """For a console whose code page lacks a sign. A minus must never become a question mark."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_PLAINER.get(letter, "?") for letter in error.object[error.start : error.end]), error.end


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    codecs.register_error("modelready", _nearest_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="modelready")
    with using(nearest([getattr(options, "language", None) or ""])):
        return _run(options)


def _run(options: argparse.Namespace) -> int:
    try:
        code = options.run(options)
        sys.stdout.flush()
    except (InputError, MemoryError) as error:
        return _fail((error if isinstance(error, InputError) else out_of_memory()).worded(evaluate.as_flag), 2)
    except OSError as error:
        with suppress(OSError):  # or Python would try to flush it again
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        problem = gettext("Cannot finish: {cause}.", cause=error.strerror or error)
        return 141 if isinstance(error, BrokenPipeError) else _fail(problem, 2)
    except KeyboardInterrupt:
        return 130
    except Exception as error:  # Python's own exit code, 1, would read as a failed gate
        if os.environ.get("MODELREADY_DEBUG"):
            raise
        return _fail(
            gettext("This is a fault of ModelReady's: {error!r}. Set MODELREADY_DEBUG=1 to see where.", error=error), 3
        )
    return code


def _fail(message: str, code: int) -> int:
    print("modelready: " + "".join(c if c.isprintable() else " " for c in message), file=sys.stderr)
    return code
