package markdown

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
)

// Plan renders the plan under review. Lines that were wrapped to fit an editor
// flow together again.
func Plan(text string) string { return render(text, true) }

// Message renders a chat message or the body of a step, keeping its line breaks.
func Message(text string) string { return render(text, false) }

// Inline renders one line of inline Markdown, such as a step's title. The
// result has no block elements and no anchors, so it can go in a link or a summary.
func Inline(text string) string {
	d, line := parseLine(text)
	r := renderer{document: d, inLink: true}
	r.inlines(line)
	return r.out.String()
}

// Code renders a code block, highlighted if the language is a common one.
func Code(language, source string) string {
	var r renderer
	r.code(language, strings.ReplaceAll(source, "\r\n", "\n"))
	return r.out.String()
}

// parseLine parses text as the content of a heading, where no block can start.
func parseLine(text string) (*document, ast.Node) {
	d := parse("# " + strings.NewReplacer("\r\n", " ", "\n", " ").Replace(text) + " #")
	return d, d.root.FirstChild()
}

func render(text string, reflow bool) string {
	r := renderer{document: parseForReading(text), reflow: reflow}
	return r.render(text)
}

func (r *renderer) render(text string) string {
	if r.tooDeep {
		return `<p class="aside">This text is nested too deeply to format, so it is shown as written.</p>` +
			"<div" + r.placeAt(Span{0, len(text)}) + ">" + Code("", text) + "</div>" + r.after(Span{0, len(text)})
	}
	if r.frontMatter != "" {
		r.write(`<details class="front-matter"`, r.placeAt(r.frontMatterSpan()))
		if !r.reflow {
			r.write(" open") // a message or a comment has none, and what looks like it must be read too
		}
		r.write("><summary>Front matter</summary>")
		r.code("yaml", r.frontMatter)
		r.write("</details>\n", r.after(r.frontMatterSpan()))
	}
	r.findJumps()
	r.blocks(r.root)
	return r.out.String()
}

// renderer writes HTML. Text from the source reaches it only through reveal,
// and an address only through html.EscapeString.
type renderer struct {
	*document
	out            strings.Builder
	reflow         bool
	inLink, inCell bool
	inFold         bool
	spanDepth      int
	repeated       int // bytes copied from link definitions
	looseLines     int
	diagrams       int // how many were tried
	highlighter    Highlighter
	jumps

	marks    *Marks // nil, except in a review
	outline  []Heading
	inStep   bool
	labelled int // the last step that was named
}

func (r *renderer) write(markup ...string) {
	for _, s := range markup {
		r.out.WriteString(s)
	}
}

func (r *renderer) blocks(parent ast.Node) { r.siblings(parent.FirstChild(), nil) }

// siblings writes the blocks from first up to end, or all the rest if end is nil. In a review,
// neighbours that belong to the same step share a wrapper that names it.
func (r *renderer) siblings(first, end ast.Node) {
	for n := first; n != end; {
		steps := r.stepsOf(n)
		if len(steps) == 0 {
			r.block(n)
			n = r.lastOf(n).NextSibling()
			continue
		}
		r.write("<div", r.wrapperDirection(n), r.stepAttributes(steps), ">")
		for ; n != end && slices.Equal(r.stepsOf(n), steps); n = r.lastOf(n).NextSibling() {
			r.inStep = true
			r.block(n)
			r.inStep = false
		}
		r.write("</div>\n")
	}
}

func (r *renderer) block(n ast.Node) {
	switch n := n.(type) {
	case *ast.Heading:
		r.element(fmt.Sprintf("h%d", n.Level), ` dir="auto"`+r.addToOutline(n)+r.place(n), n, r.headingText)
	case *ast.Paragraph:
		class := ""
		if isNote(n) {
			class = ` class="footnote"`
		}
		r.element("p", class+direction(n)+r.place(n), n, r.inlines)
	case *ast.TextBlock:
		if r.marks == nil {
			r.inlines(n)
		} else {
			r.element("p", ` class="tight"`+r.place(n), n, r.inlines)
		}
	case *ast.Blockquote:
		r.element("blockquote", alertClass(n)+direction(n), n, r.blocks)
	case *ast.List:
		r.list(n)
	case *ast.ThematicBreak:
		r.write("<hr", r.place(n), ">\n")
	case *east.Table:
		r.write(`<div class="table" tabindex="0" dir="auto"`, r.place(n), ">")
		r.element("table", "", n, r.rows)
		r.write("</div>\n")
	case *ast.FencedCodeBlock:
		r.fence(n)
	case *ast.CodeBlock:
		if isNote(n.PreviousSibling()) && isPlainProse(r.content(n)) { // the note's further paragraphs
			r.looseText(` class="footnote"`+r.place(n), r.content(n))
			break
		}
		r.write(`<div class="fence"`, r.place(n), ">")
		r.code("", r.content(n))
		r.write("</div>\n")
	case *ast.HTMLBlock:
		if f := r.folds[n]; f != nil {
			r.fold(n, f)
			return
		}
		source := r.content(n)
		if n.HasClosure() {
			source += string(n.ClosureLine.Value(r.source))
		}
		if r.inFold {
			r.looseText(r.place(n), source)
		} else {
			r.asWritten(r.place(n), source)
		}
	default:
		r.asWritten(r.place(n), r.content(n))
	}
	r.follow(n)
}

