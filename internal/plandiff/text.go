package plandiff

import (
	"cmp"

	"planroom/internal/markdown"
)

// Change is what became of a line or a step.
type Change string

// The changes. Only a step is ever Moved.
const (
	Same    Change = "same"
	Added   Change = "added"
	Changed Change = "changed"
	Removed Change = "removed"
	Moved   Change = "moved"
)

// Text is the difference between two texts.
type Text struct {
	// HTML is the later text with the changes marked, and long unchanged stretches folded.
	HTML string
	// Lines counts the lines by what became of them.
	Lines map[Change]int
}

// Differs reports whether any line was added, changed or removed.
func (t Text) Differs() bool { return t.Lines[Added]+t.Lines[Changed]+t.Lines[Removed] > 0 }

// Rendered compares two plans as they read. Numbering and wrapping are set aside.
func Rendered(before, after string) (Text, error) {
	old, oldErr := readLines(markdown.Plan(before))
	now, nowErr := readLines(markdown.Plan(after))
	if err := cmp.Or(oldErr, nowErr); err != nil {
		return Text{}, err
	}
	findNumbering(old)
	findNumbering(now)
	return compare(old, now), nil
}

// Source compares two plans as they are written.
func Source(before, after string) (Text, error) {
	old, oldErr := readLines(markdown.Code("", before))
	now, nowErr := readLines(markdown.Code("", after))
	if err := cmp.Or(oldErr, nowErr); err != nil {
		return Text{}, err
	}
	return compare(old, now), nil
}

// row is a line of the result.
type row struct {
	*line
	change Change
	// was is what a changed line replaces.
	was *line
}

func compare(before, after []*line) Text {
	old, now := keys(before, (*line).key), keys(after, (*line).key)
	pairs := reworded(align(old, now), 0, func(p pair) float64 { return before[p.before].likeness(after[p.after]) })

	rows, counts := make([]row, len(pairs)), map[Change]int{}
	successors := map[*box]*box{}
	for i, p := range pairs {
		switch {
		case p.after == absent:
			rows[i] = row{line: before[p.before], change: Removed}
		case p.before == absent:
			rows[i] = row{line: after[p.after], change: Added}
		case old[p.before] == now[p.after]:
			rows[i] = row{after[p.after], Same, before[p.before]}
		default:
			rows[i] = row{after[p.after], Changed, before[p.before]}
		}
		counts[rows[i].change]++
		if was := rows[i].was; was != nil {
			for depth, b := range was.boxes[:min(len(was.boxes), len(rows[i].boxes))] {
				if next := rows[i].boxes[depth]; next.tag == b.tag {
					successors[b] = next
				}
			}
		}
	}
	w := writer{successors: successors, begun: map[*box]bool{}}
	w.folded(rows)
	return Text{HTML: w.out.String(), Lines: counts}
}
