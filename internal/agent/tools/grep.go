package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"planroom/internal/textfile"
)

const (
	// maxMatches is how many lines one search returns, and maxMatchLine how many bytes of each.
	maxMatches   = 200
	maxMatchLine = 300
)

func grep() Tool {
	return define(Tool{
		Name: "grep", Effect: Reads,
		Description: "Find the lines that match a regular expression in the workspace's text files, as path:line:text. " +
			"It leaves out .git and what git ignores.",
	}, prepareGrep,
		parameter{name: "pattern", kind: "string", description: "A regular expression in RE2 syntax. Begin it with (?i) to ignore case."},
	)
}

func prepareGrep(env Env, args patternArguments) (Action, error) {
	if args.Pattern == "" || len(args.Pattern) > maxPath {
		return Action{}, fmt.Errorf("pattern must be a regular expression of 1 to %d bytes", maxPath)
	}
	pattern, err := regexp.Compile(args.Pattern)
	if err != nil {
		return Action{}, fmt.Errorf("%w; the syntax is RE2, where a backslash makes punctuation literal", err)
	}
	return Action{Run: func(ctx context.Context) (string, error) {
		var skipped []string
		s := &search{limit: maxMatches}
		s.visit = func(name string, entry fs.DirEntry) {
			if !entry.Type().IsRegular() {
				return
			}
			c, err := readText(s.root, name)
			if errors.Is(err, textfile.ErrEncoding) {
				c.text = string(c.data) // its ASCII can still match
			} else if err != nil && !errors.Is(err, textfile.ErrBinary) {
				skipped = append(skipped, name)
			}
			var number int
			for line := range strings.Lines(c.text) {
				number++
				line = strings.TrimRight(line, "\r\n")
				if pattern.MatchString(line) && !s.add(fmt.Sprintf("%s:%d:%s", name, number, clip(line, maxMatchLine))) {
					return
				}
			}
		}
		result, err := s.run(ctx, env)
		if err == nil && len(skipped) > 0 {
			result += fmt.Sprintf("[Too large or unreadable, so not searched: %d, such as %q. Use bash for those.]\n", len(skipped), skipped[0])
		}
		return result, err
	}}, nil
}
