# The watchdog of one command. It has a session of its own, so it goes on when
# the runner or the command is suspended. Its input is a pipe with these lines:
#
#   watch PID     from the command, which leads session PID, before it starts
#   run SECONDS   from the runner, several times a second
#   term          from the runner, to ask the command to end
#
# After a whole second without "run" it suspends the command, and the next "run"
# continues it. It kills the command when the silence has lasted SECONDS, unless
# that is 0, and when the pipe closes: the runner is done with it, or has died.
# $1 stands for SECONDS until the first "run".
#
# This runs outside any sandbox, so it takes no program from PATH.

# processes prints each process's id, parent, group and session.
processes() {
	if [ -r /proc/self/stat ]; then
		# A process can put a line break and false numbers in its name. So the id
		# comes from the file's name, and a line must be longer than a name can be.
		command -p grep '' /dev/null /proc/[0-9]*/stat |
			command -p sed -n 's|^/proc/\([0-9]*\)/stat:.*) . \([0-9]* [0-9]* [0-9]*\) [^)]\{32,\}$|\1 \2|p'
	else
		command -p ps -A -o pid= -o ppid= -o pgid= -o pgid= # the group stands for the session
	fi
}

# groups prints the command's process groups, as kill takes them. Programs such
# as timeout move to another group, and agents start their commands in another
# session, so a process counts if its session or its parent does.
groups() {
	table=$(processes) ours=' ' sessions=" $leader " found=" -$leader " known=
	while [ "$known" != "$ours" ]; do
		known=$ours
		set -- $table
		while [ $# -ge 4 ]; do
			if ! has "$ours" "$1" && { has "$sessions" "$4" || has "$ours" "$2"; }; then
				ours="$ours$1 " sessions="$sessions$4 "
				has "$found" "-$3" || found=" -$3$found"
			fi
			shift 4
		done
	done
	echo "$found"
}

has() {
	case $1 in *" $2 "*) return 0 ;; esac
	return 1
}

# events prints the input, a "tick" each second, and "end" if either stops.
events() {
	{ while command -p sleep 1; do echo tick; done; echo end; } &
	while read -r line; do echo "$line"; done
	echo end
}

# The runner may speak before the command does.
cancelled=
while read -r word leader || exit; [ "$word" != watch ]; do
	[ "$word" != term ] || cancelled=yes
done
[ -z "$cancelled" ] || kill -s KILL -- "-$leader"

# Signalled groups are remembered, since the parent that led to one may end first.
limit=$1 ticks=0 suspended= asked=
events | {
	while read -r word seconds; do
		case $word in
		run)
			[ -z "$suspended" ] || kill -s CONT -- $suspended
			limit=$seconds ticks=0 suspended=
			;;
		term)
			asked=$(groups)
			kill -s TERM -- $asked
			;;
		tick)
			silence=$ticks ticks=$((ticks + 1))
			if [ "$limit" -gt 0 ] && [ "$silence" -ge "$limit" ]; then break; fi
			# The second round catches a group that was made during the first.
			if [ "$silence" = 1 ] || [ "$silence" = 2 ]; then
				suspended="$suspended $(groups)"
				kill -s STOP -- $suspended
			fi
			;;
		*) break ;;
		esac
	done
	kill -s KILL -- $(groups) $suspended $asked
	kill -s KILL 0
}
