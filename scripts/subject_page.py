"""Write one subject's page."""

from heatprint.gather import iter_scans
from heatprint.job import Job, run_job
from heatprint.report.subject import subject_page
from heatprint.results.bundles import load_bundle
from heatprint.results.files import write_text


def main(job: Job) -> None:
    scans = list(iter_scans(job.input.series))
    others = [load_bundle(path, "windows", "exclusions") for path in job.input.others]
    write_text(
        job.output.page, subject_page(job.params.templates, job.wildcards.subject, scans, others)
    )


if __name__ == "__main__":
    run_job(main)
