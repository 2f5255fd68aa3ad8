# Whose brain is this?

FINGERPRINT = settings["fingerprint"]
FINGERPRINT_FITS = [paths.part("fingerprint", name) for name in FINGERPRINT["connectomes"]]


checkpoint choose_length:
    """Find the length of the shortest scan."""
    input:
        series=subjects.cohort("fingerprint", "series"),
    output:
        chosen=paths.chosen("fingerprint"),
    log:
        "logs/choose_length.log",
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(300),
        runtime=scaled(10, 0.001),
    params:
        code=code_digest("choose_length"),
        pair=lambda _: pick(FINGERPRINT, "test", "retest"),
    script:
        "../../scripts/choose_length.py"


rule identify:
    """Measure the identifiability of one kind of connectome."""
    input:
        subjects=CONNECTOMES,
    output:
        fit=paths.part("fingerprint", "{connectome}"),
    log:
        "logs/identify/{connectome}.log",
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(800, 2),
        runtime=scaled(10, 0.02),
    params:
        code=code_digest("identify"),
        permutations=FINGERPRINT["permutations"],
        seed=settings["seed"],
    script:
        "../../scripts/identify.py"


rule score_fingerprint:
    """Tabulate identifiability."""
    input:
        gate=GATE,
        fits=FINGERPRINT_FITS,
    output:
        **products.FINGERPRINT,
    log:
        "logs/score_fingerprint.log",
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(1500),
        runtime=scaled(5),
    params:
        code=code_digest("score_fingerprint"),
    script:
        "../../scripts/score_fingerprint.py"


rule break_down:
    """Measure identifiability by network, across tasks and against scan length."""
    input:
        gate=GATE,
        subjects=CONNECTOMES,
    output:
        **products.BREAKDOWN,
    log:
        "logs/break_down.log",
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(600, 1),
        runtime=scaled(10, 0.01),
    params:
        code=code_digest("break_down"),
        options=lambda _: pick(FINGERPRINT, "tasks", "lengths"),
    script:
        "../../scripts/break_down.py"
