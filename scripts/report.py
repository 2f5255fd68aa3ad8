"""Write the report, and its findings and methods as text."""

from heatprint.job import Job, run_job
from heatprint.report.content import Content
from heatprint.report.findings import findings
from heatprint.report.methods import methods
from heatprint.report.page import report_page
from heatprint.results.files import write_text


def main(job: Job) -> None:
    content = Content.read(job.input.tables, job.input.provenance, job.params.simulated)
    found, (paragraph, references) = findings(content), methods(content)
    write_text(
        job.output.findings, "".join(f"{finding.title} {finding.text}\n\n" for finding in found)
    )
    write_text(job.output.methods, "\n".join([paragraph, "", *references, ""]))
    write_text(job.output.page, report_page(job.params.templates, content, job.input.figures))


if __name__ == "__main__":
    run_job(main)
