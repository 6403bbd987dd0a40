package markdown

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// word is what the vocabulary says about a word or a phrase.
type word struct {
	topic topic
	// known says that the word is listed under a topic, or as filler.
	known  bool
	traits trait
}

// trait is a set of meanings that cut across topics. topics.txt explains each.
type trait uint

const (
	traitMinor trait = 1 << iota
	traitFiles
	traitProgress
	traitRemaining
	traitDone
	traitChapter
	traitRecovery
	traitCondition
	traitFailure
	traitVerb
	traitMaking
	traitCallout
	traitFallback
	traitSupposition
)

// traitsOfDoubt are hints that never change the topic that a name is given.
const traitsOfDoubt = traitMaking | traitCallout | traitFallback | traitSupposition

func (t trait) has(some trait) bool { return t&some != 0 }

//go:embed topics.txt
var topicsFile string

// vocabulary is topics.txt, divided by the way in which an entry matches.
type vocabulary struct {
	words, stems, fragments map[string]word
}

var loadVocabulary = sync.OnceValue(func() vocabulary {
	v := vocabulary{map[string]word{}, map[string]word{}, map[string]word{}}
	var group word
	for line := range strings.Lines(topicsFile) {
		line, _, _ = strings.Cut(line, "#")
		for entry := range strings.FieldsSeq(line) {
			switch stem, isStem := strings.CutSuffix(entry, "*"); {
			case entry[0] == '[':
				group = readGroup(entry)
			case isStem:
				v.stems[stem] = v.stems[stem].with(group)
			case strings.ContainsFunc(entry, runsTogether):
				v.fragments[entry] = v.fragments[entry].with(group)
			default:
				v.words[entry] = v.words[entry].with(group)
			}
		}
	}
	return v
})

// readGroup reads a header such as "[side+files]". The names are in the order of their constants.
func readGroup(header string) word {
	topics := []string{"filler", "work", "steps", "later", "side", "background"}
	traits := []string{
		"minor", "files", "progress", "remaining", "done", "chapter", "recovery", "condition", "failure", "verb",
		"making", "callout", "fallback", "supposition",
	}
	var group word
	for name := range strings.SplitSeq(strings.Trim(header, "[]"), "+") {
		if i := slices.Index(topics, name); i >= 0 {
			group.topic, group.known = topic(i), true
		} else {
			group.traits |= 1 << slices.Index(traits, name)
		}
	}
	return group
}

// with adds what another group says about the same word.
func (w word) with(group word) word {
	if group.known {
		w.topic, w.known = group.topic, true
	}
	w.traits |= group.traits
	return w
}

// runsTogether reports whether r is in a script where spaces do not set off every word.
func runsTogether(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// idioms drops the "to create" of "Files to create" before words are looked up. If the vocabulary
// listed such verbs instead, a step such as "Create the summary" would read as the name of a
// section.
var idioms = strings.NewReplacer(" to create", "", " to modify", "", " to change", "")

// longestName is the number of bytes beyond which a line is not read as a name.
const longestName = 200

// wordsOf looks up each word of a name.
func wordsOf(name string) []word {
	if len(name) > longestName {
		return nil
	}
	name = strings.TrimPrefix(idioms.Replace(strings.ToLower(name)), "the ")
	fields := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) || r == emojiStyle })
	v := loadVocabulary()
	var words []word
	for len(fields) > 0 {
		if w, length := v.phrase(fields); length > 0 {
			words, fields = append(words, w), fields[length:]
			continue
		}
		for letters := []rune(fields[0]); len(letters) > 0; {
			w, length := v.next(letters)
			words, letters = append(words, w), letters[length:]
		}
		fields = fields[1:]
	}
	return words
}

// phrase returns the phrase that fields start with, and how many of them it takes.
func (v vocabulary) phrase(fields []string) (w word, length int) {
	const longestPhrase = 4
	for n := min(len(fields), longestPhrase); n > 1; n-- {
		if w, ok := v.words[strings.Join(fields[:n], "_")]; ok {
			return w, n
		}
	}
	return word{}, 0
}

// next returns the first word of letters, and its length.
func (v vocabulary) next(letters []rune) (w word, length int) {
	const longestStem, longestFragment = 24, 12
	if runsTogether(letters[0]) {
		for n := min(len(letters), longestFragment); n > 0; n-- {
			if w, ok := v.fragments[string(letters[:n])]; ok {
				return w, n
			}
		}
		return word{}, 1
	}
	if end := slices.IndexFunc(letters, runsTogether); end >= 0 {
		letters = letters[:end]
	}
	w, found := v.words[string(letters)]
	for n := min(len(letters), longestStem); n > 0 && !found; n-- {
		w, found = v.stems[string(letters[:n])]
	}
	return w, len(letters)
}
