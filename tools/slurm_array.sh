#!/usr/bin/env bash
# One set from 16 jobs:  sbatch tools/slurm_array.sh omniflow --clips 10000 --out /shared/sets/homes
# Submit it from a shell in which `omniflow` works. Submit it again to finish what a time limit cut short.
#SBATCH --job-name=omniflow
#SBATCH --array=0-15
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=4G
#SBATCH --time=24:00:00
#SBATCH --requeue
exec omniflow generate "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
