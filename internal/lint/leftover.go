package lint

import (
	"path"
	"slices"
	"strings"

	"planroom/planmode"
)

// leftover is a change that a block makes to its shell. In a terminal it would
// last, but Runbook ends each block's shell with the block.
type leftover struct {
	kind kind
	// name tells it from others of its kind, and source is how the script says it.
	name, source string
	// target is a folder's path from where its block started.
	target string
	// inPassing says that a change of folder is joined to its command with &&.
	inPassing bool
	// after counts the programs that its block had run before it, and unused says that it ran no more.
	after  int
	unused bool
}

type kind int

const (
	folder kind = iota
	variable
	exported
	function
	// environment is a change that the script does not spell out, such as sourcing a file.
	environment
	// login is a shell on another machine or as another user.
	login
)

// maxLeftovers bounds the work for each block. The latest are the ones that are kept.
const maxLeftovers = 100

// leftovers are what the blocks so far have left, oldest first, without those that have had their
// warning.
type leftovers []leftover

// record adds what a block leaves. Each leftover replaces an earlier one of the same kind and name.
func (all *leftovers) record(b block) {
	for _, l := range b.left[max(0, len(b.left)-maxLeftovers):] {
		l.unused = l.after == len(b.programs)
		*all = slices.DeleteFunc(*all, func(old leftover) bool { return old.kind == l.kind && old.name == l.name })
		if l.kind != folder || l.target != "." {
			*all = append(*all, l)
		}
	}
	*all = (*all)[max(0, len(*all)-maxLeftovers):]
}

// warnOfMissed warns of the leftovers that a block counts on, and forgets them so that each is told once.
func (all *leftovers) warnOfMissed(b block) (warnings []planmode.Warning) {
	var others []string
	*all = slices.DeleteFunc(*all, func(l leftover) bool {
		if !l.missedBy(b) {
			return false
		}
		switch l.kind {
		case folder:
			warnings = append(warnings, warning(planmode.WarnShellState,
				"This would start in the workspace, not where “%s” led, as each block has its own shell. "+
					"Repeat that cd in each block that needs it. If none does, put it and its commands in parentheses.", quoted(l.source)))
		case login:
			warnings = append(warnings, loginWarning(l.source))
		default:
			others = append(others, "“"+quoted(l.source)+"”")
		}
		return true
	})
	if others != nil {
		const mostNamed = 5
		warnings = append(warnings, warning(planmode.WarnShellState,
			"This would run without %s from an earlier block, as each has its own shell. "+
				"Repeat that in every block that needs it, or join the blocks.", strings.Join(others[:min(len(others), mostNamed)], ", ")))
	}
	return warnings
}

func loginWarning(command string) planmode.Warning {
	return warning(planmode.WarnShellState,
		"The commands after “%s” would run here, as the runner's user, and not in the shell that it opens. "+
			"Give them to it as its arguments.", quoted(command))
}

// missedBy reports whether a later block might do something else if the leftover had lasted. Any
// program may read any exported variable, so a block that runs one is taken to miss it.
func (l leftover) missedBy(b block) bool {
	runs := len(b.programs) > 0
	redone := slices.Contains(b.prefixed, l.name) ||
		slices.ContainsFunc(b.left, func(own leftover) bool { return own.kind == l.kind && own.name == l.name })
	switch l.kind {
	case folder:
		return b.worksInPlace || l.precedes(b)
	case variable:
		return slices.Contains(b.reads, l.name) || l.name == "PATH" && runs && !redone
	case exported:
		// A locale is usually meant only for the commands of its own block, if that ran any.
		locale := l.name == "LANG" || strings.HasPrefix(l.name, "LC_")
		return slices.Contains(b.reads, l.name) || runs && !redone && (l.unused || !locale)
	case function:
		return slices.Contains(b.programs, l.name) && !redone
	case environment:
		return (runs || len(b.reads) > 0) && !redone
	default:
		return runs && l.unused
	}
}

// precedes reports whether the first cd of a later block may be meant to start from the folder that
// l led to.
func (l leftover) precedes(b block) bool {
	switch to := b.firstMove; {
	case to == "", anchored(to), strings.HasPrefix(path.Clean(to)+"/", l.target+"/"):
		return false
	case to == "-", strings.HasPrefix(to, ".."):
		return true
	default:
		// "cd api && make" and then "cd web && make" are written for shells of their own.
		return !l.inPassing || !b.movesInPassing
	}
}
