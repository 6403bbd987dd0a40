package drift

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// routePart is a bracketed part of a path, as in app/(shop)/[id].tsx.
	routePart = regexp.MustCompile(`^(?:\([\w.-]+\)/|\[{1,2}[\w.-]+\]{1,2}(?:/|\.\w))`)
	braceList = regexp.MustCompile(`^\{[^{}]*,[^{}]*\}`)
	// placeholder stands for any name, as in docs/<date>.md.
	placeholder = regexp.MustCompile(`^(?:<[\w -]+>|\$?\{[\w-]+\})`)
	link        = regexp.MustCompile(`\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\((?:<([^<>]*)>|((?:[^()\s]|\([^()\s]*\))*))[^()]*\)`)
	// position is a place in a file, as in a.go:88 or a.go#L64-L118.
	position = regexp.MustCompile(`(?::L?\d[\d:,L–-]*|#[\w-]+)$`)
)

// word is a run of the characters that paths are made of.
type word struct {
	text string
	// after is the text between it and the next word.
	after string
	// from and to bound it as it was written.
	from, to int
}

// words cuts text into words. A file:// address becomes its path, and any other is left out.
func words(text string) []word {
	var found []word
	for length := len(text); text != ""; {
		name, rest := cutWord(text)
		if strings.HasPrefix(rest, "://") {
			address := rest[len("://"):]
			end := indexOrEnd(address, func(r rune) bool { return !inName(r) && !strings.ContainsRune(":#&=", r) })
			if rest = address[end:]; strings.HasSuffix(name, "file") {
				name = localPath(strings.TrimRight(address[:end], ".?:"))
			} else {
				name = ""
			}
		}
		gap := rest
		for rest != "" && partLength(rest, "") == 0 {
			_, size := utf8.DecodeRuneInString(rest)
			rest = rest[size:]
		}
		if name != "" {
			found = append(found, word{name, gap[:len(gap)-len(rest)], length - len(text), length - len(gap)})
		}
		text = rest
	}
	return found
}

// cutWord splits off the word that text starts with. A placeholder after a slash, as in
// docs/<date>.md, becomes a star.
func cutWord(text string) (name, rest string) {
	var b strings.Builder
	for text != "" {
		if strings.IndexByte("<{$", text[0]) >= 0 && strings.HasSuffix(b.String(), "/") {
			if n := len(placeholder.FindString(text)); n > 0 {
				b.WriteByte('*')
				text = text[n:]
				continue
			}
		}
		n := partLength(text, b.String())
		if n == 0 {
			break
		}
		b.WriteString(text[:n])
		text = text[n:]
	}
	return b.String(), text
}

// partLength returns how many bytes at the start of text continue the word sofar, or 0 if the word
// ends there.
func partLength(text, sofar string) int {
	switch r, size := utf8.DecodeRuneInString(text); {
	case inName(r):
		return size
	case r == '{':
		return len(braceList.FindString(text))
	case (r == '(' || r == '[') && (sofar == "" || strings.HasSuffix(sofar, "/")):
		return len(routePart.FindString(text))
	}
	return 0
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune(`./\_-*~@+$%?`, r)
}

func indexOrEnd(text string, stop func(rune) bool) int {
	if i := strings.IndexFunc(text, stop); i >= 0 {
		return i
	}
	return len(text)
}

// localPath returns the path in a link's target.
func localPath(target string) string {
	target = position.ReplaceAllString(strings.TrimPrefix(target, "file://"), "")
	if plain, err := url.PathUnescape(target); err == nil {
		return plain
	}
	return target
}

// unlink rewrites each link to a file as its text, and its path in backticks. Text
// that only repeats the end of the path is dropped, as it could name another file.
func unlink(line string) string {
	if !strings.Contains(line, "](") {
		return line
	}
	return link.ReplaceAllStringFunc(line, func(whole string) string {
		parts := link.FindStringSubmatch(whole)
		text, target := parts[1], localPath(parts[2]+parts[3])
		switch {
		case target == "" || strings.Contains(target, "://"):
			return " " + text + " "
		case strings.HasSuffix(target, position.ReplaceAllString(strings.Trim(text, "`*"), "")):
			text = ""
		}
		return " " + text + " `" + target + "` "
	})
}

// unmark takes Markdown's emphasis and escapes off a word of prose, and leaves the stars of a glob.
func unmark(text string) string {
	text = strings.TrimRight(strings.ReplaceAll(text, `\_`, "_"), ".?")
	text = strings.TrimSuffix(strings.TrimPrefix(text, "~~"), "~~")
	if bare := strings.TrimLeft(text, "*"); !strings.HasPrefix(bare, "/") && !strings.HasPrefix(text, "*.") && !strings.HasPrefix(text, "*_") {
		text = bare
	}
	if bare := strings.TrimRight(text, "*"); !strings.HasSuffix(bare, "/") {
		text = bare
	}
	if len(text) > 2 && text[0] == '_' && text[len(text)-1] == '_' {
		text = strings.Trim(text, "_")
	}
	return text
}

// unspaced reports whether r is of a script in which a name may touch the words around it.
func unspaced(r rune) bool {
	return r == 'ー' || r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}
