# The workflow lives in workflow/. Starting from here also picks up profiles/default.
include: "workflow/Snakefile"


rule default:
    default_target: True
    input:
        rules.all.input,
