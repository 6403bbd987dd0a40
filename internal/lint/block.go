package lint

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"planroom/internal/markdown"
)

// block is a command, as a shell would read it.
type block struct {
	markdown.Command
	// file is nil if the script does not parse, and err says why. The parser refuses
	// a few things that a shell takes, so only the shell has the last word.
	file *syntax.File
	err  error
	// bashism says why a block that is marked sh needs bash. It is only a warning, since on some
	// machines sh is bash.
	bashism error
	usage
}

// parse reads a command as bash would. One that is marked sh is read as POSIX too, to find what
// needs bash.
func parse(command markdown.Command) block {
	b := block{Command: command}
	if b.file, b.err = parseAs(syntax.LangBash, command.Script); command.Shell == "sh" {
		switch file, err := parseAs(syntax.LangPOSIX, command.Script); {
		case b.err == nil:
			b.bashism = cmp.Or(err, b.firstBashCommand())
		case err == nil:
			b.file, b.err = file, nil
		}
	}
	if b.file != nil {
		b.usage = usageOf(b)
	}
	return b
}

// onlyInBash matches the start of a command that sh parses, and then fails to find or to carry out.
var onlyInBash = regexp.MustCompile(`\A(?:(?:\[\[|source|declare|pushd|popd|shopt|mapfile)\s|set\s[^;&|]*pipefail)`)

// firstBashCommand returns an error that quotes the first command which only bash has, or nil if
// there is none.
func (b block) firstBashCommand() error {
	for n := range syntax.Preorder(b.file) {
		if s, ok := n.(*syntax.Stmt); ok {
			if line := firstLine(b.Script[s.Position.Offset():]); onlyInBash.MatchString(line) {
				return fmt.Errorf("“%s”", quoted(line))
			}
		}
	}
	return nil
}

func parseAs(language syntax.LangVariant, script string) (*syntax.File, error) {
	file, err := syntax.NewParser(syntax.Variant(language)).Parse(depthLimiter{strings.NewReader(script)}, "")
	if err == nil {
		return file, nil
	}
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		return nil, fmt.Errorf("%.120s, in “%s”", e.Text, lineAt(script, e.Pos))
	}
	if e, ok := errors.AsType[syntax.LangError](err); ok {
		return nil, fmt.Errorf("%.120s, in “%s”", e.Feature, lineAt(script, e.Pos))
	}
	return nil, err
}

// depthLimiter stops a parser that has recursed too far. The parser has no limit of its
// own, and 100 KB of opening brackets would cost it half a gigabyte of stack.
type depthLimiter struct{ io.Reader }

func (d depthLimiter) Read(p []byte) (int, error) {
	const maxFrames = 4000
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New("it is nested hundreds of levels deep")
	}
	return d.Reader.Read(p)
}

// lineAt returns the line of a script that has a position, short enough to quote.
func lineAt(script string, at syntax.Pos) string {
	offset := min(int(at.Offset()), len(script))
	return quoted(script[strings.LastIndexByte(script[:offset], '\n')+1:])
}

// source returns the script's text of a node.
func (b block) source(n syntax.Node) string { return b.Script[n.Pos().Offset():n.End().Offset()] }

// quoted returns the first line of text, short enough to stand in a message.
func quoted(text string) string {
	const longest = 60
	line := strings.TrimSpace(firstLine(text))
	if short := fmt.Sprintf("%.*s", longest, line); short != line {
		return short + "…"
	}
	return line
}

// firstLine returns the start of text's first line. The bound keeps the work for
// a script of one long line in proportion to its length.
func firstLine(text string) string {
	const mostBytes = 400
	line, _, _ := strings.Cut(text[:min(len(text), mostBytes)], "\n")
	return strings.ToValidUTF8(line, "")
}
