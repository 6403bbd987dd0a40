package workspace

import (
	"crypto/sha256"
	"path/filepath"
	"strings"
)

// enter notes the present rules of a folder, and returns the scope that the walk follows in it.
func (w *walk) enter(outer *scope, folder string, items []item) *scope {
	var own folderRules
	var attributes []outerFile
	var r repository
	isTop := folder == ""
	for _, it := range items {
		switch {
		case it.name == ".gitignore" && it.stat.is(typeFile):
			own.Ignore = readText(filepath.Join(w.folder, folder, it.name))
		case it.name == ".gitattributes" && it.stat.is(typeFile):
			attributes = append(attributes, outerFile{Text: readText(filepath.Join(w.folder, folder, it.name))})
		case it.name == ".git" && folder != "":
			r, isTop = repositoryAt(filepath.Join(w.folder, folder))
		}
	}
	if folder == "" {
		r, _ = repositoryAround(w.folder)
	}
	if isTop {
		var more []outerFile
		own.Top, more = w.readRepository(r, folder)
		attributes = append(attributes, more...)
	}
	if own != (folderRules{}) {
		w.present[folder] = own
	}
	inner := outer.enter(folder, w.found.Rules[folder])
	for _, f := range attributes {
		inner.converted = inner.converted.with(convertingPatterns(f.Text), folder, f.Lead, inner.ignoreCase)
	}
	return inner
}

// readRepository returns the rules that a repository, which may be zero, gives a
// folder, and its attribute files from outside that folder.
func (w *walk) readRepository(r repository, folder string) (*topRules, []outerFile) {
	set := w.git.settingsOf(w.ctx, r)
	if w.found.Format == "" {
		w.found.Format = set.format
	}
	var lead string
	if r.gitDir != "" {
		lead = strings.TrimPrefix(strings.TrimPrefix(filepath.Join(w.folder, folder)+"/", r.top), "/")
	}
	top := &topRules{Outer: outerFiles(r, lead, set.excludesFile, "exclude", ".gitignore"), IgnoreCase: set.ignoreCase}
	if ignoresWorkspace(top.Outer, lead, set.ignoreCase) {
		// Every step would seem to change nothing, so the folder counts as being in no repository.
		top.Outer = []outerFile{{Text: readText(set.excludesFile)}}
	}
	if r.gitDir != "" {
		top.Tracked = w.readTracked(r, set.format, lead, folder)
		if set.format == w.found.Format {
			top.Objects = filepath.Join(r.common, "objects")
		}
	}
	return top, outerFiles(r, lead, set.attributesFile, "attributes", ".gitattributes")
}

// readTracked returns a digest of the paths that an index has below lead. Unless
// the walk is frozen, it tracks them as paths below folder.
func (w *walk) readTracked(r repository, f format, lead, folder string) string {
	var entries []*entry
	digest, end := sha256.New(), []byte{0}
	readIndex(r.gitDir, f, func(e indexed) {
		if len(e.path) <= len(lead) || string(e.path[:len(lead)]) != lead {
			return
		}
		digest.Write(e.path)
		digest.Write(end)
		if w.frozen {
			return
		}
		tracked := &entry{Path: folder + string(e.path[len(lead):]), Indexed: true}
		if f == w.found.Format {
			tracked.Stat, tracked.ID, tracked.Holding = e.stat, string(e.id), borrowed
		}
		if e.sparse {
			w.sparse[tracked.Path] = true
		}
		entries = append(entries, tracked)
	})
	if w.tracked == nil {
		w.tracked = make(map[string]*entry, len(entries)*5/4)
	}
	for _, e := range entries {
		w.track(e)
	}
	return string(digest.Sum(nil))
}

// track records a tracked entry and the folders above it, so that the walk enters those even if
// they are ignored.
func (w *walk) track(e *entry) {
	w.tracked[e.Path] = e
	if slash := strings.LastIndexByte(e.Path, '/'); slash > 0 && w.tracked[e.Path[:slash]] == nil {
		w.track(&entry{Path: e.Path[:slash], Indexed: true})
	}
}
