package planmode

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

func isMark(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

// letters is text without its spaces, punctuation and Markdown.
func letters(text string) string { return strings.Join(strings.FieldsFunc(text, isMark), "") }

// wordsOf returns a text's words in lower case, without the small ones.
// Scripts that are written without spaces give pairs of characters.
func wordsOf(text string) (words []string) {
	unspaced := func(r rune) bool {
		return r > unicode.MaxLatin1 &&
			unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isMark) {
		if len(word) <= longestSmallWord && strings.Contains(smallWords, " "+word+" ") {
			continue
		}
		runes := []rune(word)
		if len(runes) == 1 || !slices.ContainsFunc(runes, unspaced) {
			words = append(words, word)
			continue
		}
		for i := 1; i < len(runes); i++ {
			words = append(words, string(runes[i-1:i+1]))
		}
	}
	return words
}

// smallWords are articles and the commonest prepositions and conjunctions of English,
// German, French, Spanish, Portuguese and Italian. Any two sentences share some.
const smallWords = " a an the and or of to in on at by for from with into as is are be it its this that" +
	" der die das den dem ein eine einen und von zu mit für auf im" +
	" le la les l un une du des de d et à pour dans sur" +
	" el los las una del y en con para por o os um uma da e em il lo i gli di per "

const longestSmallWord = len("einen")

// termsOf returns the sorted set of a text's words, cut short so that endings do not count.
func termsOf(text string) (terms []string) {
	for _, word := range wordsOf(text) {
		terms = append(terms, fmt.Sprintf("%.5s", strings.TrimSuffix(word, "s")))
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Likeness is Dice's coefficient of two sets of words, each sorted and without repeats. It is 1
// if they are the same, and 0 if they share nothing or one is over ten times the size of the other.
func Likeness(a, b []string) float64 {
	fewer, more := min(len(a), len(b)), max(len(a), len(b))
	if fewer == 0 || more > maxDisproportion*fewer {
		return 0
	}
	return float64(2*shared(a, b)) / float64(fewer+more)
}

// maxDisproportion spares comparing texts too different in size to be alike.
const maxDisproportion = 10

// extends reports whether one of two sorted sets has all of the other.
func extends(a, b []string) bool {
	fewer := min(len(a), len(b))
	return fewer > 0 && shared(a, b) == fewer
}

func shared(a, b []string) (count int) {
	for len(a) > 0 && len(b) > 0 {
		switch strings.Compare(a[0], b[0]) {
		case -1:
			a = a[1:]
		case 1:
			b = b[1:]
		default:
			a, b, count = a[1:], b[1:], count+1
		}
	}
	return count
}
