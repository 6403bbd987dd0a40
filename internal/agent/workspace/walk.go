package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// walk lists the workspace's files. It reads none but those that hold rules.
type walk struct {
	*job
	began time.Time
	// known is an earlier manifest, whose ids hold for the files that have not changed since. It may be nil.
	known *manifest
	// frozen says to follow the rules of known, and to believe no index.
	frozen bool
	// tracked has the paths that no pattern ignores: those of the indexes met so far, or if frozen those of known.
	tracked map[string]*entry
	// sparse has the tracked paths that are not expected on disk.
	sparse map[string]bool
	hidden []fs.FileInfo

	found *manifest
	// present are the rules that are on disk now.
	present        rules
	unread         []*entry
	files, folders int
}

func (j *job) walk(known *manifest, frozen bool) (*walk, error) {
	w := &walk{job: j, began: time.Now(), known: known, frozen: frozen, sparse: map[string]bool{}, present: rules{}}
	w.found = &manifest{header: header{Folder: j.folder, Rules: w.present}}
	if known != nil {
		w.found.Format = known.Format
	}
	if frozen {
		w.tracked, w.found.Rules = known.entries, known.Rules
	}
	for _, path := range j.store.hidden() {
		if info, err := os.Stat(path); err == nil {
			w.hidden = append(w.hidden, info)
		}
	}
	items, err := list(j.folder)
	if err != nil {
		return nil, because("the folder cannot be read", err)
	}
	top := w.enter(nil, "", items)
	w.found.entries = make(map[string]*entry, len(w.tracked))
	if err := w.visit(top, items); err != nil {
		return nil, err
	}
	// A tracked file that is missing stays tracked, in case a step brings it back.
	for path, e := range w.tracked {
		if e.Indexed && w.found.entries[path] == nil && !w.sparse[path] {
			w.found.entries[path] = &entry{Path: path, Indexed: true}
		}
	}
	return w, nil
}

func (w *walk) visit(in *scope, items []item) error {
	if w.ctx.Err() != nil {
		return whyEnded(w.ctx)
	}
	for _, it := range items {
		path, isFolder := in.folder+it.name, it.stat.is(typeFolder)
		tracked := w.tracked[path]
		if it.name == ".git" || tracked == nil && in.ignores(path, isFolder) || w.isHidden(path, it.stat) {
			continue
		}
		e := &entry{Path: path, Stat: it.stat, Indexed: tracked != nil && tracked.Indexed}
		w.found.entries[path] = e
		var err error
		if isFolder {
			err = w.visitFolder(in, e)
		} else if err = w.count(&w.files, "files"); err == nil {
			w.identify(in, e, tracked)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) visitFolder(in *scope, e *entry) error {
	if err := w.count(&w.folders, "folders"); err != nil {
		return err
	}
	switch items, err := list(w.folder + "/" + e.Path); {
	case err == nil:
		return w.visit(w.enter(in, e.Path+"/", items), items)
	case errors.Is(err, fs.ErrNotExist):
		delete(w.found.entries, e.Path)
	default:
		w.makeOpaque(e)
	}
	return nil
}

func (w *walk) count(n *int, what string) error {
	if *n++; *n > w.limits.Files {
		return fmt.Errorf("the folder has more than %s %s", thousands(int64(w.limits.Files)), what)
	}
	return nil
}

// isHidden knows a hidden folder by its inode, under whatever name it is met.
func (w *walk) isHidden(path string, s stat) bool {
	return slices.ContainsFunc(w.hidden, func(hidden fs.FileInfo) bool {
		if inodeOf(hidden) != s.Inode {
			return false
		}
		info, err := os.Lstat(filepath.Join(w.folder, path))
		return err != nil || os.SameFile(info, hidden)
	})
}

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
	var entries []entry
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
		tracked := entry{Path: folder + string(e.path[len(lead):]), Indexed: true}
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
	for i := range entries {
		w.track(&entries[i])
	}
	return string(digest.Sum(nil))
}

// track also tracks the folders above an entry, so that the walk enters them even if they are ignored.
func (w *walk) track(e *entry) {
	w.tracked[e.Path] = e
	if slash := strings.LastIndexByte(e.Path, '/'); slash > 0 && w.tracked[e.Path[:slash]] == nil {
		w.track(&entry{Path: e.Path[:slash], Indexed: true})
	}
}
