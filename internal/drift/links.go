package drift

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"planroom/planmode"
)

var (
	// attachedLines follows a name at once, as in a.go:88, a.go:88:4 or a.go#L64-L118.
	attachedLines = regexp.MustCompile(`^(?::L?|#L)(\d{1,7})(?:[:C]\d+)?(?:[-–]L?(\d{1,7})(?:[:C]\d+)?)?\b`)
	// wordedLines follows it in words, as in "a.go (lines 64–118)".
	wordedLines = regexp.MustCompile(`^,? \(?(?:(?:at|around) )?(?:[Ll]ines? ~?|L)(\d{1,7})(?:(?: ?[-–] ?| to )L?(\d{1,7}))?\b`)
)

// Links finds where a plan's rendered text mentions its attached files.
type Links struct {
	// paths has the path of each file, by each of its names.
	paths map[string]string
}

// Link is a mention of an attached file.
type Link struct {
	// From and To bound its bytes in the text.
	From, To int
	Path     string
	// First and Last are the lines that it names, or zero.
	First, Last int
}

// NewLinks returns the links to a revision's files.
func NewLinks(files []planmode.Attachment) Links {
	l := Links{paths: map[string]string{}}
	for _, f := range files {
		for _, name := range f.Names {
			l.paths[name] = f.Path
		}
	}
	for _, f := range files { // a path outranks another file's name
		l.paths[plainPath(f.Path)] = f.Path
	}
	return l
}

// In returns the links in a run of plain text, in order and apart. next is the text that follows it,
// which may name a line. literal says that the run is all of a code span or of a link's target.
func (l Links) In(text, next string, literal bool) (links []Link) {
	if literal {
		name := position.ReplaceAllString(text, "")
		for _, spelling := range []string{name, localPath(text)} {
			if found := l.pathOf(spelling, true); found != "" {
				link := linkAt(text, next, 0, len(name), found)
				link.To = len(text)
				return []Link{link}
			}
		}
	}
	var end int
	add := func(name string, from, to int) bool {
		found := l.pathOf(name, false)
		if found != "" && from >= end {
			link := linkAt(text, next, from, to, found)
			links, end = append(links, link), link.To
		}
		return found != ""
	}
	for _, w := range words(text) {
		written := position.ReplaceAllString(strings.TrimRight(text[w.from:w.to], ".?:"), "")
		if add(w.text, w.from, w.from+len(written)) || !strings.ContainsFunc(written, unspaced) {
			continue
		}
		at := 0
		for part := range strings.FieldsFuncSeq(written, unspaced) {
			at += strings.Index(written[at:], part)
			add(part, w.from+at, w.from+at+len(part))
			at += len(part)
		}
	}
	return links
}

// pathOf returns the path of the attached file that a word names, or "".
func (l Links) pathOf(word string, literal bool) string {
	if len(word) > maxName {
		return ""
	}
	if bare := strings.TrimRight(word, ".?"); isDocument(bare) {
		if found := l.paths[bare]; found != "" {
			return found
		}
		word = bare + ".md"
	}
	if m, ok := mentionOf(norm.NFC.String(word), setting{literal: literal}); ok && m.file && !m.glob {
		return l.paths[m.path]
	}
	return ""
}

// linkAt returns the link for a name in text, with any lines that follow it.
func linkAt(text, next string, from, to int, path string) Link {
	link, rest := Link{From: from, To: to, Path: path}, text[to:]
	lines := attachedLines.FindStringSubmatch(rest)
	if lines != nil {
		link.To += len(lines[0])
	} else if rest == "" {
		rest, lines = next, attachedLines.FindStringSubmatch(next)
	}
	if lines == nil {
		lines = wordedLines.FindStringSubmatch(rest)
	}
	if lines != nil {
		link.First, _ = strconv.Atoi(lines[1]) // a few digits
		link.Last, _ = strconv.Atoi(lines[2])  // or none
		link.Last = max(link.First, link.Last)
	}
	return link
}
