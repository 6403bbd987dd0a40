package plandiff

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// The tags of lines that are neither headings nor rows.
const (
	proseLine = "div"
	codeLine  = "span"
)

// reader cuts a rendering into lines.
type reader struct {
	lines []*line
	boxes []*box
	tag   string
	// open is the line that words are added to, if one has begun.
	open *line
	// newItem says that the next line is the first of a list's item.
	newItem bool
}

func readLines(rendering string) ([]*line, error) {
	root, err := html.Parse(strings.NewReader("<body>" + rendering))
	if err != nil {
		return nil, fmt.Errorf("reading a rendered plan: %w", err)
	}
	r := reader{tag: proseLine}
	r.children(root, style{})
	r.endLine()
	return r.lines, nil
}

func (r *reader) children(parent *html.Node, s style) {
	for n := range parent.ChildNodes() {
		if n.Type == html.TextNode {
			r.text(n.Data, s)
		} else {
			r.element(n, s)
		}
	}
}

func (r *reader) element(n *html.Node, s style) {
	if hasClass(n, "drawn") {
		return // a diagram is compared by its source
	}
	switch n.Data {
	case "ul", "ol", "blockquote":
		r.block(n, &box{tag: n.Data, attributes: copied(n, "class") + copied(n, "dir")}, r.tag)
	case "li":
		r.item(n)
	case "p":
		r.block(n, &box{tag: "div", attributes: ` class="` + strings.TrimSpace("paragraph "+attribute(n, "class")) + `"` + copied(n, "dir")}, proseLine)
	case "h1", "h2", "h3", "h4", "h5", "h6":
		r.block(n, nil, n.Data)
	case "pre":
		r.block(n, &box{tag: "pre", attributes: ` class="code" dir="ltr"`}, codeLine)
	case "table":
		r.block(n, &box{tag: "table"}, "tr")
	case "tr":
		r.row(n)
	case "hr":
		r.endLine()
		r.add(word{html: "<hr>"})
		r.endLine()
	case "br":
		if r.tag == "tr" {
			r.add(word{html: "<br>"})
		} else {
			r.endLine()
		}
	case "div", "section", "details", "summary":
		r.endLine()
		switch {
		case hasClass(n, "fold"):
			r.block(n, &box{tag: "div", attributes: ` class="fold"`}, r.tag)
			return
		case n.Data == "summary" && hasClass(n.Parent, "fold"):
			s = s.within("b", "", "summary")
		case n.Data == "summary" || hasClass(n, "info"):
			s = s.within("span", ` class="info"`, "info")
		}
		r.children(n, s)
		r.endLine()
	default:
		r.inline(n, s)
	}
}

func (r *reader) inline(n *html.Node, s style) {
	switch {
	case hasClass(n, "box"), hasClass(n, "unseen"):
		var whole strings.Builder
		_ = html.Render(&whole, n) // to memory
		r.add(word{whole.String(), s})
		return
	case n.Data == "a" && strings.HasPrefix(attribute(n, "href"), "#"):
		// The id that it leads to differs between renderings. Its title is what the author wrote.
		r.children(n, s)
		if target := attribute(n, "title"); target != "" {
			r.text(" ("+target+")", s)
		}
		return
	case n.Data == "a":
		// Not a link: its address would be repeated for each change within it.
		s = s.within("u", "", fmt.Sprintf("%.8x", sha256.Sum256([]byte(attribute(n, "href")))))
	case n.Data == "del": // which here means removed
		s = s.within("s", "", "s")
	case n.Data == "em", n.Data == "strong", n.Data == "sup", n.Data == "code" && r.tag != codeLine:
		s = s.within(n.Data, copied(n, "dir"), n.Data)
	case n.Data == "span" && attribute(n, "class") != "":
		s = s.within("span", copied(n, "class")+copied(n, "dir"), "")
	}
	r.children(n, s)
}

func (s style) within(tag, attributes, meaning string) style {
	return style{s.open + "<" + tag + attributes + ">", "</" + tag + ">" + s.close, s.meaning + meaning}
}

