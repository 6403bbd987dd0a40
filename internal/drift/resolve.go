package drift

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"planroom/planmode"
)

// Resolve returns the files that a plan names one by one, in the order of the text, each with its
// names and without its text. paths are those of all the files in folder, which is absolute.
//
// It is stricter than [NewNamer], because a wrong guess would show a reviewer the wrong file.
// Folders and globs name nothing here, and nor does the end of a path that two files share.
func Resolve(plan, folder string, paths []string) []planmode.SourceFile {
	names := fileNames(plan)
	known := newListing(folder, paths, names)
	var files []planmode.SourceFile
	places := map[string]int{}
	for _, name := range names {
		found := known.find(name)
		if found == "" {
			continue
		}
		if _, seen := places[found]; !seen {
			places[found] = len(files)
			files = append(files, planmode.SourceFile{Path: planmode.ListedPath(found)})
		}
		// A drawn tree shows only the base name, and a person's edit may come to use it.
		for _, spelling := range []string{name, path.Base(name)} {
			f := &files[places[found]]
			isNew := spelling != norm.NFC.String(found) && !slices.Contains(f.Names, spelling)
			if isNew && len(f.Names) < planmode.MaxAttachmentNames && known.find(spelling) == found {
				f.Names = append(f.Names, spelling)
			}
		}
	}
	return files
}

// MayNameFile reports whether [Resolve] could find anything for a plan, in any folder.
func MayNameFile(plan string) bool { return len(fileNames(plan)) > 0 }

// Keep returns those of a revision's attached files that an edited text still names. It is a
// [planmode.Keeper].
func Keep(plan string, files []planmode.Attachment) (kept []planmode.Attachment) {
	links, named := NewLinks(files), map[string]bool{}
	for _, name := range fileNames(plan) {
		named[links.paths[name]] = true
	}
	for _, f := range files {
		if named[f.Path] {
			kept = append(kept, f)
		}
	}
	return kept
}

// fileNames returns, once each, the mentions in a text that may be of a single file.
func fileNames(text string) (names []string) {
	seen := map[string]bool{}
	for m := range mentions(text) {
		if m.file && !m.glob && !seen[m.path] {
			seen[m.path], names = true, append(names, m.path)
		}
	}
	return names
}

// listing holds a workspace's files, so that a name is looked up at a cost that does not grow with them.
type listing struct {
	folder string
	// whole has each file by its path, with accents composed.
	whole map[string]string
	// ends has, for the names that will be asked about, up to two of the files whose paths end so.
	ends map[string][]string
}

func newListing(folder string, paths, names []string) listing {
	l := listing{folder: norm.NFC.String(folder), whole: make(map[string]string, len(paths)), ends: map[string][]string{}}
	for _, name := range names {
		l.ends[name], l.ends[path.Base(name)] = nil, nil
	}
	for _, raw := range paths {
		name := norm.NFC.String(raw)
		l.whole[name] = raw
		for tail := range tails(name) {
			if files, asked := l.ends[tail]; asked && len(files) < 2 {
				l.ends[tail] = append(files, raw)
			}
		}
	}
	return l
}

// find returns the path of the one file that a name stands for, or "".
func (l listing) find(name string) string {
	if inside, ok := strings.CutPrefix(name, l.folder+"/"); ok {
		return l.whole[inside]
	}
	if found := l.whole[name]; found != "" {
		return found
	}
	// A word such as `build` is more likely a command or a target than scripts/build.
	if files := l.ends[name]; len(files) > 0 && (strings.ContainsAny(name, "./") || isUsualFile(name)) {
		if len(files) > 1 {
			return ""
		}
		return files[0]
	}
	// The name may still start above the workspace. An end of it counts if it follows the workspace's
	// own name. In a path from another machine, where the workspace may have any name, an end counts
	// if it has a folder in it.
	first, _, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	elsewhere := path.IsAbs(name) && isSystemFolder(first) && first != "~" && home(name) != home(l.folder+"/.")
	var longest string
	for tail := range tails(name) {
		inWorkspace := path.Base(strings.TrimSuffix(name, tail)) == path.Base(l.folder)
		if found := l.whole[tail]; found != "" && (inWorkspace || elsewhere && strings.Contains(tail, "/")) {
			longest = found
		}
	}
	return longest
}
