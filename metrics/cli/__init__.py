"""The `modelready` command. Exit 0: done. Exit 1: `--gate` was not passed. Exit 2: bad input or options."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence

from ..errors import InputError, out_of_memory
from . import evaluate, reports, serve


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="modelready", description="Is this model good enough to use? Without a command, starts the dashboard."
    )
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
    code = main()
    gc.freeze()
    return code


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console's code page may lack a label's letters
    try:
        code = options.run(options)
        sys.stdout.flush()
    except (InputError, MemoryError) as error:
        message = (error if isinstance(error, InputError) else out_of_memory()).worded(evaluate.as_flag)
        print("modelready: " + "".join(c if c.isprintable() else " " for c in message), file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return code
