# Figures, provenance and the report.


rule plot:
    """Draw one analysis's figures."""
    input:
        tables=lambda wildcards: cohort.tables()[wildcards.analysis],
        fits=lambda wildcards: FINGERPRINT_FITS if wildcards.analysis == "fingerprint" else [],
    output:
        figures=report(
            directory(paths.FIGURES),
            patterns=["{figure}.png"],
            caption="../report/figures.rst",
            category="{analysis}",
            labels={"figure": "{figure}"},
        ),
    log:
        "logs/plot/{analysis}.log",
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=scaled(1000, 10),
        runtime=scaled(10),
    params:
        code=code_digest("plot"),
        simulated=plan.simulated,
    script:
        "../../scripts/plot.py"


rule provenance:
    """Record the settings and versions behind the results."""
    input:
        tables=cohort.all_tables(),
        chosen=choices.files(),
    output:
        provenance=paths.PROVENANCE,
    log:
        "logs/provenance.log",
    localrule: True
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=scaled(300),
        runtime=scaled(5),
    params:
        code=code_digest("provenance"),
        settings=lambda _: settings,
        libraries=products.LIBRARIES,
    script:
        "../../scripts/provenance.py"


rule report:
    """Write the report."""
    input:
        tables=cohort.all_tables(),
        figures=cohort.figure_folders(),
        provenance=paths.PROVENANCE,
    output:
        page=report(
            paths.REPORT,
            caption="../report/report.rst",
            category="report",
            labels={"page": "report"},
        ),
        findings=paths.FINDINGS,
        methods=paths.METHODS,
    log:
        "logs/report.log",
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=scaled(1000, 5),
        runtime=scaled(5),
    params:
        code=code_digest("report"),
        templates=products.templates("report.html"),
        simulated=plan.simulated,
    script:
        "../../scripts/report.py"
