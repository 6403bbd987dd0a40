package diffhtml

import (
	"strings"

	"planroom/internal/markdown"
)

// line is a row on its way to being HTML.
type line struct {
	// tag marks its changed words: "ins", "del", or nothing for context.
	tag string
	// text is what is shown, which tokens spell out. cut means that the line has more.
	text    string
	cut     bool
	tokens  []markdown.Token
	changed []markdown.Span
	notes   []string
}

func (l line) html() string {
	var out strings.Builder
	at := 0
	for _, span := range l.changed {
		l.writeCode(&out, at, span.From)
		out.WriteString("<" + l.tag + ">")
		if words := l.text[span.From:span.To]; strings.Trim(words, " \t") == "" {
			writeBlanks(&out, words)
		} else {
			l.writeCode(&out, span.From, span.To)
		}
		out.WriteString("</" + l.tag + ">")
		at = span.To
	}
	l.writeCode(&out, at, len(l.text))
	return out.String()
}

// writeCode writes a stretch of the text in the colours of its tokens.
func (l line) writeCode(out *strings.Builder, from, to int) {
	// Lines wrap, so a deep indent hides nothing, and needs no warning from package markdown.
	if indent := min(len(l.text)-len(strings.TrimLeft(l.text, " \t")), to); from < indent {
		out.WriteString(l.text[from:indent])
		from = indent
	}
	end := 0
	for _, token := range l.tokens {
		if end += len(token.Text); end <= from || from >= to {
			continue
		}
		code := markdown.CodeText(l.text[from:min(end, to)])
		if token.Class != "" {
			code = `<span class="hl-` + token.Class + `">` + code + "</span>"
		}
		out.WriteString(code)
		from = end
	}
}

// writeBlanks lets the style sheet draw spaces as dots and tabs as arrows. A copy still gets the blanks.
func writeBlanks(out *strings.Builder, blanks string) {
	for blanks != "" {
		class, rest := "spaces", strings.TrimLeft(blanks, " ")
		if blanks[0] == '\t' {
			class, rest = "tab", blanks[1:]
		}
		out.WriteString(`<span class="` + class + `">` + blanks[:len(blanks)-len(rest)] + "</span>")
		blanks = rest
	}
}
