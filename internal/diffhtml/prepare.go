package diffhtml

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"planroom/internal/markdown"
	"planroom/internal/plandiff"
)

// prepare works out the colours, changed words and notes of a hunk's rows.
func (r *Renderer) prepare(language string, rows []Row, allCRLF bool) []line {
	lines := make([]line, len(rows))
	var before, after []*line
	for i, row := range rows {
		lines[i] = newLine(row, allCRLF)
		if row.Old != 0 {
			before = append(before, &lines[i])
		}
		if row.New != 0 {
			after = append(after, &lines[i])
		}
	}
	// Each side is read as a text of its own, so that a comment or a string can span lines.
	if len(after) < len(lines) {
		r.colour(language, before)
	}
	r.colour(language, after)

	for rest := lines; len(rest) > 0; {
		removed := leading(rest, "del")
		added := leading(rest[len(removed):], "ins")
		markWords(removed, added)
		rest = rest[max(len(removed)+len(added), 1):]
	}
	return lines
}

func newLine(row Row, allCRLF bool) line {
	var l line
	switch {
	case row.Old == 0:
		l.tag = "ins"
	case row.New == 0:
		l.tag = "del"
	}
	text, ended := strings.CutSuffix(row.Text, "\n")
	crlf := ended && strings.HasSuffix(text, "\r")
	if crlf {
		text = text[:len(text)-1]
	}
	end := min(len(text), maxLineText)
	for end < len(text) && end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	l.text, l.cut = text[:end], end < len(text)
	if l.cut {
		l.notes = append(l.notes, fmt.Sprintf("line cut short: the patch has all %d characters", utf8.RuneCountInString(text)))
	}
	if !ended {
		l.notes = append(l.notes, "no newline at end of file")
	} else if crlf && !allCRLF {
		l.notes = append(l.notes, "CRLF")
	}
	return l
}

// leading returns the lines at the start that have a tag.
func leading(lines []line, tag string) []line {
	for i, l := range lines {
		if l.tag != tag {
			return lines[:i]
		}
	}
	return lines
}

func markWords(removed, added []line) {
	if len(removed) == 0 || len(added) == 0 {
		return
	}
	texts := func(lines []line) (all []string) {
		for _, l := range lines {
			all = append(all, l.text)
		}
		return all
	}
	for _, r := range plandiff.Rewordings(texts(removed), texts(added)) {
		before, after := &removed[r.Removed], &added[r.Added]
		before.changed, after.changed = r.Gone, r.New
		// What was cut off has not been compared.
		if r.Respaced && before.text != after.text && !before.cut && !after.cut {
			after.notes = append(after.notes, "whitespace only")
		}
	}
}

// colour gives each of a side's lines its tokens.
func (r *Renderer) colour(language string, lines []*line) {
	var source strings.Builder
	for _, l := range lines {
		source.WriteString(l.text + "\n")
		l.tokens = nil
	}
	for _, token := range r.highlighter.Tokens(language, source.String()) {
		for piece := range strings.Lines(token.Text) {
			text, ended := strings.CutSuffix(piece, "\n")
			lines[0].tokens = append(lines[0].tokens, markdown.Token{Class: token.Class, Text: text})
			if ended {
				lines = lines[1:]
			}
		}
	}
}

// language names a file's language as a fenced block would, which is mostly by its extension.
func language(file string) string {
	name := strings.ToLower(path.Base(file))
	switch name = name[strings.LastIndex(name, ".")+1:]; name {
	case "h":
		return "c"
	case "cc", "hpp":
		return "cpp"
	case "mjs", "cjs":
		return "js"
	case "ex", "exs":
		return "elixir"
	}
	return name
}
