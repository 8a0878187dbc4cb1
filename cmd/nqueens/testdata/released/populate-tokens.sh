#!/usr/bin/env bash
# Fills the empty cluster in $NQUEENS_DB with runs that tokens counted, using the release whose program is $1.
# $2 is the URL of its gateway. It must have no worker. postgres-4.sql is a dump of the result.
set -uo pipefail
nqueens=$1 gateway=$2
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

work_as() { NQUEENS_TOKEN=$1 exec "$nqueens" worker --gateway "$gateway" --threads 1 --host "$2" --outbox "$scratch"; }

ada=$("$nqueens" tokens create ada)
work_as "$ada" adas-laptop &
"$nqueens" submit 10 --queens a1 --tasks 8 --wait                # 1: one token's word
"$nqueens" submit 11 --queens a1 --tasks 8 --double-check --wait # 2: the same, in both passes
kill $!
"$nqueens" count 9 --queens a1 --tasks 8 --host desktop # 3: no token's
"$nqueens" count 12 --queens a1 --tasks 8 --host faulty --db "$scratch/other.db"
"$nqueens" export 1 --db "$scratch/other.db" | sed -E 's/("task":0,"count":")/\18/; s/"checksum":"[0-9a-f]*",//' | "$nqueens" import -
"$nqueens" verify 4 --all --host desktop # 4: with a dispute that two kernels decided
"$nqueens" resume 4 --local --host desktop
