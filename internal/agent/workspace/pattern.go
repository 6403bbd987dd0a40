package workspace

import (
	"path"
	"slices"
	"strings"
)

// pattern is one line of a .gitignore file. Git can apply only the files that
// are on disk now, whereas a diff needs those that were there before its step.
type pattern struct {
	// segments has a glob for each part of a path. One alone, unless anchored, is for the last part.
	segments                       []string
	anchored, negated, foldersOnly bool
}

func parsePatterns(text string) []pattern {
	var patterns []pattern
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		trimmed := strings.TrimRight(line, " ")
		if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
			trimmed += " "
		}
		if trimmed == "" || trimmed[0] == '#' {
			continue
		}
		var p pattern
		trimmed, p.negated = strings.CutPrefix(trimmed, "!")
		trimmed, p.foldersOnly = strings.CutSuffix(trimmed, "/")
		p.anchored = strings.Contains(trimmed, "/")
		for segment := range strings.SplitSeq(strings.TrimPrefix(trimmed, "/"), "/") {
			p.segments = append(p.segments, translateClasses(segment))
		}
		if last := len(p.segments) - 1; p.anchored && spansFolders(p.segments[last]) {
			p.segments = slices.Insert(p.segments, last, "*") // what is in the folder, and not the folder itself
		}
		patterns = append(patterns, p)
	}
	return patterns
}

func spansFolders(segment string) bool { return len(segment) > 1 && strings.Trim(segment, "*") == "" }

// translateClasses respells the bracket expressions of a glob for [path.Match].
func translateClasses(glob string) string {
	if !strings.Contains(glob, "[") {
		return glob
	}
	var out strings.Builder
	first := -1 // where the members of the open class begin
	for i := 0; i < len(glob); i++ {
		members, length := namedClass(glob[i:])
		switch c := glob[i]; {
		case c == '\\' && i+1 < len(glob):
			out.WriteString(glob[i : i+2])
			i++
		case first < 0 && (strings.HasPrefix(glob[i:], "[!") || strings.HasPrefix(glob[i:], "[^")):
			out.WriteString("[^")
			i, first = i+1, i+2
		case first < 0 && c == '[':
			out.WriteByte(c)
			first = i + 1
		case first >= 0 && length > 0:
			out.WriteString(members)
			i += length - 1
		case first >= 0 && (c == ']' || c == '-') && i == first, first >= 0 && strings.HasPrefix(glob[i:], "-]"):
			out.Write([]byte{'\\', c})
		case c == ']':
			out.WriteByte(c)
			first = -1
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// namedClass returns the members of the class, such as [:digit:], that begins text, and its length.
func namedClass(text string) (members string, length int) {
	if !strings.HasPrefix(text, "[:") {
		return "", 0
	}
	name, _, closed := strings.Cut(text[2:], ":]")
	members, known := map[string]string{
		"alnum": "0-9A-Za-z", "alpha": "A-Za-z", "blank": " \t", "cntrl": "\x01-\x1f\x7f", "digit": "0-9", "graph": "!-~",
		"lower": "a-z", "print": " -~", "punct": "!-/:-@\\[-`{-~", "space": " \t\n\r", "upper": "A-Z", "xdigit": "0-9A-Fa-f",
	}[name]
	if !closed || !known {
		return "", 0
	}
	return members, len(name) + 4
}

// matches takes the parts of a path that is relative to the pattern's folder.
func (p pattern) matches(parts []string, folder bool) bool {
	if p.foldersOnly && !folder {
		return false
	}
	if !p.anchored {
		return matchSegment(p.segments[0], parts[len(parts)-1])
	}
	// Only the latest ** is ever given more parts, so no pattern takes exponential time.
	segment, part, span, spanned := 0, 0, -1, 0
	for part < len(parts) {
		switch {
		case segment < len(p.segments) && spansFolders(p.segments[segment]):
			span, spanned, segment = segment, part, segment+1
		case segment < len(p.segments) && matchSegment(p.segments[segment], parts[part]):
			segment, part = segment+1, part+1
		case span >= 0:
			spanned++
			segment, part = span+1, spanned
		default:
			return false
		}
	}
	return !slices.ContainsFunc(p.segments[segment:], func(left string) bool { return !spansFolders(left) })
}

func matchSegment(glob, name string) bool {
	// Most globs end in plain text, which rules out most names at once.
	if last := len(glob) - 1; last >= 0 && !strings.ContainsAny(glob[last:], "*?]") && !strings.HasSuffix(name, glob[last:]) {
		return false
	}
	matched, _ := path.Match(glob, name) // as in git, a malformed glob matches nothing
	return matched
}

// layer is the patterns of one file, on top of those that it overrides. Nil has no patterns.
type layer struct {
	below    *layer
	patterns []pattern
	// folder is where in the workspace the patterns begin to apply. If their file
	// is higher up than the workspace, lead is the path from there.
	folder, lead string
	ignoreCase   bool
}

func (l *layer) with(text, folder, lead string, ignoreCase bool) *layer {
	if text == "" {
		return l
	}
	if ignoreCase {
		text = strings.ToLower(text)
	}
	return &layer{l, parsePatterns(text), folder, lead, ignoreCase}
}

// selects reports whether the last pattern that matches a path is not a negated one.
func (l *layer) selects(name string, folder bool) bool {
	for ; l != nil; l = l.below {
		relative := l.lead + name[len(l.folder):]
		if l.ignoreCase {
			relative = strings.ToLower(relative)
		}
		parts := strings.Split(relative, "/")
		for _, p := range slices.Backward(l.patterns) {
			if p.matches(parts, folder) {
				return !p.negated
			}
		}
	}
	return false
}
