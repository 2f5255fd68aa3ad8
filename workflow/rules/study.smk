# The study: its plan, its check, and the record of its runs and their quality.

import sys

# In a checkout the library lies beside the adapters. As a remote module, it must be installed.
sys.path.insert(0, f"{workflow.current_basedir.get_path_or_uri(secret_free=True)}/../../scripts")

from heatprint.example import layout
from heatprint.results import paths
from heatprint.workflow import cohort as products
from heatprint.workflow.choices import Choices
from heatprint.workflow.resources import lift_default_rate_limit, scaled
from heatprint.workflow.sources import code_digest
from heatprint.workflow.startup import load_plan, run_columns
from heatprint.workflow.subjects import Subjects, pick

plan = load_plan(config, workflow)
settings = plan.settings
subjects = Subjects(plan)
choices = Choices(subjects, checkpoints)
cohort = products.Cohort(subjects)

SERIES = subjects.cohort("classification", "series") + subjects.cohort("fingerprint", "series")
FEATURES = subjects.cohort("classification", "features")
TRAJECTORIES = subjects.cohort("dynamics", "features")
CONNECTOMES = subjects.cohort("fingerprint", "connectomes")
VERTEX_EDGES = subjects.cohort("vertices", "edges")
# No cohort table is written while any subject has a broken file. This must not be ancient():
# Snakemake then overlooks a rule's own reasons to rerun whenever the gate reruns.
GATE = products.QUALITY["scans"]


onstart:
    lift_default_rate_limit(workflow.scheduler)


wildcard_constraints:
    subject=r"[^/]+",
    analysis="classification|fingerprint|projection|dynamics",


rule check:
    """List every problem that headers and tables show."""
    input:
        subjects.example_files(),
    log:
        "logs/check.log",
    localrule: True
    conda:
        "../../envs/images.yaml"
    threads: 1
    resources:
        mem_mb=scaled(1000),
        runtime=scaled(60),
    params:
        code=code_digest("check"),
        plan=lambda _: plan.to_json(),
    script:
        "../../scripts/check.py"


rule run_table:
    """Save the runs that the study uses."""
    output:
        runs=paths.RUNS,
    log:
        "logs/run_table.log",
    localrule: True
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(300),
        runtime=scaled(5),
    params:
        code=code_digest("run_table"),
        runs=lambda _: [run.row() for run in plan.runs],
        columns=run_columns(),
    script:
        "../../scripts/run_table.py"


rule quality:
    """Tabulate every scan's quality, once all of the study's files have been read."""
    input:
        series=SERIES,
        vertices=VERTEX_EDGES,
    output:
        **products.QUALITY,
    log:
        "logs/quality.log",
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(500),
        runtime=scaled(10, 0.001),
    params:
        code=code_digest("quality"),
    script:
        "../../scripts/quality.py"


rule exclusions:
    """List every scan that is left out, and why."""
    input:
        series=SERIES,
        others=FEATURES + TRAJECTORIES + CONNECTOMES + VERTEX_EDGES,
    output:
        **products.EXCLUSIONS,
    log:
        "logs/exclusions.log",
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(500),
        runtime=scaled(10, 0.001),
    params:
        code=code_digest("exclusions"),
        exclusions=lambda _: plan.exclusions,
    script:
        "../../scripts/exclusions.py"
