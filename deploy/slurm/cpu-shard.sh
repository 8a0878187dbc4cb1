#!/bin/bash
# Counts one shard on processors: sbatch --array=1-K cpu-shard.sh N K [FLAG...]
#SBATCH --cpus-per-task=16
#SBATCH --mem-per-cpu=512M
#SBATCH --time=24:00:00
#SBATCH --requeue
set -euo pipefail
n=$1 shards=$2 shard=$SLURM_ARRAY_TASK_ID
shift 2

mkdir -p exports
nqueens count "$n" --double-check --plan-version 3 --shard "$shard/$shards" \
	--threads "${SLURM_CPUS_PER_TASK:-1}" --db "$PWD/queens.db" "$@" >"exports/$shard.tmp"
mv "exports/$shard.tmp" "exports/$shard.jsonl"
