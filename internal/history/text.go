package history

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"planroom/internal/wire"
)

// A snippet has this many characters before its match, and after it.
const (
	leadLength  = 60
	trailLength = 140
	// snippetWindow is how many bytes on each side they are taken from.
	snippetWindow = 2048
)

// fold sets aside case, width, and the ways of composing a letter.
func fold(text string) string { return cases.Fold().String(norm.NFKC.String(text)) }

// notIn returns those of some folded terms that text does not have.
func notIn(text string, terms []string) []string {
	text = fold(text)
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return strings.Contains(text, term) })
}

// spaced puts one space between words, so that a phrase is found across a line's end.
func spaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// snippet returns a plan's text around the first of some folded terms that it has, or else its beginning.
func snippet(plan string, terms []string) wire.Snippet {
	// The marks stay only if they are part of what was found.
	text := spaced(headingMarks.ReplaceAllString(unmarked(plan), ""))
	if written := spaced(plan); len(notIn(text, terms)) == len(terms) && len(notIn(written, terms)) < len(terms) {
		text = written
	}
	folded, start, end := fold(text), 0, 0
	for _, term := range terms {
		if at := strings.Index(folded, term); at >= 0 {
			start, end = unfold(text, at, at+len(term))
			break
		}
	}
	before := []rune(text[max(0, start-snippetWindow):start])
	after := []rune(text[end:min(len(text), end+snippetWindow)])
	if len(before) > leadLength {
		before = before[len(before)-leadLength:]
		wholeWord := slices.Index(before[:leadLength/3], ' ') + 1
		before = append([]rune("…"), before[wholeWord:]...)
	}
	if len(after) > trailLength {
		after = append(after[:trailLength], '…')
	}
	return wire.Snippet{Before: string(before), Match: text[start:end], After: string(after)}
}

// unfold returns the span of text that folds to a span of fold(text). Folding changes lengths.
func unfold(text string, from, to int) (start, end int) {
	for folded := 0; folded < to && end < len(text); {
		if folded <= from {
			start = end
		}
		next := end + norm.NFKC.NextBoundaryInString(text[end:], true)
		if next == end+1 {
			folded++
		} else {
			folded += len(fold(text[end:next]))
		}
		end = next
	}
	return start, end
}

// spans are inline code, and strong emphasis.
var spans = regexp.MustCompile("`+([^`]+)`+|" + `\*\*([^*\s](?:[^*]*[^*\s])?)\*\*`)

// unmarked returns Markdown without its fences and the marks of its spans. Code stays as written.
func unmarked(plan string) string {
	var text strings.Builder
	fence := ""
	for line := range strings.Lines(plan) {
		bare := strings.TrimSpace(line)
		info := strings.TrimLeft(bare, "`~")
		switch marks := strings.TrimSuffix(bare, info); {
		case fence == "" && len(marks) >= 3 && !strings.Contains(info, "`"):
			fence = marks
		case fence == "":
			text.WriteString(unspanned(line))
		case info == "" && strings.HasPrefix(marks, fence):
			fence = ""
		default:
			text.WriteString(line)
		}
	}
	return text.String()
}

func unspanned(line string) string {
	return spans.ReplaceAllStringFunc(line, func(span string) string {
		if span[0] == '`' {
			return strings.Trim(span, "`")
		}
		return unspanned(strings.Trim(span, "*"))
	})
}

var headingMarks = regexp.MustCompile(`(?m)^#+ `)
