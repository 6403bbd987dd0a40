package planmode

import (
	"html"
	"regexp"
	"strings"
)

// inlineMarks are the characters that Markdown may use within a line, and then does not show.
const inlineMarks = "*_~`[]<>|\\"

var (
	// lineMarks are those of the quotes, items, tick box and heading that a line begins with.
	lineMarks = regexp.MustCompile(`^[\s>]*(?:(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s)?[\s>]*)*(?:#+\s)?`)
	fenceMark = regexp.MustCompile("^(?:(```+)[^`]*|(~~~+).*\n?)$")
	tableRule = regexp.MustCompile(`^[\s>:-]*\|[\s|:-]*$`)
	// inlineMarkup is code, an escape, an entity, a link's target, a line break or a single mark.
	inlineMarkup = regexp.MustCompile("``.+?``|`[^`]+`|" + `\\[[:punct:]]|&#?\w+;|\]\([^)]*\)|<br ?/?>|\b_+|_+\b|[*~\[\]<>|]`)
)

// shownText returns Markdown with spaces in place of what a reader is not shown,
// so that each offset stays. It is an estimate, which errs mostly about punctuation.
func shownText(markdown string) string {
	var shown strings.Builder
	fence, inTable := "", false
	for line := range strings.Lines(markdown) {
		rest := line[len(lineMarks.FindString(line)):]
		switch opening, bare := fenceMark.FindStringSubmatch(rest), strings.Trim(line, "> \t\r\n"); {
		case fence != "" && strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "":
			fence, rest = "", ""
		case fence != "":
			rest = line
		case opening != nil:
			fence, rest = opening[1]+opening[2], ""
		case !inTable && tableRule.MatchString(line):
			inTable, rest = true, ""
		default:
			inTable = inTable && strings.Contains(line, "|")
			rest = inlineMarkup.ReplaceAllStringFunc(rest, shownInline)
		}
		shown.WriteString(padded(rest, len(line)))
	}
	return shown.String()
}

// shownInline returns what is shown of a match of inlineMarkup, at the same length.
func shownInline(markup string) string {
	switch markup[0] {
	case '`':
		return strings.ReplaceAll(markup, "`", " ")
	case '\\':
		return " " + markup[1:]
	case '&':
		if decoded := html.UnescapeString(markup); len(decoded) <= len(markup) {
			return padded(decoded, len(markup))
		}
	}
	return padded("", len(markup))
}

// padded puts spaces before text, to make up size bytes.
func padded(text string, size int) string { return strings.Repeat(" ", size-len(text)) + text }
