# Fill in the account and the partition. Memory, time and threads come from the rules.
default-resources:
  slurm_account: null
  slurm_partition: null

executor: slurm
jobs: 200
retries: 2 # Each retry doubles a job's memory and time.
latency-wait: 60
# Job arrays stay off: one failing task would delete the outputs of all the others.
