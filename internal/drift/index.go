package drift

import (
	"iter"
	"path"
	"slices"
	"strings"
)

const (
	// maxDepth bounds how many of a path's folders are looked up, from either end.
	maxDepth = 32
	// spelledOut is how many files a text names in a top folder such as src/ before
	// the folder itself is taken to say only where the code is, and names no others.
	spelledOut = 3
)

// index holds what one text mentions, so that a file is looked up at a cost that does not grow with the text.
type index struct {
	files, folders map[string]bool
	// tails are the ends of relative mentions, which may start above the workspace.
	tails map[string]bool
	// absoluteFiles has the absolute mentions by each of their ends, since the workspace's own path is not known.
	absoluteFiles   map[string][]string
	absoluteFolders map[string]bool
	// shared has, for each home folder, the deepest folder that holds all the absolute mentions in it.
	shared map[string]string
	// manifests has each mentioned manifest, such as web/package.json, under its own folder and every
	// folder above it. The lock file that it shares with others may be in any of them.
	manifests map[string]bool
	globs     globs
}

func newIndex(text string) *index {
	x := &index{
		files: map[string]bool{}, folders: map[string]bool{}, tails: map[string]bool{}, manifests: map[string]bool{},
		absoluteFiles: map[string][]string{}, absoluteFolders: map[string]bool{}, shared: map[string]string{},
	}
	for m := range mentions(text) {
		switch {
		case m.glob:
			x.globs.add(m.path)
		case path.IsAbs(m.path):
			x.addAbsolute(m)
		default:
			x.addRelative(m)
		}
		if base := path.Base(m.path); sharesLock(base) {
			for dir := m.path; dir != "." && dir != "/"; dir = path.Dir(dir) {
				x.manifests[path.Join(path.Dir(dir), base)] = true
			}
			x.manifests[base] = true
		}
	}
	inside := map[string]int{}
	for name := range x.files {
		if top, _, nested := strings.Cut(name, "/"); nested && isUsualFolder(top) {
			if inside[top]++; inside[top] == spelledOut {
				delete(x.folders, top)
			}
		}
	}
	return x
}

func (x *index) addRelative(m mention) {
	if m.folder {
		x.folders[m.path] = true
	}
	if m.file {
		x.files[m.path] = true
		for tail := range tails(m.path) {
			x.tails[tail] = true
		}
	}
}

func (x *index) addAbsolute(m mention) {
	for tail := range tails(m.path) {
		// The last name of an absolute folder does not count alone. /home/me/shop is usually the project
		// itself, and must not name a package shop/ inside it.
		if m.folder && (strings.Contains(tail, "/") || isUsualFolder(tail)) {
			x.absoluteFolders[tail] = true
		}
		if m.file {
			x.absoluteFiles[tail] = append(x.absoluteFiles[tail], m.path)
		}
	}
	dir, seen := x.shared[home(m.path)]
	if !seen {
		dir = path.Dir(m.path)
	}
	for dir != "/" && !strings.HasPrefix(m.path+"/", dir+"/") {
		dir = path.Dir(dir)
	}
	x.shared[home(m.path)] = dir
}

// names reports whether the text names a file. namesake says that its base name alone is not enough.
func (x *index) names(name string, namesake bool) bool {
	if x.namesFile(name, namesake) || x.namesFolderOf(name) || x.globs.match(name) {
		return true
	}
	dir, base := path.Split(name)
	manifest := manifestOf(base)
	return manifest != "" && (x.namesFile(dir+manifest, namesake) || x.manifests[dir+manifest])
}

// namesFile reports whether the text names this one file: by its path, an end of that, or a longer
// path that ends with it.
func (x *index) namesFile(name string, namesake bool) bool {
	nested := strings.Contains(name, "/")
	if x.files[name] || nested && !namesake && x.tails[name] {
		return true
	}
	for tail := range tails(name) {
		if x.files[tail] && (!namesake || strings.Contains(tail, "/")) {
			return true
		}
	}
	// /app/docs/README.md is not the top README.md if the text also has /app/main.go.
	return slices.ContainsFunc(x.absoluteFiles[name], func(absolute string) bool {
		return nested || !namesake || x.shared[home(absolute)] == path.Dir(absolute)
	})
}

// namesFolderOf reports whether the text names any folder that holds the file.
func (x *index) namesFolderOf(name string) bool {
	for end, depth := 0, 0; depth < maxDepth; end, depth = end+1, depth+1 {
		next := strings.IndexByte(name[end:], '/')
		if end += next; next < 0 || end > maxName {
			break
		}
		dir := name[:end]
		if x.folders[dir] || x.absoluteFolders[dir] {
			return true
		}
		for tail := range tails(dir) {
			// "src/" means the one at the top, and not that of every package.
			if x.folders[tail] && !isUsualFolder(tail) {
				return true
			}
		}
	}
	return false
}

// tails yields what follows each slash in name, the shortest first.
func tails(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		end := len(name)
		for range maxDepth {
			if end = strings.LastIndexByte(name[:end], '/'); end < 0 || !yield(name[end+1:]) {
				return
			}
		}
	}
}

// home returns the top of an absolute path: its first folder, or a home folder such as /home/user.
func home(absolute string) string {
	parts := strings.SplitN(path.Dir(absolute), "/", 4)
	if len(parts) > 2 && parts[1] != "home" && parts[1] != "Users" {
		parts = parts[:2]
	}
	return strings.Join(parts[:min(len(parts), 3)], "/")
}
