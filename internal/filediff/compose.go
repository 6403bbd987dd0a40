package filediff

import (
	"github.com/aymanbagabas/go-udiff/lcs"

	"planroom/planmode"
)

// compose returns the one edit that does what first and then second do. There
// is none if the file changed between them, if it became a link or ceased to be
// one, or if their hunks contradict each other.
func compose(first, second planmode.Edit, withheld bool) (planmode.Edit, bool) {
	e := planmode.Edit{From: first.From, To: second.To}
	retyped := exists(e.From) && exists(e.To) && (e.From.Mode == planmode.ModeLink) != (e.To.Mode == planmode.ModeLink)
	if first.To != second.From || retyped {
		return e, false
	}
	if withheld {
		return e, true
	}
	earlier, ok1 := cellsOf(first)
	later, ok2 := cellsOf(second)
	if !ok1 || !ok2 {
		return e, false
	}
	cells, ok := replay(earlier, later)
	if !ok || !possible(cells, e.From, e.To) {
		return e, false
	}
	e.Hunks = hunksOf(cancel(cells))
	switch {
	case e.From.ID == "" || e.To.ID == "":
		return e, true
	case e.From.ID != e.To.ID:
		return e, len(e.Hunks) > 0
	}
	// The content is as it was. Hunks can be left even so, where a line was added at
	// one end of a run of equal lines and deleted at the other, with unseen ones between.
	additions, deletions := count(e)
	e.Hunks = nil
	return e, additions == deletions
}

// replay walks two edits along the version that lies between them, and returns
// the cells of both together. It fails if they disagree about a line of that
// version. It uses up both arguments.
func replay(earlier, later []cell) ([]cell, bool) {
	var cells []cell
	for len(earlier) > 0 && len(later) > 0 {
		a, b := &earlier[0], &later[0]
		if a.fate == deleted {
			cells, earlier = append(cells, *a), earlier[1:]
			continue
		}
		if b.fate == added {
			cells, later = append(cells, *b), later[1:]
			continue
		}
		lines := min(a.lines, b.lines)
		switch {
		case a.fate == unseen:
			cells = append(cells, cell{b.fate, b.text, lines})
		case b.fate != unseen && a.text != b.text:
			return nil, false
		case b.fate != deleted:
			cells = append(cells, *a)
		case a.fate == kept:
			cells = append(cells, *b)
		}
		if a.lines -= lines; a.lines == 0 {
			earlier = earlier[1:]
		}
		if b.lines -= lines; b.lines == 0 {
			later = later[1:]
		}
	}
	return append(append(cells, earlier...), later...), true
}

// cancel finds the lines that were changed and changed back. It compares each
// group of changed lines afresh, and then each stretch of groups, since a line
// may have come back on the other side of an equal one.
func cancel(cells []cell) []cell {
	cells = rediffSpans(cells, func(c cell) bool { return c.changed() })
	return rediffSpans(cells, func(c cell) bool { return c.fate != unseen })
}

// rediffSpans compares afresh each longest span that begins and ends with a
// change, and has only cells that are within. No change moves out of its span,
// so each keeps the context that it had.
func rediffSpans(cells []cell, within func(cell) bool) []cell {
	out := make([]cell, 0, len(cells))
	for len(cells) > 0 {
		if !cells[0].changed() {
			out, cells = append(out, cells[0]), cells[1:]
			continue
		}
		end := 1
		for i := 1; i < len(cells) && within(cells[i]); i++ {
			if cells[i].changed() {
				end = i + 1
			}
		}
		out, cells = append(out, rediff(cells[:end])...), cells[end:]
	}
	return out
}

// rediff returns span with as few changes as it can find, deletions first. The
// library stops searching at 100 differences and settles for a longer answer,
// so its time is linear in the span, and its answer may be worse than span.
func rediff(span []cell) []cell {
	var before, after []string
	for _, c := range span {
		if c.fate != added {
			before = append(before, c.text)
		}
		if c.fate != deleted {
			after = append(after, c.text)
		}
	}
	if len(before) == 0 || len(after) == 0 {
		return span
	}
	var cells []cell
	write := func(f fate, lines []string) {
		for _, text := range lines {
			cells = append(cells, cell{f, text, 1})
		}
	}
	at := 0
	for _, d := range lcs.DiffLines(before, after) {
		write(kept, before[at:d.Start])
		write(deleted, before[d.Start:d.End])
		write(added, after[d.ReplStart:d.ReplEnd])
		at = d.End
	}
	write(kept, before[at:])
	// A kept line takes one cell where a changed one takes two.
	if len(cells) > len(span) {
		return span
	}
	return cells
}
