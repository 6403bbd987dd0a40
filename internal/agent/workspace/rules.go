package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// rules are all that decide which files a snapshot holds, by folder. A folder's
// key ends in a slash, except that the workspace's own is empty.
type rules map[string]folderRules

// folderRules are those that begin at one folder.
type folderRules struct {
	// Ignore is the text of its .gitignore.
	Ignore string
	// Top is set for the workspace itself and for each repository in it, which inherits no rule.
	Top *topRules
}

type topRules struct {
	// Outer are the files that apply from outside the folder, weakest first.
	Outer      []outerFile
	IgnoreCase bool
	// Tracked is a digest of the paths in the index, which no pattern can ignore.
	Tracked string
	// Objects is the folder from which blobs are borrowed.
	Objects string
}

// outerFile is a file of patterns. Lead is the path from where they are anchored down to the folder.
type outerFile struct{ Lead, Text string }

func (r rules) lenders() (dirs []string) {
	for _, folder := range r {
		if folder.Top != nil && folder.Top.Objects != "" {
			dirs = append(dirs, folder.Top.Objects)
		}
	}
	return dirs
}

// unseen returns the patterns whose files are in no snapshot, such as .git/info/exclude, in order.
func (r rules) unseen() (patterns []string) {
	for _, folder := range r {
		if folder.Top == nil {
			continue
		}
		for _, file := range folder.Top.Outer {
			for line := range strings.Lines(file.Text) {
				if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
					patterns = append(patterns, line)
				}
			}
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// outerFiles reads the user's global file, the repository's own under info/, and
// those of the given name in the folders above the one that lead reaches.
func outerFiles(r repository, lead, global, info, name string) []outerFile {
	files := []outerFile{{lead, readText(global)}}
	if r.gitDir == "" {
		return files
	}
	files = append(files, outerFile{lead, readText(filepath.Join(r.common, "info", info))})
	for rest := lead; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		path := filepath.Join(r.top, strings.TrimSuffix(lead, rest), name)
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, outerFile{rest, readText(path)})
		}
	}
	return files
}

// ignoresWorkspace reports whether the files ignore the folder that lead reaches, or one above it.
func ignoresWorkspace(files []outerFile, lead string, ignoreCase bool) bool {
	for end := range len(lead) {
		if lead[end] != '/' {
			continue
		}
		var above *layer
		for _, f := range files {
			if folder := strings.TrimSuffix(lead, f.Lead); len(folder) < end {
				above = above.with(f.Text, folder, "", ignoreCase)
			}
		}
		if above.selects(lead[:end], true) {
			return true
		}
	}
	return false
}

// convertingPatterns picks, from a .gitattributes file, the patterns of files
// whose blobs may differ from them in ways that [job.copyBorrowed] cannot see or undo.
func convertingPatterns(attributes string) string {
	converts := func(attribute string) bool {
		name, value, _ := strings.Cut(attribute, "=")
		return name == "ident" || name == "working-tree-encoding" || name == "filter" && value != "lfs"
	}
	var patterns strings.Builder
	for line := range strings.Lines(attributes) {
		fields := strings.Fields(line)
		if len(fields) == 0 || !slices.ContainsFunc(fields[1:], converts) {
			continue
		}
		// To copy too much is only slower, so a macro or a quoted pattern stands for all files.
		if strings.HasPrefix(fields[0], "[attr]") || fields[0][0] == '"' {
			fields[0] = "*"
		}
		patterns.WriteString(fields[0] + "\n")
	}
	return patterns.String()
}

// scope holds the rules in force in one folder.
type scope struct {
	// parent is nil at the top of a repository.
	parent             *scope
	folder             string
	ignored, converted *layer
	ignoreCase         bool
	judged, allIgnored bool
}

// enter returns the scope of a folder in s, which has the given rules of its own.
func (s *scope) enter(folder string, own folderRules) *scope {
	inner := &scope{folder: folder}
	if own.Top == nil {
		inner.parent, inner.ignored, inner.converted, inner.ignoreCase = s, s.ignored, s.converted, s.ignoreCase
	} else {
		inner.ignoreCase = own.Top.IgnoreCase
		for _, f := range own.Top.Outer {
			inner.ignored = inner.ignored.with(f.Text, folder, f.Lead, inner.ignoreCase)
		}
	}
	inner.ignored = inner.ignored.with(own.Ignore, folder, "", inner.ignoreCase)
	return inner
}

// ignores judges a path in the scope's folder. That folder may itself be ignored,
// and entered only for its tracked files; this is worked out when first needed.
func (s *scope) ignores(path string, folder bool) bool {
	if !s.judged {
		s.judged, s.allIgnored = true, s.parent != nil && s.parent.ignores(strings.TrimSuffix(s.folder, "/"), true)
	}
	return s.allIgnored || s.ignored.selects(path, folder)
}
