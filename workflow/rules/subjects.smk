# One subject: images to series to networks and connectomes, and its page.


rule parcellate:
    """Average images over regions and tissues, in one pass."""
    input:
        subjects.images,
    output:
        means=paths.subject_file("{analysis}", "means"),
    log:
        "logs/parcellate/sub-{subject}_{analysis}.log",
    group:
        "subject"
    conda:
        "../../envs/images.yaml"
    threads: 1
    resources:
        mem_mb=scaled(600),
        runtime=scaled(5, 0.005),
    params:
        code=code_digest("parcellate"),
        options=subjects.averaging,
    script:
        "../../scripts/parcellate.py"


rule denoise:
    """Regress confounds, censor frames and judge quality."""
    input:
        tables=subjects.tables,
        means=subjects.means,
    output:
        series=paths.subject_file("{analysis}", "series"),
    log:
        "logs/denoise/sub-{subject}_{analysis}.log",
    group:
        "subject"
    conda:
        "../../envs/images.yaml"
    threads: 1
    resources:
        mem_mb=scaled(500, 12),
        runtime=scaled(5),
    params:
        code=code_digest("denoise"),
        options=subjects.denoising,
    script:
        "../../scripts/denoise.py"


rule networks:
    """Solve SINGLE at each peak, on real and surrogate series, and derive the features."""
    input:
        choices.wait_for("choose_network"),
        series=paths.subject_file("classification", "series"),
    output:
        features=paths.subject_file("classification", "features"),
    log:
        "logs/networks/sub-{subject}.log",
    group:
        choices.group
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(1000, 50),
        runtime=scaled(10, 2),
    params:
        code=code_digest("networks"),
        model=choices.networks,
        options=choices.features(),
        per_block=settings["classification"]["windows"] == "blocks",
        least_kept=settings["quality"]["min_window_kept"],
    script:
        "../../scripts/networks.py"


rule connectomes:
    """Compute the test and retest connectomes."""
    input:
        choices.wait_for("choose_length"),
        series=paths.subject_file("fingerprint", "series"),
    output:
        connectomes=paths.subject_file("fingerprint", "connectomes"),
    log:
        "logs/connectomes/sub-{subject}.log",
    group:
        choices.group
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(400, 8),
        runtime=scaled(5),
    params:
        code=code_digest("connectomes"),
        options=choices.connectomes,
    script:
        "../../scripts/connectomes.py"


rule subject_page:
    """Draw a subject's motion, series, coverage and windows."""
    input:
        unpack(subjects.bundles),
    output:
        page=paths.subject_page(),
    log:
        "logs/subject_page/sub-{subject}.log",
    group:
        choices.group
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(300, 3),
        runtime=scaled(5),
    params:
        code=code_digest("subject_page"),
        templates=products.templates("subject.html"),
    script:
        "../../scripts/subject_page.py"
