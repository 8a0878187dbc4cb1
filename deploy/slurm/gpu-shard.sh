#!/bin/bash
# Counts one shard on a card: sbatch --array=1-K gpu-shard.sh N K [FLAG...]
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --time=24:00:00
#SBATCH --requeue
set -euo pipefail
n=$1 shards=$2 shard=$SLURM_ARRAY_TASK_ID
shift 2

mkdir -p exports
nqueens count "$n" --double-check --plan-version 3 --shard "$shard/$shards" \
	--kernel cuda --db "$PWD/queens.db" "$@" >"exports/$shard.tmp"
mv "exports/$shard.tmp" "exports/$shard.jsonl"
