"""Runs the benchmarks and prints the tables of docs/performance.md. Needs Linux, and 8 GB of disk.

make bench [ONLY="peers page"]
"""

import sys

from . import commands, in_browser, in_process

PARTS = {
    "peers": commands.beside_peers,
    "arrays": in_process.arrays,
    "page": in_browser.page,
    "team": in_browser.team,
    "library": in_browser.library,
    "reading": in_process.reading,
    "inputs": commands.by_input,
    "exports": in_process.exports,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
