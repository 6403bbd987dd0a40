package plandiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// around is how many unchanged lines stay in view on each side of a change.
	around = 2
	// leastFolded is the fewest lines that are worth a fold.
	leastFolded = 3
	// longestHeader bounds, in bytes, the header that is repeated over each part of a table.
	longestHeader = 1000
)

// writer puts rows back into their lists, tables and code blocks.
type writer struct {
	out  strings.Builder
	open []*box
	// successors lets a removed line stand in the box that its neighbours are in now.
	successors map[*box]*box
	begun      map[*box]bool
}

func (w *writer) folded(rows []row) {
	for start := 0; start < len(rows); {
		end := start
		for end < len(rows) && rows[end].change == Same {
			end++
		}
		from, to := start, end
		if start > 0 {
			from += around
		}
		if end < len(rows) {
			to -= around
		}
		if to-from >= leastFolded {
			w.rows(rows[start:from])
			w.enter(nil, nil)
			fmt.Fprintf(&w.out, `<details class="unchanged"><summary>%d unchanged lines</summary>`, to-from)
			w.rows(rows[from:to])
			w.enter(nil, nil)
			w.out.WriteString("</details>\n")
			start = to
		}
		end = min(end+1, len(rows))
		w.rows(rows[start:end])
		start = end
	}
	w.enter(nil, nil)
}

func (w *writer) rows(rows []row) {
	for _, r := range rows {
		boxes := slices.Clone(r.boxes)
		for i, b := range boxes {
			boxes[i] = cmp.Or(w.successors[b], b)
		}
		w.enter(boxes, r.line)
		writeRow(&w.out, r)
	}
}

// enter closes and opens elements until those that are open are boxes, ready for next.
func (w *writer) enter(boxes []*box, next *line) {
	shared := 0
	for shared < min(len(boxes), len(w.open)) && boxes[shared] == w.open[shared] {
		shared++
	}
	for _, b := range slices.Backward(w.open[shared:]) {
		w.out.WriteString("</" + b.tag + ">")
		if b.tag == "table" {
			w.out.WriteString("</div>")
		}
	}
	for _, b := range boxes[shared:] {
		if b.tag == "table" {
			w.out.WriteString(`<div class="table" tabindex="0" dir="auto">`)
		}
		w.out.WriteString("<" + b.tag + b.attributes)
		if w.begun[b] {
			w.out.WriteString(" data-continued")
		}
		w.out.WriteString(">")
		if w.begun[b] && b.header != nil && !next.header {
			w.repeat(b)
		}
		w.begun[b] = true
	}
	w.open = boxes
}

func (w *writer) repeat(table *box) {
	var header strings.Builder
	if writeRow(&header, row{line: table.header, change: Same}); header.Len() > longestHeader {
		table.header = nil
		return
	}
	w.out.WriteString(header.String())
}

func writeRow(out *strings.Builder, r row) {
	direction, cell := "", ""
	switch {
	case r.header:
		cell = "th"
	case r.tag == "tr":
		cell = "td"
	case len(r.boxes) == 0:
		direction = ` dir="auto"`
	}
	fmt.Fprintf(out, `<%s class="line %s"%s>`, r.tag, r.change, direction)
	for i, words := range r.cells {
		if cell != "" {
			out.WriteString("<" + cell + r.cellAttributes[i] + ">")
		}
		if i == 0 && r.change != Same {
			// Colour alone would not tell everyone.
			fmt.Fprintf(out, `<span class="sign" role="img" aria-label="%s"></span>`, r.change)
		}
		if r.change == Changed {
			writeChanges(out, r.was.cells[i], words)
		} else {
			writeWords(out, words)
		}
		if cell != "" {
			out.WriteString("</" + cell + ">")
		}
	}
	out.WriteString("</" + r.tag + ">")
}
