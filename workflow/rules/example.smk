# The bundled example. Its files are asked for only when no `input` is given.

EXAMPLE = [f"{layout.FOLDER}/{path}" for path in layout.subject_files()]


rule simulate:
    """Simulate one subject as HCP lays it out."""
    output:
        [directory(path) if path.endswith("EVs") else path for path in EXAMPLE[1:]],
        segmentation=EXAMPLE[0],
    log:
        "logs/simulate/sub-{subject}.log",
    localrule: True
    conda:
        "../../envs/images.yaml"
    threads: 1
    resources:
        mem_mb=scaled(300),
        runtime=scaled(5),
    params:
        code=code_digest("simulate"),
        effect=settings["example"]["effect"],
        seed=settings["seed"],
    script:
        "../../scripts/simulate.py"


rule simulate_atlas:
    """Write the example's cortical labels."""
    output:
        labels=f"{layout.FOLDER}/{layout.GLASSER}",
    log:
        "logs/simulate_atlas.log",
    localrule: True
    conda:
        "../../envs/images.yaml"
    threads: 1
    resources:
        mem_mb=scaled(300),
        runtime=scaled(5),
    params:
        code=code_digest("simulate_atlas"),
    script:
        "../../scripts/simulate_atlas.py"
