package plandiff

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"planroom/planmode"
)

// box is an element that holds lines: a list, an item, a quote, a paragraph, a table or a code block.
type box struct {
	tag, attributes string
	// header is a table's first row.
	header *line
}

// line is what is added, changed or removed as one: a heading, a paragraph up to
// a line break, a row of a table, or a line of code.
type line struct {
	boxes []*box // outermost first
	tag   string
	// kind is the tag and where it stands. Only lines of one kind are compared word by word.
	kind string
	// cells has one element, except in a table.
	cells [][]word
	// cellAttributes has the markup that aligns and wraps each cell of a table.
	cellAttributes []string
	header         bool
	// counted is how many of the first words only number the line.
	counted int
	words   []string // made on demand
}

// key is equal for lines that read the same.
func (l *line) key() string {
	var key strings.Builder
	key.WriteString(l.kind)
	for c, cell := range l.cells {
		key.WriteByte(1)
		meaning := ""
		for i, w := range cell {
			if w.meaning != meaning {
				meaning = w.meaning
				key.WriteString("\x02" + meaning + "\x03")
			}
			if c == 0 && i < l.counted && number(w) != absent {
				key.WriteByte(4)
			} else {
				key.WriteString(w.html)
			}
		}
	}
	return key.String()
}

func (l *line) likeness(other *line) float64 {
	if l.kind != other.kind || len(l.cells) != len(other.cells) {
		return -1
	}
	return planmode.Likeness(l.wordSet(), other.wordSet())
}

func (l *line) wordSet() []string {
	if l.words == nil {
		l.words = wordSet(strings.Join(keys(l.cells, plainText), " "))
	}
	return l.words
}

func number(w word) int {
	n, err := strconv.Atoi(width.Narrow.String(w.html))
	if err != nil {
		return absent
	}
	return n
}

// mayCount reports whether a word stands where lines are numbered: in a heading,
// in bold, or alone in a row's first cell. In a sentence, a number is a quantity.
func (l *line) mayCount(at int) bool {
	words := l.cells[0]
	return strings.HasPrefix(l.tag, "h") || words[0].meaning == "strong" && words[at].meaning == "strong" || l.tag == "tr" && len(words) == 1
}

// findNumbering notes the numbers that only count lines, as in "Step 3" or "3.1".
// One qualifies by being the line's place among those that start alike, so a
// change to any other, as in "Port 8080", stays a change.
func findNumbering(lines []*line) {
	const longestLabel = 4 // in words
	counts := map[string]int{}
	section := absent
	for _, l := range lines {
		words := l.cells[0]
		at := slices.IndexFunc(words[:min(len(words), longestLabel+1)], func(w word) bool { return number(w) != absent })
		if at < 0 || !l.mayCount(at) {
			continue
		}
		n, label := number(words[at]), l.kind+plainText(words[:at])
		if at+2 < len(words) && words[at+1].html == "." && number(words[at+2]) != absent {
			if n != section {
				continue
			}
			label, n, at = label+strconv.Itoa(n)+".", number(words[at+2]), at+2
		} else if n == counts[label]+1 && strings.HasPrefix(l.tag, "h") {
			section = n
		}
		if n == counts[label]+1 {
			counts[label], l.counted = n, at+1
		}
	}
}
