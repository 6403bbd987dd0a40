package markdown

import (
	"slices"

	"github.com/yuin/goldmark/ast"
)

// step is the text from a mark up to an offset.
type step struct {
	*mark
	end int
}

// divide returns the steps of a run, or the whole plan if there is no run. A step
// that its author numbered or listed keeps all that is in it. One that the reader
// made out of a heading or the whole plan loses its contingencies.
func (o *outline) divide(r run) []step {
	if r == nil {
		return o.withoutContingencies(step{o.wholePlan(), len(o.source)})
	}
	if r[0].form != formSubheading && r[0].form != formFile {
		return o.spans(r)
	}
	var steps []step
	for _, s := range o.spans(r) {
		steps = append(steps, o.withoutContingencies(s)...)
	}
	return steps
}

// spans returns the steps of a run, each with the offset at which it ends.
func (o *outline) spans(r run) []step {
	steps := make([]step, len(r))
	// Steps are loose if their author puts unindented blocks after them. The last step of such a list
	// keeps the blocks that follow it too, up to the next of o.stops.
	var loose bool
	for i, m := range r {
		if i == 0 || m.form != r[i-1].form {
			loose = m.form == formLeadIn
		}
		next := len(o.source)
		if i+1 < len(r) {
			next = r[i+1].start
		}
		end := next
		switch {
		case m.own != nil:
			end = m.own.end
		case m.form == formTodo:
			end = m.body
		case i+1 < len(r) && r[i+1].in == m.in:
			loose = loose || next > o.endOf(m.block)
		case loose:
			if j, _ := slices.BinarySearch(o.stops, m.start+1); j < len(o.stops) {
				end = o.stops[j]
			}
		default:
			last := m.block
			for isFence(last.NextSibling()) {
				last = last.NextSibling()
			}
			end = o.endOf(last)
		}
		steps[i] = step{m, min(end, next)}
	}
	return steps
}

// wholePlan marks a plan as its own single step.
func (d *document) wholePlan() *mark {
	m := &mark{start: d.start, body: d.start}
	m.title = d.title()
	if first, ok := d.root.FirstChild().(*ast.Heading); ok && oneLine(d.content(first)) == m.title {
		m.body = d.endOf(first)
	}
	return m
}
