# How well does identifiability survive keeping a random share of the edges?

PROJECTION = settings["projection"] | pick(settings, "seed")


rule project:
    """Draw random shares of one dataset's edges."""
    input:
        subjects=lambda wildcards: CONNECTOMES if wildcards.dataset == "study" else [],
    output:
        draws=paths.part("projection", "{dataset}"),
    log:
        "logs/project/{dataset}.log",
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(600, 1.5),
        runtime=scaled(10, 0.005),
    params:
        code=code_digest("project"),
        options=pick(PROJECTION, "draws", "probabilities", "wanted_sd", "seed"),
    script:
        "../../scripts/project.py"


rule identify_sampled:
    """Measure the identification rate under edge sampling."""
    input:
        gate=GATE,
        subjects=CONNECTOMES,
    output:
        **products.IDENTIFICATION,
    log:
        "logs/identify_sampled.log",
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(800, 0.5),
        runtime=scaled(10, 0.001),
    params:
        code=code_digest("identify_sampled"),
        options=pick(
            PROJECTION, "identification_draws", "identification_subjects", "probabilities", "seed"
        ),
    script:
        "../../scripts/identify_sampled.py"


rule score_projection:
    """Tabulate the draws."""
    input:
        gate=GATE,
        draws=[paths.part("projection", name) for name in cohort.datasets],
    output:
        **products.PROJECTION,
    log:
        "logs/score_projection.log",
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(300),
        runtime=scaled(5),
    params:
        code=code_digest("score_projection"),
    script:
        "../../scripts/score_projection.py"
