package drift

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Past these bounds, globs and brace lists name no more files, which are then flagged.
const (
	maxGlobs = 200
	// maxGlobWork bounds the pairs of a pattern's byte and a path's that matching may have to compare.
	maxGlobWork = 1 << 28
	// maxChoices bounds the names that one brace list stands for, and maxAllChoices those of a whole text.
	maxChoices, maxAllChoices = 64, 4096
)

// globs are the patterns of one text.
type globs struct {
	list []glob
	// work counts towards maxGlobWork.
	work int
}

type glob struct {
	pattern string
	// literal is in every path that matches, and rules out most others cheaply.
	literal string
}

// add takes a name with stars in it. It may match at any depth unless it starts with a usual top folder.
func (g *globs) add(name string) {
	if len(g.list) == maxGlobs {
		return
	}
	var literal string
	for part := range strings.SplitSeq(name, "*") {
		if part = strings.Trim(part, "/"); len(part) > len(literal) {
			literal = part
		}
	}
	// Brackets are common in the names of routes' files, and rare in a plan's globs.
	pattern := strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "?", `\?`).Replace(name)
	if first, _, _ := strings.Cut(name, "/"); first != "**" && !isUsualFolder(first) {
		pattern = "**/" + pattern
	}
	if next := (glob{pattern, literal}); !slices.Contains(g.list, next) {
		g.list = append(g.list, next)
	}
}

func (g *globs) match(name string) bool {
	for _, glob := range g.list {
		if g.work += len(name); g.work > maxGlobWork {
			return false
		}
		if strings.Contains(name, glob.literal) {
			if g.work += len(name) * len(glob.pattern); doublestar.MatchUnvalidated(glob.pattern, name) {
				return true
			}
		}
	}
	return false
}

// expand returns up to limit of the names that a word's brace lists stand for.
func expand(word string, limit int) []string {
	names := []string{""}
	for {
		head, rest, _ := strings.Cut(word, "{")
		choices, tail, closed := strings.Cut(rest, "}")
		if !closed {
			head, choices = word, ""
		}
		var longer []string
		for _, name := range names {
			for choice := range strings.SplitSeq(choices, ",") {
				if len(longer) < limit {
					longer = append(longer, name+head+strings.TrimSpace(choice))
				}
			}
		}
		if names, word = longer, tail; !closed {
			return names
		}
	}
}
