package drift

import (
	"path"
	"regexp"
	"strings"
	"unicode"
)

// maxName bounds the bytes of a word that is read as a name.
const maxName = 400

var (
	// anyExtension is what an extension looks like, as opposed to the end of 1.2.3 or fmt.Println.
	anyExtension = regexp.MustCompile(`^[a-z][a-z0-9]{0,9}$`)
	// host begins an address that has no scheme, as in example.com/a.html, or what follows "localhost:".
	host  = regexp.MustCompile(`^(?:\d+|[\w.-]+\.(?:com|org|net|io|dev|ai|in))/`)
	drive = regexp.MustCompile(`^/?[A-Za-z]:/`)
)

// mention is something in a text that may be the name of a file or a folder.
type mention struct {
	// path is clean, and has no leading dots. Only an absolute one starts with a slash.
	path string
	// file, folder and glob say what it can name. "internal/cli" can be a file or a folder.
	file, folder, glob bool
	// clear means that it can hardly be anything but a name.
	clear bool
}

// setting is what the surroundings of a word say about it.
type setting struct {
	// literal means that it is in backticks, in a fence or a tree, and so is not an ordinary word.
	literal bool
	// marked means that it follows a label such as "File:".
	marked bool
	// calledFolder means that it is beside a word such as "folder".
	calledFolder bool
	// narrow keeps it from being a folder or a glob, because code is full of folders that it only
	// reads or imports.
	narrow bool
	// doubtful keeps the mention from being clear. The arguments of a test command, for example, do
	// not show that the plan says which files it will change.
	doubtful bool
}

// mentionOf reads a word as a name, if it can be one.
func mentionOf(text string, s setting) (mention, bool) {
	text = drive.ReplaceAllString(strings.ReplaceAll(text, `\`, "/"), "/")
	if strings.HasSuffix(text, "/...") || strings.HasPrefix(text, "//") {
		return mention{}, false // a pattern of Go packages, or a comment
	}
	text = strings.TrimRight(strings.ReplaceAll(text, "/.../", "/**/"), ".?")
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return mention{}, false // such as ./ or **/*, which would name everything
	}
	slashed, dotted := strings.HasSuffix(text, "/"), strings.HasPrefix(text, "./")
	name := clean(text)
	first, _, nested := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	base := path.Base(name)
	ext := strings.TrimPrefix(path.Ext(base), ".")
	known := isUsualFile(base) || isExtension(ext) && len(base) > len(ext)+1
	if path.IsAbs(name) && !known && !isSystemFolder(first) {
		// It is a route, unless a file has this very path.
		return mention{path: name, file: nested && ext != ""}, name != "/"
	}

	m := mention{path: name, glob: strings.Contains(name, "*")}
	m.file = !slashed && (nested || ext != "" || known || s.literal || s.marked)
	m.folder = !s.narrow && !known && (slashed || nested || dotted || s.calledFolder)
	switch {
	case s.doubtful || host.MatchString(name) || isProduct(base) && !isUsualFolder(first) && !s.marked:
	case path.IsAbs(name):
		m.clear = known && isSystemFolder(first) || known && nested && s.literal
	case known:
		m.clear = true
	case anyExtension.MatchString(ext) && (s.marked || nested && !s.narrow && s.literal):
		m.clear = true
	case m.folder:
		m.clear = s.marked || s.literal && (slashed || s.calledFolder && nested) || isUsualFolder(first) && (s.literal || slashed || strings.Count(name, "/") > 1)
	}
	if m.glob {
		return m, !s.narrow && !path.IsAbs(name) && (nested || ext != "")
	}
	return m, name != "." && (m.file || m.folder)
}

// clean returns a path without a leading ./, ../ or @/, which only say where it starts from. One
// that starts with ~/ becomes absolute.
func clean(text string) string {
	if strings.HasPrefix(text, "~/") {
		text = "/" + text
	}
	name := path.Clean(strings.TrimPrefix(text, "@/"))
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	// Some agents write @ before a file's name. With no extension, it is a package's scope.
	if isExtension(strings.TrimPrefix(path.Ext(name), ".")) {
		name = strings.TrimPrefix(name, "@")
	}
	return name
}
