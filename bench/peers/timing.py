"""What every peer shares: options from the command line, the least CPU time of several runs, and JSON out."""

import json
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

OPTIONS: dict[str, Any] = json.loads(sys.argv[1])
warnings.simplefilter("ignore")


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The least milliseconds, and the last result."""
    repeats, seconds = OPTIONS["repeats"], []
    while len(seconds) < repeats["least"] or (len(seconds) < repeats["most"] and sum(seconds) < repeats["seconds"]):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return 1000 * min(seconds), result


def report(ways: dict[str, Callable[[], dict[str, float]]], units: int = 1) -> None:
    """Prints the time per unit of work, and the answer, of the fastest way."""
    (ms, answer), peer = min(((timed(way), name) for name, way in ways.items()), key=lambda each: each[0][0])
    print(json.dumps({"peer": peer, "ms": ms / units, "answer": answer}))
