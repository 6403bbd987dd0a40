package diffhtml

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"planroom/planmode"
)

const (
	// maxWholeHTML bounds the HTML of a whole file's lines, which can be forty times their text.
	maxWholeHTML = 4 << 20
	// A file is coloured in stretches, since package markdown colours no more than 32 KiB at once.
	// One ends at a top-level line once it has the usual size, and anywhere at the most.
	usualStretch, longestStretch = 16 << 10, 28 << 10
)

// Whole renders a file from its first line on, as far as the bound allows, and counts all of its lines.
// A long line is cut as in a diff, and has a note.
func (r *Renderer) Whole(path, text string) (rows []Row, total int) {
	var lines []*line
	for written := range strings.Lines(text) {
		l := newLine(Row{Line: planmode.Line{Old: 1, New: 1, Text: written}}, true)
		if l.notes = nil; l.cut {
			l.notes = []string{"line cut short"}
		}
		lines = append(lines, &l)
	}
	size := 0
	for rest := lines; len(rest) > 0; {
		stretch := rest[:stretchOf(rest)]
		r.colour(language(path), stretch)
		for _, l := range stretch {
			if size >= maxWholeHTML {
				return rows, len(lines)
			}
			row := Row{Line: planmode.Line{New: len(rows) + 1}, Index: len(rows), HTML: l.html(), Notes: l.notes}
			rows, size = append(rows, row), size+len(row.HTML)
		}
		rest = rest[len(stretch):]
	}
	return rows, len(lines)
}

// stretchOf returns how many of the lines to colour together. An unindented line
// after a blank one is seldom inside a comment or a string.
func stretchOf(lines []*line) int {
	size := 0
	for i, l := range lines {
		first, _ := utf8.DecodeRuneInString(l.text)
		if size >= longestStretch || size >= usualStretch && lines[i-1].text == "" && l.text != "" && !unicode.IsSpace(first) {
			return i
		}
		size += len(l.text) + 1
	}
	return len(lines)
}
