package plandiff

import (
	"slices"
	"strings"

	"planroom/internal/markdown"
	"planroom/planmode"
)

// Rewording is a line of code that took the place of a similar one.
type Rewording struct {
	// Removed and Added are the places of the two lines.
	Removed, Added int
	// Gone and New are the words that only the removed line has, and only the added one.
	Gone, New []markdown.Span
	// Respaced means that the lines differ in nothing but white space.
	Respaced bool
}

// Rewordings pairs a run of removed lines with those that were added in their
// place. A line that resembles none on the other side is left out.
func Rewordings(removed, added []string) []Rewording {
	before, after := keys(removed, unspaced), keys(added, unspaced)
	words := map[string][]string{}
	for _, line := range slices.Concat(removed, added) {
		words[line] = wordSet(line)
	}
	likeness := func(p pair) float64 { return planmode.Likeness(words[removed[p.before]], words[added[p.after]]) }

	var found []Rewording
	for _, p := range reworded(align(before, after), alike/2, likeness) {
		if p.before != absent && p.after != absent {
			r := Rewording{Removed: p.before, Added: p.after, Respaced: before[p.before] == after[p.after]}
			r.Gone, r.New = changedWords(removed[p.before], added[p.after])
			found = append(found, r)
		}
	}
	return found
}

func unspaced(line string) string {
	return strings.ReplaceAll(strings.ReplaceAll(line, " ", ""), "\t", "")
}

func changedWords(before, after string) (gone, added []markdown.Span) {
	old, fresh := slices.Collect(split(before)), slices.Collect(split(after))
	var inBefore, inAfter int
	for _, p := range align(old, fresh) {
		switch {
		case p.after == absent:
			gone = withWord(gone, before, inBefore, len(old[p.before]))
		case p.before == absent:
			added = withWord(added, after, inAfter, len(fresh[p.after]))
		}
		if p.before != absent {
			inBefore += len(old[p.before])
		}
		if p.after != absent {
			inAfter += len(fresh[p.after])
		}
	}
	return gone, added
}

// withWord adds a word of line to spans. One that follows the last span, at most
// a space away, joins it: a phrase reads better marked whole than word by word.
func withWord(spans []markdown.Span, line string, at, size int) []markdown.Span {
	if last := len(spans) - 1; last >= 0 && (spans[last].To == at || line[spans[last].To:at] == " ") {
		spans[last].To = at + size
		return spans
	}
	return append(spans, markdown.Span{From: at, To: at + size})
}
