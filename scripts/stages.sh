# shellcheck shell=bash
# stage NAME starts a stage, and prints how long the last one took. So does the end of the script.
stage() {
	if [ -n "${stage_name:-}" ]; then
		echo "== $stage_name: $((SECONDS - stage_start)) s"
	fi
	stage_name=$1 stage_start=$SECONDS
	if [ -n "$stage_name" ]; then
		echo "== $stage_name"
	fi
}
trap 'stage ""' EXIT
