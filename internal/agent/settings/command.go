package settings

import (
	"path/filepath"
	"regexp"
	"strings"
)

// Command is how an agent runs the hook. It has no place for a token.
type Command struct {
	Agent Agent
	// Program is the absolute path of planroom, so that no PATH can lose it.
	Program string
	// Server may be empty, which leaves the choice to the hook.
	Server string
	// Flags holds the hook's --check, --check-timeout, --no-diff and --patience, with their values.
	Flags []string
}

// String returns the command for a POSIX shell, which Claude Code uses on Windows too.
func (c Command) String() string {
	line := c.program() + " hook " + c.Agent.Command
	if c.Server != "" {
		line += " --server " + quote(c.Server)
	}
	for _, argument := range c.Flags {
		line += " " + quote(argument)
	}
	return line
}

func (c Command) program() string { return quote(filepath.ToSlash(c.Program)) }

const word = `(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+`

var (
	plainWord = regexp.MustCompile(`^[\w/.:@+-]+$`)
	hookLine  = regexp.MustCompile(`^(` + word + `) hook (\w+)(?: --(?:server|check|check-timeout|patience)[ =]` + word + `| --no-diff)*$`)
)

func quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// replaces reports whether a line is this command as any planroom wrote it,
// from whichever folder and with whichever of its flags.
func (c Command) replaces(line string) bool {
	match := hookLine.FindStringSubmatch(line)
	if match == nil || match[2] != c.Agent.Command {
		return false
	}
	name := match[1][strings.LastIndexByte(match[1], '/')+1:]
	return match[1] == c.program() || strings.HasPrefix(strings.TrimLeft(name, `'"`), "planroom")
}
