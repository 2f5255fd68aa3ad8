"""Record the settings and versions that the results were made with."""

import platform
from importlib.metadata import distributions

from heatprint import __version__
from heatprint.job import Job, run_job
from heatprint.results.files import write_json
from heatprint.study.tables import read_json


def main(job: Job) -> None:
    # Of two copies of a package, the earlier on the path is the one in use.
    found = {d.name.lower(): d.version for d in reversed(list(distributions())) if d.name}
    versions = {name: found.get(name) for name in job.params.libraries}
    versions |= {"heatprint": __version__, "python": platform.python_version()}
    chosen = {key: value for path in job.input.chosen for key, value in read_json(path).items()}
    chosen.pop("format_version", None)
    record = {"settings": job.params.settings, "chosen": chosen, "versions": versions}
    write_json(job.output.provenance, record)


if __name__ == "__main__":
    run_job(main)
