package flowchart

import (
	"html"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const (
	fontSize   = 14
	lineHeight = 18
)

var (
	lineBreak = regexp.MustCompile(`(?i:<br\s*/?>)|\\n`)
	styleTags = regexp.MustCompile(`(?i)<(?:b|i|em|strong|code|small)>([^<]*)</(?:b|i|em|strong|code|small)>`)
	boldMarks = regexp.MustCompile(`\*\*([^*]+)\*\*`)
	// Mermaid writes an entity as "#quot;" or "#35;", and passes on those of HTML.
	entity = regexp.MustCompile(`(?:&#?|#)(\w+);`)
)

// labelOf returns the plain text of a label, with "\n" between its lines. Bold and
// the like are dropped. Other tags stay text, as the "<T>" of "List<T>" should.
func labelOf(written string) string {
	if len(written) > 1 && written[0] == '`' && written[len(written)-1] == '`' {
		written = boldMarks.ReplaceAllString(written[1:len(written)-1], "$1")
	}
	written = styleTags.ReplaceAllString(lineBreak.ReplaceAllString(written, "\n"), "$1")
	return strings.TrimSpace(entity.ReplaceAllStringFunc(written, func(code string) string {
		standard := code
		if code[0] == '#' && unicode.IsDigit(rune(code[1])) {
			standard = "&" + code
		} else if code[0] == '#' {
			standard = "&" + code[1:]
		}
		if text := html.UnescapeString(standard); text == ";" || !strings.HasSuffix(text, ";") {
			return text
		}
		return code
	}))
}

// block is a label, broken into lines.
type block struct {
	lines []string
	size  point
}

// wrap breaks a label into lines of about equal length, and at most limit wide
// unless a single word is wider.
func wrap(label string, limit float64) block {
	var b block
	for line := range strings.Lines(label) {
		words := wordsOf(strings.Join(strings.Fields(line), " "))
		lines := fill(words, limit)
		for narrower := limit - fontSize; len(lines) > 1 && narrower > limit/2; narrower -= fontSize {
			if even := fill(words, narrower); len(even) == len(lines) {
				lines = even
			}
		}
		b.lines = append(b.lines, lines...)
	}
	for _, line := range b.lines {
		b.size = point{max(b.size.x, widthOf(line)), b.size.y + lineHeight}
	}
	return b
}

// wordsOf cuts text wherever a line may end: after a space, or before a wide letter.
func wordsOf(text string) (words []string) {
	start, previous := 0, ' '
	for i, r := range text {
		if i > 0 && (previous == ' ' || wide(r) && unicode.Is(unicode.Lo, r) && !unicode.Is(unicode.Hangul, r) && !unicode.Is(unicode.Ps, previous)) {
			words, start = append(words, text[start:i]), i
		}
		previous = r
	}
	return append(words, text[start:])
}

// fill puts as many words on each line as fit within limit.
func fill(words []string, limit float64) (lines []string) {
	line, used := "", 0.0
	for _, word := range words {
		if line != "" && used+widthOf(strings.TrimSpace(word)) > limit {
			lines, line, used = append(lines, strings.TrimSpace(line)), "", 0
		}
		line, used = line+word, used+widthOf(word)
	}
	return append(lines, line)
}

// widthOf estimates the width of text. The reader's font is unknown, so the
// figures suit the widest of the usual system fonts.
func widthOf(text string) float64 {
	ems := 0.0
	for _, r := range text {
		switch {
		case strings.ContainsRune(" iljI.,:;'|", r):
			ems += 0.31
		case strings.ContainsRune(`ftr()[]/\-!"`, r):
			ems += 0.4
		case strings.ContainsRune("mwMW@%", r):
			ems += 0.95
		case r >= 'a' && r <= 'z':
			ems += 0.61
		case r < unicode.MaxASCII:
			ems += 0.7
		case unicode.Is(unicode.Mn, r):
		case unicode.Is(unicode.So, r):
			ems += 1.3
		case wide(r), unicode.In(r, unicode.Sm, unicode.Pd):
			ems++
		default:
			ems += 0.72
		}
	}
	return ems * fontSize
}

func wide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}
