"""The entry point of every rule's adapter."""

import sys
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from heatprint.errors import InputError

ERROR = "heatprint error: "


class Job(Protocol):
    """What Snakemake hands to a script."""

    input: Any
    output: Any
    params: Any
    wildcards: Any
    log: Any
    threads: int


def run_job(main: Callable[[Job], None]) -> None:
    """Run an adapter. Warnings go to its log, and a failure to both the log and the terminal."""
    job: Job = sys.modules["__main__"].snakemake
    log = Path(job.log[0])
    log.write_text("")

    def record(text: object, *_: object) -> None:
        with log.open("a", encoding="utf-8") as file:
            print(text, file=file)

    warnings.showwarning = record  # type: ignore[assignment]
    try:
        main(job)
        return
    except (InputError, SystemExit) as error:
        message = str(error)
    except OSError as error:
        message = f"{error}. Check the free space and the permissions, then run again."
    except Exception as error:
        record(traceback.format_exc())
        message = f"{error} ({type(error).__name__}; the traceback is in {log.resolve()})"
    print(ERROR + message, file=sys.stderr)
    record(ERROR + message)
    sys.exit(1)