// block reads an element whose lines have the tag, in b unless that is nil.
func (r *reader) block(n *html.Node, b *box, tag string) {
	r.endLine()
	boxes, outer := r.boxes, r.tag
	if b != nil {
		r.boxes = append(slices.Clip(boxes), b)
	}
	r.tag = tag
	r.children(n, style{})
	if r.newItem {
		r.beginLine() // an empty item is a line too
	}
	r.endLine()
	r.boxes, r.tag = boxes, outer
}

// item gives each item its number outright, since folds and removed items would upset the count.
func (r *reader) item(n *html.Node) {
	value, err := strconv.Atoi(attribute(n, "value"))
	if err != nil {
		value = 1
		for previous := n.PrevSibling; previous != nil; previous = previous.PrevSibling {
			if previous.Type == html.ElementNode {
				value, _ = strconv.Atoi(attribute(previous, "value"))
				value++
				break
			}
		}
		n.Attr = append(n.Attr, html.Attribute{Key: "value", Val: strconv.Itoa(value)})
	}
	b := &box{tag: "li"}
	if n.Parent.Data == "ol" {
		b.attributes = fmt.Sprintf(` value="%d"`, value)
	} else if hasClass(n, "task") {
		b.attributes = ` class="task"`
	}
	r.newItem = true
	r.block(n, b, proseLine)
}

func (r *reader) row(n *html.Node) {
	r.beginLine()
	row := r.open
	row.cells = nil
	for cell := range n.ChildNodes() {
		if cell.Type == html.ElementNode {
			row.cells, row.header = append(row.cells, nil), cell.Data == "th"
			row.cellAttributes = append(row.cellAttributes, copied(cell, "class"))
			r.children(cell, style{})
		}
	}
	if row.cells == nil {
		row.cells, row.cellAttributes = [][]word{nil}, []string{""}
	}
	if row.header {
		row.kind += " header"
		r.boxes[len(r.boxes)-1].header = row
	}
	r.endLine()
}

func (r *reader) text(text string, s style) {
	if r.tag == codeLine {
		r.code(text, s)
		return
	}
	for w := range split(text) {
		if strings.Trim(w, " \t\n") == "" && !strings.Contains(s.meaning, "code") {
			if r.open == nil {
				continue
			}
			w = " " // wrapping a paragraph anew changes nothing
		}
		r.add(word{html.EscapeString(w), s})
	}
}

func (r *reader) code(text string, s style) {
	for part := range strings.Lines(text) {
		part, ended := strings.CutSuffix(part, "\n")
		r.beginLine()
		for w := range split(part) {
			r.add(word{html.EscapeString(w), s})
		}
		if ended {
			r.endLine()
		}
	}
}

func (r *reader) add(w word) {
	r.beginLine()
	cell := &r.open.cells[len(r.open.cells)-1]
	*cell = append(*cell, w)
}

func (r *reader) beginLine() {
	if r.open != nil {
		return
	}
	var kind strings.Builder
	for _, b := range r.boxes {
		if b.tag != "div" { // a list that gains blank lines gains paragraphs, and reads the same
			kind.WriteString(b.tag + " ")
		}
	}
	if r.newItem || r.abutsCode() {
		kind.WriteString("first ")
	}
	r.open, r.newItem = &line{boxes: r.boxes, tag: r.tag, kind: kind.String() + r.tag, cells: [][]word{nil}}, false
	r.lines = append(r.lines, r.open)
}

// abutsCode reports whether the next line begins a code block right after
// another. With no language between them, nothing else says where the first
// ends, and only the first may be one that runs.
func (r *reader) abutsCode() bool {
	if r.tag != codeLine || len(r.lines) == 0 {
		return false
	}
	last := r.lines[len(r.lines)-1]
	return last.tag == codeLine && !slices.Equal(last.boxes, r.boxes)
}

func (r *reader) endLine() {
	if l := r.open; l != nil && l.tag == proseLine {
		if words := l.cells[0]; len(words) > 0 && words[len(words)-1] == (word{html: " "}) {
			l.cells[0] = words[:len(words)-1]
		}
	}
	r.open = nil
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(attribute(n, "class")), class)
}

// copied returns an attribute as markup, if n has it.
func copied(n *html.Node, key string) string {
	if value := attribute(n, key); value != "" {
		return " " + key + `="` + html.EscapeString(value) + `"`
	}
	return ""
}
