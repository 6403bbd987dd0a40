package markdown

import (
	"html"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

func (r *renderer) inlines(parent ast.Node) {
	// Adjacent texts are joined first: an entity or an emoji may span two.
	var pending []byte
	flush := func() {
		r.write(Text(unescape(pending)))
		pending = pending[:0]
	}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		t, ok := n.(*ast.Text)
		if !ok {
			flush()
			r.inline(n)
			continue
		}
		pending = append(pending, t.Segment.Value(r.source)...)
		switch {
		case t.SoftLineBreak() && r.reflow && !startsNote(t.NextSibling()) && r.wrappedAt(t.Segment.Stop):
			pending = append(pending, '\n')
		case t.SoftLineBreak(), t.HardLineBreak():
			flush()
			r.write("<br>\n")
		}
	}
	flush()
}

// line writes a line of inline Markdown that the document's own parse left as raw text.
func (r *renderer) line(text string) {
	outer := r.document
	var n ast.Node
	r.document, n = parseLine(text)
	r.inlines(n)
	r.document = outer
}

func (r *renderer) inline(n ast.Node) {
	switch n := n.(type) {
	case *ast.Emphasis:
		r.span([...]string{1: "em", 2: "strong"}[n.Level], n)
	case *east.Strikethrough:
		r.span("del", n)
	case *ast.CodeSpan:
		code := r.codeSpan(n)
		if r.inCell {
			code = strings.ReplaceAll(code, `\|`, "|")
		}
		r.write(`<code dir="ltr">`, reveal(code, true), "</code>")
	case *east.TaskCheckBox:
		if n.IsChecked {
			r.write(`<span class="box ticked" role="img" aria-label="Ticked"></span>`)
		} else {
			r.write(`<span class="box" role="img" aria-label="Not ticked"></span>`)
		}
	case *alert:
		r.alertTitle(n)
	case *footnote:
		r.footnote(n)
	case *ast.AutoLink:
		address := string(n.URL(r.source))
		if n.AutoLinkType == ast.AutoLinkEmail {
			address = "mailto:" + address
		}
		r.anchor(address, func() { r.write(Text(string(n.Label(r.source)))) })
	case *ast.Link:
		if !r.mayRepeat(n.Reference, n.Destination, n.Title) {
			r.inlines(n)
			return
		}
		if r.targets[n] != nil && !r.inLink {
			r.jump(n, unescape(n.Destination), func() { r.inlines(n) })
			r.target(n, nil, n.Title)
			return
		}
		r.anchor(unescape(n.Destination), func() { r.inlines(n) })
		r.target(n, n.Destination, n.Title)
	case *ast.Image:
		r.write(`<span class="image">Image: `)
		r.inlines(n)
		if r.mayRepeat(n.Reference, n.Destination, n.Title) {
			r.target(n, n.Destination, n.Title)
		}
		r.write("</span>")
	default:
		r.inlines(n)
	}
}

func (r *renderer) span(tag string, n ast.Node) {
	if r.spanDepth >= maxDepth {
		r.inlines(n)
		return
	}
	r.spanDepth++
	r.write("<", tag, ">")
	r.inlines(n)
	r.write("</", tag, ">")
	r.spanDepth--
}

// mayRepeat reports whether a definition may be copied to one more link. It is
// shown where it is defined in any case.
func (r *renderer) mayRepeat(reference *ast.ReferenceLink, destination, title []byte) bool {
	if reference == nil {
		return true
	}
	r.repeated += len(destination) + len(title)
	return r.repeated <= maxRepeated
}

// anchor writes a label, as a link if the address is one that is safe to follow.
func (r *renderer) anchor(address string, label func()) {
	if r.inLink || !followable(address) {
		label()
		return
	}
	r.inLink = true
	href := html.EscapeString(string(util.URLEscape([]byte(address), false)))
	r.write(`<a href="`, href, `" target="_blank" rel="noopener noreferrer nofollow">`)
	label()
	r.write("</a>")
	r.inLink = false
}

// followable reports whether an address is a mailto, http or https one. A relative address is not:
// it means a file beside the plan, and would lead into Planroom instead.
func followable(address string) bool {
	u, err := url.Parse(address)
	return err == nil && utf8.ValidString(address) && (u.Scheme == "mailto" || (u.Scheme == "http" || u.Scheme == "https") && u.Host != "")
}

// target shows where a link or image points, unless its text says so, and its title.
func (r *renderer) target(n ast.Node, destination, title []byte) {
	var parts []string
	if address := unescape(destination); address != "" && address != r.plainText(n) {
		parts = append(parts, address)
	}
	if len(title) > 0 {
		parts = append(parts, "“"+unescape(title)+"”")
	}
	if len(parts) > 0 {
		r.write(` <bdi class="aside">(`, Text(strings.Join(parts, " ")), ")</bdi>")
	}
}

func (d *document) codeSpan(n ast.Node) string {
	var code []byte
	for _, t := range descendants[*ast.Text](n) {
		code = append(code, t.Segment.Value(d.source)...)
	}
	return strings.ReplaceAll(string(code), "\n", " ")
}

// plainText returns the words of n without their markup.
func (d *document) plainText(n ast.Node) string { return d.textOf(n, "") }

// Unstyled returns a line of inline Markdown as plain text, in which code keeps its backticks.
func Unstyled(line string) string {
	d, n := parseLine(line)
	return d.textOf(n, "`")
}

// textOf returns the words of n, with no markup but a quote on each side of code.
func (d *document) textOf(n ast.Node, quote string) string {
	var words strings.Builder
	for _, n := range descendants[ast.Node](n) {
		switch n := n.(type) {
		case *ast.AutoLink:
			words.Write(n.Label(d.source))
		case *ast.Text:
			if value := n.Segment.Value(d.source); n.IsRaw() {
				words.WriteString(quote + string(value) + quote)
			} else {
				words.WriteString(unescape(value))
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				words.WriteByte(' ')
			}
		}
	}
	return words.String()
}

var escapePattern = regexp.MustCompile(`\\[[:punct:]]|&(?:#\d{1,7}|#[xX][[:xdigit:]]{1,6}|[[:alnum:]]{2,32});`)

// unescape resolves backslash escapes and entities.
func unescape(text []byte) string {
	return escapePattern.ReplaceAllStringFunc(string(text), func(escape string) string {
		if escape[0] == '\\' {
			return escape[1:]
		}
		if escape[1] == '#' {
			return html.UnescapeString(escape)
		}
		return string(util.ResolveEntityNames([]byte(escape)))
	})
}

// wrappedAt reports whether the line that holds offset seems to have been
// broken only for its length, so that the next one carries on its sentence.
func (d *document) wrappedAt(offset int) bool {
	const shortestWrapped = 50
	end := d.lineEnd(offset)
	if end == len(d.source) {
		return false
	}
	line := strings.TrimSpace(string(d.source[d.lineStart(offset):end]))
	next := strings.TrimLeft(string(d.source[end:d.lineEnd(end)]), " \t>")
	if utf8.RuneCountInString(line) < shortestWrapped {
		return false
	}
	if first, _ := utf8.DecodeRuneInString(next); unicode.IsLower(first) {
		return true
	}
	n, _ := readNumbering(next)
	last, _ := utf8.DecodeLastRuneInString(line)
	return !n.separated && !strings.ContainsRune(".:!?*。：！？", last) && !strings.HasPrefix(next, "**")
}
