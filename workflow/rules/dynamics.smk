# Networks through time.

DYNAMICS = settings["dynamics"]


rule trajectories:
    """Solve SINGLE through one subject's runs."""
    input:
        choices.wait_for("choose_network"),
        series=paths.subject_file("classification", "series"),
    output:
        features=paths.subject_file("dynamics", "features"),
    log:
        "logs/trajectories/sub-{subject}.log",
    group:
        choices.group
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(1000, 50),
        runtime=scaled(20, 4),
    params:
        code=code_digest("trajectories"),
        model=choices.networks,
        options=choices.features() | DYNAMICS | pick(settings["quality"], "min_window_kept"),
    script:
        "../../scripts/trajectories.py"


rule decode:
    """Classify at each time from block onset."""
    input:
        gate=GATE,
        subjects=TRAJECTORIES,
    output:
        **products.DYNAMICS,
    log:
        "logs/decode.log",
    conda:
        "../../envs/analyses.yaml"
    threads: 1
    resources:
        mem_mb=scaled(800, 0.5),
        runtime=scaled(20, 0.02),
    params:
        code=code_digest("decode"),
        validation=cohort.validation,
        features=DYNAMICS["features"],
    script:
        "../../scripts/decode.py"
