# Fingerprints without parcels.


checkpoint choose_edges:
    """Derive the number of edges for the wanted precision from a pilot."""
    input:
        choices.wait_for("choose_length"),
        choices.pilot_scans,
    output:
        chosen=paths.chosen("vertices"),
    log:
        "logs/choose_edges.log",
    conda:
        "../../envs/images.yaml"
    threads: 1
    resources:
        mem_mb=scaled(1500, 0.1),
        runtime=scaled(10, 0.002),
    params:
        code=code_digest("choose_edges"),
        options=choices.pilot,
    script:
        "../../scripts/choose_edges.py"


rule vertex_edges:
    """Correlate one subject's vertices on the sampled edges."""
    input:
        choices.wait_for("choose_length"),
        choices.wait_for("choose_edges"),
        subjects.dense_scans,
    output:
        edges=paths.subject_file("vertices", "edges"),
    log:
        "logs/vertex_edges/sub-{subject}.log",
    group:
        choices.group
    conda:
        "../../envs/images.yaml"
    threads: 1
    resources:
        mem_mb=scaled(600, 1.2),
        runtime=scaled(5, 0.005),
    params:
        code=code_digest("vertex_edges"),
        options=choices.vertex_edges,
    script:
        "../../scripts/vertex_edges.py"


rule score_vertices:
    """Estimate Idiff, with its standard error."""
    input:
        gate=GATE,
        subjects=VERTEX_EDGES,
    output:
        **products.VERTICES,
    log:
        "logs/score_vertices.log",
    conda:
        "../../envs/subjects.yaml"
    threads: 1
    resources:
        mem_mb=scaled(500, 5),
        runtime=scaled(10, 0.002),
    params:
        code=code_digest("score_vertices"),
    script:
        "../../scripts/score_vertices.py"
