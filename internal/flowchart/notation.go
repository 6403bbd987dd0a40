package flowchart

import (
	"regexp"
	"strings"
)

// notation is how the source asks for a shape: by brackets, or by one of some names.
type notation struct {
	shape              shape
	open, close, names string
}

// notations lists longer brackets before those that they start with.
func notations() []notation {
	return []notation{
		{doubleCircle, "(((", ")))", "dbl-circ double-circle"},
		{circle, "((", "))", "circle circ"},
		{stadium, "([", "])", "stadium pill terminal"},
		{rounded, "(", ")", "rounded event"},
		{subroutine, "[[", "]]", "fr-rect subroutine subprocess subproc framed-rectangle"},
		{cylinder, "[(", ")]", "cyl cylinder database db"},
		{leanRight, "[/", "/]", "lean-r lean-right in-out"},
		{leanLeft, `[\`, `\]`, "lean-l lean-left out-in"},
		{trapezoid, "[/", `\]`, "trap-b trapezoid trapezoid-bottom priority"},
		{funnel, `[\`, "/]", "trap-t inv-trapezoid trapezoid-top manual"},
		{rectangle, "[", "]", "rect rectangle proc process"},
		{hexagon, "{{", "}}", "hex hexagon prepare"},
		{diamond, "{", "}", "diam diamond decision question"},
		{flag, ">", "]", "odd"},
	}
}

var (
	quoted     = regexp.MustCompile(`\A[ \t]*"([^"]*)"[ \t]*`)
	properties = regexp.MustCompile(`\A@\{((?:"[^"]*"|[^"}])*)\}`)
	property   = regexp.MustCompile(`\A\s*(shape|label)\s*:\s*(?:"([^"]*)"|([^,"'\n]+))\s*,?\s*`)
)

// nodeShape reads what follows a node's name, if that is a shape. The node keeps
// its present label where no other is given.
func (p *parser) nodeShape(present string) (s shape, label string, found bool) {
	if m := properties.FindStringSubmatch(p.rest); m != nil {
		if s, label, found = shapeByName(m[1], present); found {
			p.rest = p.rest[len(m[0]):]
		}
		return s, label, found
	}
	for _, n := range notations() {
		if inner, opened := strings.CutPrefix(strings.TrimLeft(p.rest, " \t"), n.open); opened {
			if text, rest, closed := enclosed(inner, n.close); closed {
				p.rest = rest
				return n.shape, labelOf(text), true
			}
		}
	}
	return 0, "", false
}

// shapeByName reads the inside of "@{ shape: cyl, label: Orders }".
func shapeByName(list, present string) (s shape, label string, found bool) {
	p, name := parser{rest: list}, ""
	label = present
	for m := p.take(property); m != nil; m = p.take(property) {
		if value := strings.TrimSpace(m[2] + m[3]); m[1] == "shape" {
			name = value
		} else {
			label = labelOf(value)
		}
	}
	for _, n := range notations() {
		if p.rest == "" && strings.Contains(" "+n.names+" ", " "+name+" ") {
			return n.shape, label, true
		}
	}
	return 0, "", false
}

// enclosed returns the text before a closing mark, and what follows the mark.
// Without quotes, the text is on one line and its brackets balance. Mermaid allows
// none there, but agents write "a[run()]" and it can mean only one thing.
func enclosed(source, closing string) (text, rest string, closed bool) {
	if m := quoted.FindStringSubmatch(source); m != nil {
		if rest, closed = strings.CutPrefix(source[len(m[0]):], closing); closed {
			return m[1], rest, true
		}
	}
	depth := 0
	for i := 0; i < len(source) && source[i] != '\n' && depth >= 0; i++ {
		switch {
		case depth == 0 && strings.HasPrefix(source[i:], closing):
			return source[:i], source[i+len(closing):], true
		case strings.IndexByte("([{", source[i]) >= 0:
			depth++
		case strings.IndexByte(")]}", source[i]) >= 0:
			depth--
		}
	}
	return "", "", false
}

var (
	// The groups are the tail, the line and the head. A link may stand on the line after its node.
	plainLink = regexp.MustCompile(`\A\s*([<ox]?)(?:(-{2,}|={2,})([>ox])|(-\.+-)([>ox]?)|(-{3,}|={3,}|~{3,}))`)
	// linkStart is what precedes the label in "a -- label --> b". The next three match the label and the rest.
	linkStart  = regexp.MustCompile(`\A\s*([<ox]?)(--|==|-\.)[ \t]*`)
	solidLabel = regexp.MustCompile(`\A("[^"]*"|[^\n]+?)[ \t]*(?:(-{2,})([>ox])|(-{3,}))`)
	thickLabel = regexp.MustCompile(`\A("[^"]*"|[^\n]+?)[ \t]*(?:(={2,})([>ox])|(={3,}))`)
	dotLabel   = regexp.MustCompile(`\A("[^"]*"|[^\n]+?)[ \t]*-?(\.+-)([>ox]?)()`)
	pipeLabel  = regexp.MustCompile(`\A[ \t]*\|(?:[ \t]*"([^"]*)"[ \t]*|([^|\n]*))\|`)
	space      = regexp.MustCompile(`\A\s*`)
)

// link reads a link, and consumes nothing if none follows that it can draw.
func (p *parser) link() (l link, found bool) {
	before := p.rest
	var tail, line string
	if m := p.take(plainLink); m != nil {
		tail, line, l.head = m[1], m[2]+m[4]+m[6], tip(m[3]+m[5])
		if m := p.take(pipeLabel); m != nil {
			l.label = labelOf(m[1] + m[2])
		}
	} else if start := p.take(linkStart); start != nil {
		finish := map[string]*regexp.Regexp{"--": solidLabel, "==": thickLabel, "-.": dotLabel}[start[2]]
		// An unfinished link must not take the next one for its label's end.
		if m := p.take(finish); m != nil && (quoted.MatchString(m[1]) || !strings.Contains(m[1], start[2]) && !strings.Contains(m[1], ";")) {
			tail, line, l.head = start[1], m[2]+m[4], tip(m[3])
			if q := quoted.FindStringSubmatch(m[1]); q != nil && q[0] == m[1] {
				m[1] = q[1]
			}
			l.label = labelOf(m[1])
		}
	}
	l.tail = tip(strings.Replace(tail, "<", ">", 1))
	l.stroke, l.length = strokeOf(line, l.head)
	// Mermaid ignores a tail that is unlike the head, which is hardly what its author meant.
	if line == "" || l.tail != noTip && l.tail != l.head || l.stroke == invisible && l.label != "" {
		p.rest = before
		return link{}, false
	}
	p.take(space)
	return l, true
}

// strokeOf reads a link's line, which spans one more rank for each mark beyond the least.
func strokeOf(line string, head tip) (s stroke, length int) {
	const longest = 4
	length = len(line) + len(head) - len("--")
	switch {
	case strings.Contains(line, "."):
		s, length = dotted, strings.Count(line, ".")
	case strings.Contains(line, "="):
		s = thick
	case strings.Contains(line, "~"):
		s = invisible
	}
	return s, min(length, longest)
}
