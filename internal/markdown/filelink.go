package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"
)

// maxFileLinks bounds the bytes that addresses add to a plan, where a short name may stand for a long path.
const maxFileLinks = 1 << 20

// FileLink is a mention of a file, within a run of text, and the address that opens it.
type FileLink struct {
	Span
	Href string
}

// FileFinder returns the mentions in a run of plain text, in order and apart. next is the
// text that follows. literal says that the run is all of a code span or of a link's target.
type FileFinder func(text, next string, literal bool) []FileLink

// linkFiles wraps the mentions of files in a rendered plan. It works on the HTML so that prose,
// code and cells are all treated alike, and it only adds tags: the text, which comments
// quote, stays the same. What lies outside the plan's blocks, such as a thread, is left alone.
func (r *renderer) linkFiles(rendered string) string {
	if r.marks.Files == nil {
		return rendered
	}
	find := r.marks.Files
	labels := map[string][]string{}
	for _, link := range descendants[*ast.Link](r.root) {
		target := unescape(link.Destination)
		labels[target] = append(labels[target], r.plainText(link))
	}
	pieces := cutHTML(rendered)
	var texts []*piece
	for i := range pieces {
		if pieces[i].text != "" {
			texts = append(texts, &pieces[i])
		}
	}
	for i, p := range texts {
		switch {
		case p.closed:
		case p.aside:
			linkTarget(texts[:i+1], labels, find)
		case i+1 < len(texts) && texts[i+1].block == p.block:
			p.links = find(p.text, texts[i+1].text, p.literal)
		default:
			p.links = find(p.text, "", p.literal)
		}
	}
	var out strings.Builder
	room := maxFileLinks
	for _, p := range pieces {
		p.links = slices.DeleteFunc(p.links, func(l FileLink) bool {
			room -= len(l.Href)
			return room < 0
		})
		p.writeTo(&out)
	}
	return out.String()
}

// linkTarget deals with the last of texts, which is the aside that shows where a Markdown link
// points. The link's label leads there and nowhere else, whichever file its own words name.
func linkTarget(texts []*piece, labels map[string][]string, find FileFinder) {
	aside, before := texts[len(texts)-1], texts[:len(texts)-1]
	target, _, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(aside.text, "("), ")"), " “")
	var label, href string
	if written := labels[target]; len(written) > 0 {
		label, labels[target] = written[0], written[1:]
	}
	_, line, _ := strings.Cut(label, ":") // as in [a.go:88](src/a.go)
	if found := find(target, ":"+line, true); len(found) == 1 && found[0].Span == (Span{0, len(target)}) {
		href = found[0].Href
	}
	spans := endingWith(before, label)
	if spans == nil && href != "" && strings.HasPrefix(aside.text, "(") {
		aside.links = []FileLink{{Span{1, 1 + len(target)}, href}}
	}
	for p, span := range spans {
		p.links = slices.DeleteFunc(p.links, func(l FileLink) bool { return l.To > span.From })
		if href != "" && !p.closed {
			p.links = append(p.links, FileLink{span, href})
		}
	}
}

// endingWith returns the parts of the last texts that spell a label, spacing aside, or nil if they do not.
func endingWith(texts []*piece, label string) map[*piece]Span {
	spans := map[*piece]Span{}
	label = strings.Join(strings.Fields(label), "")
	for _, p := range slices.Backward(texts) {
		text := strings.TrimRightFunc(p.text, unicode.IsSpace)
		for at := len(text); at > 0 && label != ""; {
			last, size := utf8.DecodeLastRuneInString(text[:at])
			if at -= size; unicode.IsSpace(last) {
				continue
			}
			var same bool
			if label, same = strings.CutSuffix(label, string(last)); !same {
				return nil
			}
			spans[p] = Span{at, len(text)}
		}
		if label == "" {
			break
		}
	}
	if label != "" || len(spans) == 0 {
		return nil
	}
	return spans
}

// piece is a tag or a run of text, as it was rendered.
type piece struct {
	raw string
	// text is unescaped, and is empty for a tag and outside the plan's blocks.
	text string
	surroundings
	links []FileLink
}

// surroundings are what the open elements say of a piece.
type surroundings struct {
	// block is the place among the pieces of the tag that opens its block, from 1, or zero outside any.
	block int
	// closed means that no link may go here, as inside another.
	closed              bool
	aside, pre, literal bool
}

func cutHTML(rendered string) (pieces []piece) {
	open := []surroundings{{}}
	for z := html.NewTokenizer(strings.NewReader(rendered)); z.Next() != html.ErrorToken; {
		p := piece{raw: string(z.Raw()), surroundings: open[len(open)-1]}
		switch t := z.Token(); {
		case t.Type == html.TextToken && p.block != 0:
			p.text = t.Data
		case t.Type == html.StartTagToken && !slices.Contains([]string{"br", "hr", "img", "input", "wbr", "col"}, t.Data):
			open = append(open, p.inside(t, len(pieces)+1))
		case t.Type == html.EndTagToken && len(open) > 1:
			open = open[:len(open)-1]
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// inside returns the surroundings of what an element holds.
func (s surroundings) inside(tag html.Token, place int) surroundings {
	for _, a := range tag.Attr {
		switch {
		case a.Key == "data-from":
			s.block = place
		case a.Key == "class" && (a.Val == "unseen" || a.Val == "info"):
			s.closed = true
		case a.Key == "class" && a.Val == "aside":
			s.aside = true
		}
	}
	s.closed = s.closed || tag.Data == "a" || tag.Data == "summary" || tag.Data == "svg"
	s.pre = s.pre || tag.Data == "pre"
	s.literal = tag.Data == "code" && !s.pre
	return s
}

func (p piece) writeTo(out *strings.Builder) {
	if len(p.links) == 0 {
		out.WriteString(p.raw)
		return
	}
	at := 0
	for _, l := range p.links {
		out.WriteString(html.EscapeString(p.text[at:l.From]))
		out.WriteString(`<a class="file-link" href="` + html.EscapeString(l.Href) + `">` + html.EscapeString(p.text[l.From:l.To]) + "</a>")
		at = l.To
	}
	out.WriteString(html.EscapeString(p.text[at:]))
}
