package markdown

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"html"
	"net/url"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
)

// jumps are the links that stay within a document. Only what one leads to gets
// an id, and no id holds any of the author's text.
type jumps struct {
	targets map[ast.Node]ast.Node
	ids     map[ast.Node]string
}

// findJumps pairs links with headings, and footnotes with their mentions.
func (r *renderer) findJumps() {
	r.targets, r.ids = map[ast.Node]ast.Node{}, map[ast.Node]string{}
	// A page may show the same text twice, so nothing in the text could make its ids unique.
	prefix := "doc-" + rand.Text()[:10]
	if r.marks != nil {
		prefix = r.marks.Prefix
	}
	join := func(from, to ast.Node) {
		r.targets[from] = to
		if r.ids[to] == "" {
			r.ids[to] = fmt.Sprintf("%s-place-%d", prefix, len(r.ids)+1)
		}
	}

	var slugs map[string]*ast.Heading
	// One definition can give its destination to thousands of links, so each is looked up once.
	found := map[string]*ast.Heading{}
	for _, link := range descendants[*ast.Link](r.root) {
		if len(link.Destination) > maxFragment || !bytes.HasPrefix(link.Destination, []byte("#")) {
			continue
		}
		if slugs == nil {
			slugs = r.slugs()
		}
		heading, known := found[string(link.Destination)]
		if !known {
			heading = slugs[slugMeantBy(unescape(link.Destination[1:]))]
			found[string(link.Destination)] = heading
		}
		if heading != nil {
			join(link, heading)
		}
	}

	all, notes := descendants[*footnote](r.root), map[string]*footnote{}
	for _, f := range all {
		if label := strings.ToLower(f.label); f.startsNote && notes[label] == nil {
			notes[label] = f
		}
	}
	for _, f := range all {
		if note := notes[strings.ToLower(f.label)]; !f.startsNote && note != nil {
			if r.targets[note] == nil {
				join(note, f)
			}
			join(f, note)
		}
	}
}

// slugs names every heading as GitHub does, which numbers those that repeat from 1.
func (d *document) slugs() map[string]*ast.Heading {
	headings, repeats := map[string]*ast.Heading{}, map[string]int{}
	for _, h := range descendants[*ast.Heading](d.root) {
		base := slugOf(strings.TrimSpace(d.plainText(h)))
		slug := base
		for headings[slug] != nil {
			repeats[base]++
			slug = fmt.Sprintf("%s-%d", base, repeats[base])
		}
		headings[slug] = h
	}
	return headings
}

// slugOf puts a title in lower case, with hyphens for its spaces and no other
// punctuation than those and underscores.
func slugOf(title string) string {
	return strings.Map(func(c rune) rune {
		switch {
		case c == ' ':
			return '-'
		case c == emojiStyle:
			return -1 // GitHub keeps this remnant of an emoji, and people who type a link do not
		case c == '-', unicode.In(c, unicode.Letter, unicode.Mark, unicode.Nd, unicode.Nl, unicode.Pc):
			return unicode.ToLower(c)
		}
		return -1
	}, title)
}

// slugMeantBy returns the slug that a link's fragment spells, in any case. It does not drop
// punctuation as [slugOf] does. A link that works does not show its fragment, so a looser match
// would let the fragment hide text from the reviewer.
func slugMeantBy(fragment string) string {
	decoded, err := url.PathUnescape(fragment)
	if err != nil {
		return fragment
	}
	return strings.ToLower(strings.Replace(decoded, string(emojiStyle), "", 1))
}

// idOf returns the id attribute of a node that a link leads to.
func (r *renderer) idOf(n ast.Node) string {
	if id := r.ids[n]; id != "" {
		return ` id="` + html.EscapeString(id) + `"`
	}
	return ""
}

// jump writes a label, as a link if the node leads somewhere in the document.
func (r *renderer) jump(from ast.Node, title string, label func()) {
	to := r.targets[from]
	if to == nil || r.inLink {
		label()
		return
	}
	r.write(`<a href="#`, html.EscapeString(r.ids[to]), `"`)
	if title != "" {
		r.write(` title="`, html.EscapeString(title), `"`)
	}
	r.inLink = true
	r.write(">")
	label()
	r.write("</a>")
	r.inLink = false
}

// headingText writes the content of a heading, after the place that links lead to.
// The heading's own id belongs to the outline.
func (r *renderer) headingText(h ast.Node) {
	if id := r.idOf(h); id != "" {
		r.write("<span", id, "></span>")
	}
	r.inlines(h)
}
