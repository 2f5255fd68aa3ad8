"""Where results lie. The defaults are Snakemake's wildcards."""

import os
from pathlib import Path

ROOT = "results"
REPORT = f"{ROOT}/report.html"
FINDINGS = f"{ROOT}/findings.txt"
METHODS = f"{ROOT}/methods.txt"
RUNS = f"{ROOT}/runs.tsv"
PROVENANCE = f"{ROOT}/provenance.json"
FIGURES = f"{ROOT}/{{analysis}}/figures"


def subject_file(desc: str, suffix: str, subject: str = "{subject}") -> str:
    """One of a subject's bundles."""
    return f"{ROOT}/subjects/sub-{subject}/sub-{subject}_desc-{desc}_{suffix}.npz"


def subject_page(subject: str = "{subject}") -> str:
    """A subject's page. It is made last, so asking for it builds the whole subject."""
    return f"{ROOT}/subjects/sub-{subject}/sub-{subject}_report.html"


def page_link(subject: str) -> str:
    """A subject's page, as seen from the report."""
    return subject_page(subject).removeprefix(f"{ROOT}/")


def series_table(bundle: str, scan: str, analysis: str) -> str:
    """A scan's series table, beside its subject's `bundle`."""
    return f"{os.path.dirname(bundle)}/{scan}_desc-{analysis}_timeseries.tsv"


def series_files(bundle: str, analysis: str) -> list[Path]:
    """The series tables and sidecars that lie beside a subject's `bundle`."""
    return list(Path(bundle).parent.glob(f"*_desc-{analysis}_timeseries.*"))


def tables(analysis: str, *names: str) -> dict[str, str]:
    """Some of an analysis's tables, by name."""
    return {name: f"{ROOT}/{analysis}/{name}.tsv" for name in names}


def part(analysis: str, name: str) -> str:
    """A bundle that an analysis's tables are made from."""
    return f"{ROOT}/{analysis}/parts/{name}.npz"


def chosen(analysis: str) -> str:
    """Settings that were derived from the cohort."""
    return f"{ROOT}/{analysis}/chosen.json"