// follow writes what a review puts after a block.
func (r *renderer) follow(n ast.Node) {
	if r.marks != nil && isLeaf(n) {
		r.write(r.after(r.spanOf(n)))
	}
}

func (r *renderer) fence(n *ast.FencedCodeBlock) {
	info := r.info(n)
	writeSource := func() {
		if info != "" {
			r.write(`<div class="info" dir="ltr">`, Text(info), "</div>")
		}
		r.code(languageOf(info), r.content(n))
	}
	r.write(`<div class="fence"`, r.place(n), r.runAttribute(n), ">")
	if strings.EqualFold(info, "mermaid") { // with more after the language, it would be folded out of sight
		r.diagram(r.content(n), writeSource)
	} else {
		writeSource()
	}
	r.write("</div>\n")
}

func (r *renderer) element(tag, attributes string, n ast.Node, children func(ast.Node)) {
	r.write("<", tag, attributes, ">")
	children(n)
	r.write("</", tag, ">\n")
}

// direction lets a top-level block follow its script. Nested blocks inherit,
// because a browser skips text that has a direction of its own when it guesses.
func direction(n ast.Node) string {
	if n.Parent().Kind() == ast.KindDocument {
		return ` dir="auto"`
	}
	return ""
}

// asWritten shows source that Markdown would pass on or swallow.
func (r *renderer) asWritten(attributes, source string) {
	r.write(`<pre class="source" dir="ltr"`, attributes, ">", Text(strings.TrimRight(source, "\n")), "</pre>\n")
}

var laidOut = regexp.MustCompile("(?m)^(?:[ \t]*(?:[<|]|```|~~~)|[ \t]{4})")

// isPlainProse reports whether text has no lines of code, tables or HTML, which must keep their layout.
func isPlainProse(text string) bool { return !laidOut.MatchString(text) }

// looseText writes text that was meant as a paragraph, but that Markdown takes
// for HTML or indented code. A fence in it is no command, and is not drawn as one.
func (r *renderer) looseText(attributes, text string) {
	switch r.looseLines += strings.Count(text, "\n"); {
	case strings.TrimSpace(text) == "" && attributes == "":
	case !isPlainProse(text) || r.looseLines > maxLooseLines:
		r.asWritten(attributes, text)
	default:
		r.write(`<p dir="auto"`, attributes, ">")
		for i, line := range strings.Split(strings.TrimSpace(text), "\n") {
			if i > 0 {
				r.write("<br>\n")
			}
			r.line(line)
		}
		r.write("</p>\n")
	}
}

var itemNumber = regexp.MustCompile(`\A[ \t]*(\d{1,9})[.)]`)

// writtenNumber returns the digits that an item of an ordered list starts with.
func (d *document) writtenNumber(item ast.Node) string {
	if m := itemNumber.FindSubmatch(d.source[item.Pos():]); m != nil {
		return string(m[1])
	}
	return ""
}

// list numbers items as they are written, and counts on where a number repeats.
func (r *renderer) list(list *ast.List) {
	tag := "ul"
	if list.IsOrdered() {
		tag = "ol"
	}
	r.write("<", tag, direction(list), ">\n")
	previous := ""
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		attributes := ""
		if number := r.writtenNumber(item); number != previous {
			attributes, previous = ` value="`+number+`"`, number
		}
		if isTask(item) {
			attributes += ` class="task"`
		}
		outside := r.inStep
		if steps := r.stepsOf(item); len(steps) > 0 {
			attributes, r.inStep = attributes+r.stepAttributes(steps), true
		}
		r.element("li", attributes, item, r.blocks)
		r.inStep = outside
	}
	r.write("</", tag, ">\n")
}

func isTask(item ast.Node) bool {
	first := item.FirstChild()
	return first != nil && first.FirstChild() != nil && first.FirstChild().Kind() == east.KindTaskCheckBox
}

func (r *renderer) rows(table ast.Node) {
	r.inCell = true
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		tag := "td"
		if row.Kind() == east.KindTableHeader {
			tag = "th"
		}
		r.write("<tr>")
		for _, cell := range descendants[*east.TableCell](row) {
			r.element(tag, r.cellClass(cell), cell, r.inlines)
		}
		r.write("</tr>\n")
	}
	r.inCell = false
}

// cellClass returns a cell's class attribute. Only a long cell may be broken within
// a word, since a narrow table would otherwise squeeze every column to one letter.
func (d *document) cellClass(cell *east.TableCell) string {
	const longestShort = 20 // in bytes, which is about six characters of Chinese
	var classes []string
	if cell.Alignment != east.AlignNone {
		classes = append(classes, cell.Alignment.String())
	}
	if len(d.plainText(cell)) > longestShort {
		classes = append(classes, "long")
	}
	if classes == nil {
		return ""
	}
	return ` class="` + strings.Join(classes, " ") + `"`
}
