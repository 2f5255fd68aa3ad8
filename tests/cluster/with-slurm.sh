#!/usr/bin/env bash
# Run a command beside a one-node SLURM cluster: tests/cluster/with-slurm.sh COMMAND...
# Needs root on Debian. The cluster has its own network, mounts and processes, listens on loopback
# only, and stops with the command. Exits with 77 when SLURM cannot be set up here.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
    unavailable() { echo "SLURM is not available: $1" >&2; exit 77; }
    namespaces=(unshare --net --mount --uts --pid --fork --mount-proc --kill-child)
    "${namespaces[@]}" true || unavailable "namespaces cannot be made"
    if ! command -v slurmctld slurmd sbatch munged ip | wc -l | grep -qx 5; then
        { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
            --no-install-recommends slurmctld slurmd slurm-client munge iproute2; } >/dev/null ||
            unavailable "Debian's packages cannot be installed"
    fi
    # Where the plugin finds a client but no controller, it stalls every start of Snakemake. So it
    # is installed for this command alone.
    plugin=$(mktemp -d)
    trap 'rm -rf "$plugin"' EXIT
    python -m pip install -q --no-deps --target "$plugin" -c "$(dirname "$0")/../../constraints.txt" \
        snakemake-executor-plugin-slurm snakemake-executor-plugin-slurm-jobstep ||
        unavailable "the executor plugin cannot be installed"
    PYTHONPATH=$plugin "${namespaces[@]}" bash "$0" --inside "$@"
    exit
fi
shift

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo
mount -t tmpfs tmpfs /etc/slurm
mount -t tmpfs tmpfs /run
mkdir -p /run/munge /run/slurm/{state,spool}
mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed

cat >/etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MpiDefault=none
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=64000
PartitionName=test Nodes=localhost Default=YES State=UP
CONF
slurmctld
slurmd -N localhost
timeout 60 srun true

status=0
HEATPRINT_TEST_SLURM=1 "$@" || status=$?
scontrol shutdown
exit $status
