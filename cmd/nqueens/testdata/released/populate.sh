#!/usr/bin/env bash
# Fills the empty database $NQUEENS_DB with a run in every state, using the release whose program is $1.
# The fixtures beside this file are SQL dumps of the result, and what that release said of it.
set -uo pipefail
nqueens=$1
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# export_of HOST FLAGS... prints the export of a count made elsewhere.
export_of() {
	rm -f "$scratch"/other.db*
	"$nqueens" count "${@:2}" --host "$1" --db "$scratch/other.db" >/dev/null
	"$nqueens" export 1 --db "$scratch/other.db"
}
spoil_task_0() { sed -E 's/("task":0,"count":")/\18/'; }
half() { head -n 5; }

"$nqueens" count 10 --tasks 8 --host laptop # 1: done, and partly confirmed
"$nqueens" verify 1 --sample 3 --host desktop
export_of laptop 11 --tasks 8 | half | "$nqueens" import - # 2: paused
"$nqueens" pause 2
export_of laptop 12 --kind distinct --tasks 20 | half | "$nqueens" import - # 3: cancelled
"$nqueens" cancel 3
"$nqueens" count 12 --queens a1 --tasks 8 --host laptop # 4: with an open dispute
export_of other 12 --queens a1 --tasks 8 | spoil_task_0 | "$nqueens" import -
export_of faulty 11 --queens a1 --tasks 8 | spoil_task_0 | "$nqueens" import - # 5: with a settled one
"$nqueens" verify 5 --all --host laptop
export_of third 10 --queens a1 --tasks 8 --double-check | spoil_task_0 | "$nqueens" import - # 6: being rechecked
"$nqueens" count 9 --tasks 8 --host stolen # 7: reopened by a distrust
"$nqueens" workers distrust stolen
timeout -s KILL 0.7 "$nqueens" count 15 --method prefix --tasks 60 --threads 1 --host laptop # 8: killed at work
# 9: to be marked failed in SQL. On Postgres, also submit a run and kill a scheduler that has queued its tasks.
"$nqueens" import - < <(export_of laptop 9 --method prefix --tasks 8 | half)
