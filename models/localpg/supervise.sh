# Usage: sh supervise.sh SCRATCH POSTGRES ARG...
#
# Runs PostgreSQL until standard input closes, which the kernel sees to when the parent dies, even of kill -9.
# Then removes the folder SCRATCH.
scratch=$1
shift
exec 4<&0
"$@" 4<&- &
server=$!
{
	read -r _ <&4
	# A server that has only just started ignores the first signal.
	while kill -INT "$server"; do sleep 1; done
} 3<&- >/dev/null 2>&1 &
watcher=$!
trap 'kill -INT "$server"' INT TERM HUP
# A signal ends the wait early.
while :; do
	wait "$server"
	status=$?
	kill -0 "$server" 2>/dev/null || break
done
kill "$watcher" 2>/dev/null
rm -rf "$scratch"
exit "$status"
