"""Derive the bandwidth, the l1 penalties or the peaks from a few subjects."""

from heatprint.gather import usable_scans
from heatprint.job import Job, run_job
from heatprint.networks.choices import representative_peak, tune_network
from heatprint.results.files import write_json
from heatprint.results.tables import write_table


def main(job: Job) -> None:
    options, own = job.params.options, usable_scans(*job.input.representative)
    network, rows, notes = tune_network(usable_scans(*job.input.tuning), options["network"])
    peaks = {
        c["name"]: representative_peak(own, c, options["representative"])
        for c in options["classes"]
    }
    write_table(job.output.tuning, rows, ["bandwidth_seconds"], notes)
    write_json(job.output.chosen, {"network": network, "peaks": peaks, "notes": notes})


if __name__ == "__main__":
    run_job(main)
