package filediff

import (
	"strings"

	"planroom/planmode"
)

const (
	// contextLines is how many unchanged lines a hunk has on each side of a change.
	contextLines = 3
	// maxLine is past the end of any file that has hunks. It keeps sums of line numbers from overflowing.
	maxLine = 1 << 28
)

// fate is what an edit does to a line. The first three are the signs in a hunk.
type fate byte

const (
	kept    fate = ' '
	deleted fate = '-'
	added   fate = '+'
	// unseen lines are kept too, but lie between hunks, so their text is not known.
	unseen fate = '?'
)

// cell is one line of a file under an edit, or a run of unseen lines. A list of
// cells describes the edit from the top of the file, and all that follows it is unseen.
type cell struct {
	fate  fate
	text  string
	lines int
}

func (c cell) changed() bool { return c.fate == deleted || c.fate == added }

// cellsOf reads an edit's hunks, and reports whether any two files could differ by them.
func cellsOf(e planmode.Edit) ([]cell, bool) {
	var cells []cell
	before, after := 1, 1
	for _, h := range e.Hunks {
		if h.Old < before || h.New < after || h.Old > maxLine || h.Old-before != h.New-after {
			return nil, false
		}
		if h.Old > before {
			cells = append(cells, cell{fate: unseen, lines: h.Old - before})
		}
		before, after = h.Old, h.New
		for _, signed := range h.Lines {
			if len(signed) < 2 || strings.Contains(signed[:len(signed)-1], "\n") {
				return nil, false
			}
			c := cell{fate(signed[0]), signed[1:], 1}
			switch c.fate {
			case kept:
				before, after = before+1, after+1
			case deleted:
				before++
			case added:
				after++
			default:
				return nil, false
			}
			cells = append(cells, c)
		}
	}
	return cells, possible(cells, e.From, e.To)
}

// possible reports whether no line of cells lies past the end of its file. A
// file ends at a line with no line feed, and one that does not exist has no lines.
func possible(cells []cell, from, to planmode.Version) bool {
	oldEnded, newEnded := !exists(from), !exists(to)
	for _, c := range cells {
		inOld, inNew := c.fate != added, c.fate != deleted
		if inOld && oldEnded || inNew && newEnded {
			return false
		}
		if c.fate != unseen && !strings.HasSuffix(c.text, "\n") {
			oldEnded, newEnded = oldEnded || inOld, newEnded || inNew
		}
	}
	return true
}

// hunksOf writes each change in cells with its context. Changes whose contexts meet share a hunk.
func hunksOf(cells []cell) []planmode.Hunk {
	shown := make([]bool, len(cells))
	for i, c := range cells {
		if !c.changed() {
			continue
		}
		shown[i] = true
		for j := i - 1; j >= max(i-contextLines, 0) && cells[j].fate == kept; j-- {
			shown[j] = true
		}
		for j := i + 1; j <= min(i+contextLines, len(cells)-1) && cells[j].fate == kept; j++ {
			shown[j] = true
		}
	}
	var hunks []planmode.Hunk
	before, after := 1, 1
	for i, c := range cells {
		if shown[i] {
			if i == 0 || !shown[i-1] {
				hunks = append(hunks, planmode.Hunk{Old: before, New: after})
			}
			h := &hunks[len(hunks)-1]
			h.Lines = append(h.Lines, string(rune(c.fate))+c.text)
		}
		if c.fate != added {
			before += c.lines
		}
		if c.fate != deleted {
			after += c.lines
		}
	}
	return hunks
}

// count returns the lines that edits add and delete.
func count(edits ...planmode.Edit) (additions, deletions int) {
	for _, e := range edits {
		for _, h := range e.Hunks {
			for _, signed := range h.Lines {
				if strings.HasPrefix(signed, "+") {
					additions++
				} else if strings.HasPrefix(signed, "-") {
					deletions++
				}
			}
		}
	}
	return additions, deletions
}
