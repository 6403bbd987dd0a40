package drift

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// scanner finds the mentions in one line of a text after another.
type scanner struct {
	found []mention
	tree  tree
	// fence is the run of backticks or tildes that opened the code block which the line is in.
	fence string
	// choices counts the names that brace lists have stood for.
	choices int
}

// mentions yields all that may be a name in text, which is Markdown.
func mentions(text string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		var s scanner
		// A command that goes on over several lines is read as one.
		lines := strings.Split(strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r", "").Replace(norm.NFC.String(text)), "\n")
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Trim(line, " \t│|\u00a0") == "" })
		for i, line := range lines {
			var next string
			if i+1 < len(lines) {
				next = lines[i+1]
			}
			s.found = s.found[:0]
			s.line(line, next)
			for _, m := range s.found {
				if !yield(m) {
					return
				}
			}
		}
	}
}

// line reads one line as a fence, an entry of a tree, code or prose. next is the line after it,
// which shows whether an entry is a folder with others below it.
func (s *scanner) line(line, next string) {
	bare := strings.TrimSpace(strings.TrimLeft(line, " \t>"))
	info := strings.TrimLeft(bare, "`~")
	fence := bare[:len(bare)-len(info)]
	switch {
	case s.fence == "" && len(fence) >= 3 && !strings.Contains(info, "`"):
		s.fence, s.tree = fence, nil
		s.code(info)
		return
	case s.fence != "" && strings.HasPrefix(fence, s.fence) && info == "":
		s.fence, s.tree = "", nil
		return
	}
	if paths, rest, listed := s.tree.read(line, next, s.fence != ""); listed {
		for _, path := range paths {
			s.add(path, setting{literal: true})
		}
		s.code(rest)
	} else if s.fence != "" {
		s.code(line)
	} else {
		s.prose(unlink(line))
	}
}

// prose reads a line outside any code block.
func (s *scanner) prose(line string) {
	parts := strings.Split(line, "`")
	var previous string
	var marked bool
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			following, _ := cutWord(strings.TrimLeft(parts[i+1], " "))
			s.span(part, setting{literal: true, marked: marked, calledFolder: isFolderNoun(previous) || isFolderNoun(unmark(following))})
			previous, marked = "", false
			continue
		}
		var running bool
		for _, w := range words(part) {
			text := unmark(w.text)
			if text == "" {
				continue
			}
			// With no backticks, a command ends at the first ordinary word that is not a flag's value.
			running = startsRun(previous, text) || running && (strings.ContainsAny(text, "/.-") || strings.HasPrefix(previous, "-"))
			s.proseWord(text, setting{marked: marked, narrow: running, doubtful: running || strings.HasPrefix(w.after, "()")})
			previous, marked = text, isMarker(text) && strings.IndexAny(w.after, ":]：") == 0
		}
	}
}

// proseWord adds a word of prose, and what else it may stand for, as README does for README.md.
func (s *scanner) proseWord(text string, at setting) {
	s.add(text, at)
	if isDocument(text) {
		s.add(text, setting{literal: true, doubtful: true})
		s.add(text+".md", setting{doubtful: true})
	}
	if !strings.ContainsFunc(text, unspaced) {
		return
	}
	// Where a sentence has no spaces, any of its letters may or may not be part of the name.
	at.narrow = true
	s.add(strings.TrimRightFunc(text, unspaced), at)
	for part := range strings.FieldsFuncSeq(text, unspaced) {
		if !strings.HasPrefix(part, "/") {
			s.add(part, at)
		}
	}
}

// span reads what is between backticks: a name, which may have spaces, or a piece of code.
func (s *scanner) span(text string, at setting) {
	text = strings.TrimSpace(text)
	name := position.ReplaceAllString(text, "")
	found := words(name)
	if len(found) == 1 && found[0].after == "" && !strings.HasPrefix(name, "$ ") {
		s.add(found[0].text, at)
		return
	}
	if !strings.Contains(name, "://") {
		at.doubtful, at.narrow = true, strings.Contains(name, "*")
		s.add(name, at)
	}
	s.code(text)
}

// code reads a command, or a line of a program.
func (s *scanner) code(line string) {
	var previous string
	var running, changing bool
	for _, w := range words(line) {
		running = running || startsRun(previous, w.text) || previous == "" && (isInterpreter(w.text) || strings.HasPrefix(w.text, "./"))
		changing = changing || changesFolders(w.text)
		// In a program, reply.json is more likely a field than a file.
		field := !strings.Contains(w.text, "/") && (strings.IndexAny(w.after, "(),;[") == 0 || strings.Contains(line[:min(len(line), maxName)], " = "))
		s.add(w.text, setting{narrow: running || !changing, literal: changing, doubtful: running || field})
		if previous = w.text; strings.ContainsAny(w.after, "&|;>") {
			previous, running, changing = "", false, false
		}
	}
}

// add keeps a word if it can be a name, or each name that its brace lists stand for.
func (s *scanner) add(text string, at setting) {
	if len(text) > maxName {
		return
	}
	names := []string{text}
	if strings.Contains(text, "{") {
		names = expand(text, min(maxChoices, maxAllChoices-s.choices))
		s.choices += len(names)
	}
	for _, name := range names {
		if m, ok := mentionOf(name, at); ok {
			s.found = append(s.found, m)
		}
	}
}
