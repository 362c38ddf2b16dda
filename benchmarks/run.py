"""Runs the benchmarks and prints the tables of docs/performance.md. Needs Linux, and 12 GB of disk.

make bench [ONLY="peers page"]
"""

import sys

from . import commands, in_browser, in_process

PARTS = {
    "peers": commands.beside_peers,
    "bare": commands.beside_a_bare_read,
    "scale": commands.at_scale,
    "arrays": in_process.arrays,
    "page": in_browser.page,
    "brief": in_browser.brief,
    "team": in_browser.team,
    "library": in_browser.library,
    "reading": in_process.reading,
    "inputs": commands.by_input,
    "exports": in_process.exports,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
