package planmode

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// quotes reports whether a reader could have selected quote in the rendering
// of some Markdown: its words are there, in order, whatever marks lie between.
func quotes(markdown, quote string) bool {
	words := strings.FieldsFunc(quote, isMark)
	if len(words) == 0 {
		return strings.Contains(markdown, quote) || strings.Contains(shownText(markdown), quote)
	}
	inOrder := func(rest string) bool {
		found := true
		for i := 0; found && i < len(words); i++ {
			_, rest, found = strings.Cut(rest, words[i])
		}
		return found
	}
	return inOrder(letters(markdown)) || inOrder(letters(shownText(markdown)))
}

// occurrences returns where a quote stands in the blocks that r touches. It
// counts as a page does: in what is shown, spacing aside, and with overlaps.
// Failing that it overlooks marks, and at last takes the quote for Markdown.
func (l layout) occurrences(r Range, quote string) []Range {
	r = l.blocksOf(r)
	shown := l.passageAt(r).shown
	found := search(shown, quote, "")
	if found == nil {
		found = search(shown, quote, inlineMarks)
	}
	if found == nil {
		found = search(r.of(l.text), quote, "")
	}
	for i := range found {
		found[i] = found[i].shifted(r.Start)
	}
	return found
}

// search returns up to maxCopies places where text has quote, if both are read without spaces and some other characters.
func search(text, quote, overlooked string) (found []Range) {
	// squeezed drops white space and the overlooked characters, and gives the offset that each remaining byte had.
	squeezed := func(text string) (string, []int) {
		kept, offsets := make([]byte, 0, len(text)), make([]int, 0, len(text))
		for i, r := range text {
			if unicode.IsSpace(r) || strings.ContainsRune(overlooked, r) {
				continue
			}
			_, size := utf8.DecodeRuneInString(text[i:])
			for j := i; j < i+size; j++ {
				kept, offsets = append(kept, text[j]), append(offsets, j)
			}
		}
		return string(kept), offsets
	}
	text, offsets := squeezed(text)
	quote, _ = squeezed(quote)
	for from := 0; quote != "" && len(found) < maxCopies; from++ {
		i := strings.Index(text[from:], quote)
		if i < 0 {
			break
		}
		from += i
		found = append(found, Range{offsets[from], offsets[from+len(quote)-1] + 1})
	}
	return found
}

// mark narrows an anchor to one occurrence of a quote, counted from 1 within its source.
// A quote whose words are there but not together, as when it leaves some out, marks nothing.
func (l layout) mark(anchor Anchor, quote string, occurrence int) (Anchor, error) {
	count := 0
	for i, at := range l.occurrences(anchor.Source, quote) {
		if !anchor.Source.holds(at) {
			continue
		}
		if count++; count == occurrence {
			anchor.Quote, anchor.Occurrence = at, i+1
			return anchor, nil
		}
	}
	if occurrence > 1 {
		return anchor, invalid("Occurrence %d of the quote cannot be found in that part of the plan. Select more words, or comment on the whole paragraph.", occurrence)
	}
	return anchor, nil
}

// maxRivals bounds how many of a quote's new occurrences are tried.
const maxRivals = 8

// sameOccurrence returns which of a changed block's occurrences the one at index
// own has become. That is the one in the likest surroundings, unless those are
// as like another's of before: then it may be that other, and own may be gone.
func sameOccurrence(before []surroundings, own int, after []surroundings) (int, bool) {
	order, likes := make([]int, len(after)), make([]float64, len(after))
	for i := range after {
		order[i], likes[i] = i, before[own].likeness(after[i])
	}
	// Among equals, the one that has moved least comes first.
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(likes[b], likes[a]), cmp.Compare(max(a-own, own-a), max(b-own, own-b)))
	})
	for _, i := range order[:min(len(order), maxRivals)] {
		if !slices.ContainsFunc(before, func(rival surroundings) bool {
			return rival.likeness(after[i]) >= likes[i] && !rival.equals(before[own])
		}) {
			return i, true
		}
	}
	// No occurrence won by its surroundings. If there are as many as before, the quote keeps its
	// number, unless another old occurrence is more like the one that now has that number.
	return own, len(before) == len(after) &&
		!slices.ContainsFunc(before, func(rival surroundings) bool { return rival.likeness(after[own]) > likes[own] })
}

// surroundings are the words to either side of an occurrence, nearest first.
type surroundings struct{ before, after []string }

// maxNeighbours is how many words on each side count.
const maxNeighbours = 8

// surroundingsOf stays within the blocks that r touches. In a table or in code it
// stays within each occurrence's line, since lines there come and go on their own.
func (l layout) surroundingsOf(r Range, occurrences []Range) []surroundings {
	r = l.blocksOf(r)
	block := r.of(l.text)
	byLine := headerOf(block) != "" || strings.Contains(block, "```") || strings.Contains(block, "~~~")
	list := make([]surroundings, len(occurrences))
	for i, at := range occurrences {
		around := Range{max(r.Start, at.Start-maxContext), min(r.End, at.End+maxContext)}
		if byLine {
			around = at.toLineEnds(l.text, around)
		}
		before, after := wordsOf(l.text[around.Start:at.Start]), wordsOf(l.text[at.End:around.End])
		slices.Reverse(before)
		list[i] = surroundings{before[:min(len(before), maxNeighbours)], after[:min(len(after), maxNeighbours)]}
	}
	return list
}

func (s surroundings) equals(other surroundings) bool {
	return slices.Equal(s.before, other.before) && slices.Equal(s.after, other.after)
}

// likeness counts the words that both have on the same side, the nearer the more.
func (s surroundings) likeness(other surroundings) float64 {
	side := func(a, b []string) (like float64) {
		for i, word := range a {
			if j := slices.Index(b, word); j >= 0 {
				like += 1 / float64((1+i)*(1+j))
			}
		}
		return like
	}
	// What comes before weighs more, because a row or a command begins with its name.
	return 2*side(s.before, other.before) + side(s.after, other.after)
}
