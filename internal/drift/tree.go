package drift

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	// branch is how a line of a drawn tree begins.
	branch = regexp.MustCompile("^[ \t\u00a0│┃|]*(?:[├└┣┗][─━]*|[|+`\\\\]--+)[ \u00a0]*")
	// remark is what may follow a name on a line that only lists it.
	remark = regexp.MustCompile(`^(?:\s*$|\s+(?:#|//|\(|<-|←|—|- ))`)
)

// tree is the folders that are open at a line of a directory tree, outermost first.
type tree []entry

// entry is a line, read as one of a tree.
type entry struct {
	column     int
	name, rest string
	// drawn means that a branch leads to the name, and alone that only a remark follows it.
	drawn, alone bool
}

func entryOf(line string) entry {
	lead := branch.FindString(line)
	e := entry{drawn: lead != ""}
	if !e.drawn {
		lead = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	}
	e.column = utf8.RuneCountInString(lead)
	e.name, e.rest = cutWord(strings.TrimPrefix(line[len(lead):], "`"))
	e.rest = strings.TrimPrefix(e.rest, "`")
	e.alone = e.name != "" && remark.MatchString(e.rest)
	return e
}

// read reports whether line lists a name, and returns the paths that it may stand
// for and the rest of the line. A folder with entries below it stands for none:
// it is there to say where they are. Outside a fence, only a drawn tree counts.
func (t *tree) read(line, next string, fenced bool) (paths []string, rest string, listed bool) {
	e, below := entryOf(line), entryOf(next)
	for len(*t) > 0 && (*t)[len(*t)-1].column >= e.column {
		*t = (*t)[:len(*t)-1]
	}
	opens := below.column > e.column && (below.drawn || fenced && below.alone && strings.HasSuffix(e.name, "/"))
	// On a line of its own in a fence, a folder is listed, but a.b may be code, and ./a a command.
	folder := strings.HasSuffix(e.name, "/") || strings.Contains(e.name, "/*")
	if !e.drawn && (!e.alone || !opens && (!fenced || len(*t) == 0 && !folder)) {
		*t = nil
		return nil, "", false
	}
	if opens {
		if len(*t) < maxDepth {
			*t = append(*t, e)
		}
		return nil, e.rest, true
	}
	if strings.Trim(e.name, ".*") == "" {
		return nil, e.rest, true
	}
	path := e.name
	for i := len(*t) - 1; i >= 0 && len(path) <= maxName; i-- {
		// The top of a tree is often the workspace itself, under its own name.
		if i == 0 && !(*t)[0].drawn && !isUsualFolder(strings.TrimSuffix((*t)[0].name, "/")) {
			paths = append(paths, path)
		}
		if dir := strings.TrimSuffix((*t)[i].name, "/"); dir != "" && len(dir) <= maxName {
			path = dir + "/" + path
		}
	}
	return append(paths, path), e.rest, true
}
