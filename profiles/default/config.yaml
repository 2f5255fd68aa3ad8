# Applies to every run from the root Snakefile. It overrides --profile, so share no key with one.
keep-going: true
rerun-incomplete: true
# Each rule has a digest of its code among its params, so a reinstall reruns nothing.
rerun-triggers: [mtime, params, input, software-env]
max-checksum-file-size: 0
scheduler: greedy
scheduler-subsample: 50
