# Runs its arguments beside a watchdog. This shell leads a new session, so $$
# names the session and its first process group.
#
# Descriptor 3 is a pipe whose other end only the runner holds. It closes when
# the runner is done with the command or dies, and the watchdog then kills what
# is left. The second fork keeps the watchdog out of the command's children.
# The trap comes before that fork, since the command may be signalled at once.
(trap '' HUP INT TERM; (
	read -r _ <&3
	# Programs such as timeout move to a process group of their own. Where there
	# is a /proc, the fields after a name are state, parent, group and session.
	# This runs outside any sandbox, and the command may have written to PATH.
	for group in $(command -p cat /proc/[0-9]*/stat | LC_ALL=C command -p sed -n "s/^.*) . [0-9]* \([0-9]*\) $$ [^)]*\$/\1/p"); do
		[ "$group" = $$ ] || kill -s KILL -- "-$group"
	done
	kill -s KILL 0
) 2>/dev/null &)
exec "$@" 3<&-
