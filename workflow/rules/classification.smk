# Which task is this brain doing?

CLASSIFICATION = settings["classification"]
CONTROL_TREES = {"control_trees": CLASSIFICATION["control"]["trees"]}


checkpoint choose_network:
    """Derive the bandwidth, the l1 penalties or the peaks from a few subjects."""
    input:
        unpack(choices.tuning_series),
    output:
        **products.TUNING,
        chosen=paths.chosen("classification"),
    log:
        "logs/choose_network.log",
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(1000, 100),
        runtime=scaled(30, 4),
    params:
        code=code_digest("choose_network"),
        options=choices.tuning,
    script:
        "../../scripts/choose_network.py"


rule describe_classes:
    """Audit the design, and average the heat features."""
    input:
        gate=GATE,
        subjects=FEATURES,
    output:
        **products.DESIGN,
    log:
        "logs/describe_classes.log",
    conda:
        "../../envs/analyses.yaml"
    threads: 1
    resources:
        mem_mb=scaled(1000),
        runtime=scaled(10, 0.001),
    params:
        code=code_digest("describe_classes"),
        classes=lambda _: [entry["name"] for entry in CLASSIFICATION["classes"]],
    script:
        "../../scripts/describe_classes.py"


rule classify:
    """Cross-validate one feature set, its surrogates and each class against itself."""
    input:
        subjects=FEATURES,
    output:
        fit=paths.part("classification", "{features}"),
    log:
        "logs/classify/{features}.log",
    conda:
        "../../envs/analyses.yaml"
    threads: 4 if CLASSIFICATION["times"] == "all" else 1
    resources:
        mem_mb=scaled(800, 1.5),
        runtime=scaled(20, 0.1),
    params:
        code=code_digest("classify"),
        validation=cohort.validation,
        options=pick(CLASSIFICATION, "trees", "permutations") | CONTROL_TREES,
    script:
        "../../scripts/classify.py"


rule score_classification:
    """Tabulate scores, intervals, comparisons and importance."""
    input:
        gate=GATE,
        subjects=FEATURES,
        fits=[paths.part("classification", name) for name in cohort.feature_sets],
    output:
        **products.CLASSIFICATION,
    log:
        "logs/score_classification.log",
    conda:
        "../../envs/analyses.yaml"
    threads: 1
    resources:
        mem_mb=scaled(1000),
        runtime=scaled(10, 0.001),
    params:
        code=code_digest("score_classification"),
        validation=cohort.validation,
        times=CLASSIFICATION["times"],
    script:
        "../../scripts/score_classification.py"


rule sweep_networks:
    """Describe one subject's windows under each setting of the sweep."""
    input:
        choices.wait_for("choose_network"),
        series=paths.subject_file("classification", "series"),
        features=paths.subject_file("classification", "features"),
    output:
        features=paths.subject_file("sweep", "features"),
    log:
        "logs/sweep_networks/sub-{subject}.log",
    group:
        choices.group
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(1000, 50),
        runtime=scaled(20, 4),
    params:
        code=code_digest("sweep_networks"),
        model=choices.networks,
        sweep=CLASSIFICATION["sweep"],
        times=CLASSIFICATION["times"],
    script:
        "../../scripts/sweep_networks.py"


rule sweep:
    """Classify under each setting of the sweep."""
    input:
        gate=GATE,
        subjects=subjects.cohort("sweep", "features"),
    output:
        **products.SWEEP,
    log:
        "logs/sweep.log",
    conda:
        "../../envs/analyses.yaml"
    threads: 1
    resources:
        mem_mb=scaled(800, 1),
        runtime=scaled(30, 0.1),
    params:
        code=code_digest("sweep"),
        validation=cohort.validation,
        options=pick(CLASSIFICATION["sweep"], "features") | CONTROL_TREES,
    script:
        "../../scripts/sweep.py"
