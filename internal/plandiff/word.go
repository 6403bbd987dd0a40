package plandiff

import (
	"html"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// word is the least that is marked as changed.
type word struct {
	html string
	style
}

// style is the inline markup around a word.
type style struct {
	open, close string
	// meaning is the part of it that counts as a change, which colour in code does not.
	meaning string
}

func (w word) key() string { return w.meaning + "\x00" + w.html }
func (w word) blank() bool { return strings.TrimSpace(w.html) == "" }

// split cuts text into words, numbers, runs of blanks and single signs. In a
// script that has no spaces, each character is a word.
func split(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := 0, single
		for i, r := range text {
			if unicode.IsMark(r) || r == '\u200d' || r >= 0x1f3fb && r <= 0x1f3ff { // accents, joiners and skin tones
				continue
			}
			class := classOf(r)
			if i > 0 && (class != previous || class == single) && !strings.HasSuffix(text[:i], "\u200d") {
				if !yield(text[start:i]) {
					return
				}
				start = i
			}
			previous = class
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

type class int

const (
	single class = iota
	letter
	space
)

func classOf(r rune) class {
	switch {
	case r == ' ' || r == '\t' || r == '\n':
		return space
	case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return single
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter
	}
	return single
}

// wordSet returns a line's words and numbers in lower case, as a set for planmode.Likeness. It
// keeps small words and endings, because in a line of code an "a" or a final "s" is a name.
func wordSet(text string) (words []string) {
	for w := range split(strings.ToLower(text)) {
		if strings.ContainsFunc(w, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			words = append(words, w)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func plainText(words []word) string {
	return html.UnescapeString(strings.Join(keys(words, func(w word) string { return w.html }), ""))
}

func writeWords(out *strings.Builder, words []word) {
	var current style
	for _, w := range words {
		if w.style != current {
			out.WriteString(current.close + w.open)
			current = w.style
		}
		out.WriteString(w.html)
	}
	out.WriteString(current.close)
}

// writeChanges writes after, with what it lacks of before in <del> and what is new in <ins>.
func writeChanges(out *strings.Builder, before, after []word) {
	var kept, removed, added []word
	mark := func(tag string, words []word) {
		if len(words) > 0 {
			out.WriteString("<" + tag + ">")
			writeWords(out, words)
			out.WriteString("</" + tag + ">")
		}
	}
	flush := func() {
		mark("del", removed)
		mark("ins", added)
		writeWords(out, kept)
		kept, removed, added = nil, nil, nil
	}
	for _, p := range align(keys(before, word.key), keys(after, word.key)) {
		if p.before != absent && p.after != absent {
			kept = append(kept, after[p.after])
			continue
		}
		// A phrase reads better replaced whole than word by word.
		if len(kept) == 1 && kept[0].blank() && len(removed) > 0 && len(added) > 0 {
			removed, added, kept = append(removed, kept[0]), append(added, kept[0]), nil
		} else if len(kept) > 0 {
			flush()
		}
		if p.after == absent {
			removed = append(removed, before[p.before])
		} else {
			added = append(added, after[p.after])
		}
	}
	flush()
}
