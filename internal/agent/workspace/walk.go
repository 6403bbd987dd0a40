package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// walk lists the workspace's files. It reads none but those that hold rules.
type walk struct {
	*job
	began time.Time
	// known is an earlier manifest, whose ids hold for the files that have not changed since. It may be empty.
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
	// These count the paths of known and of tracked that were met.
	metKnown, metTracked int
}

func (j *job) walk(known *manifest, frozen bool) (*walk, error) {
	w := &walk{job: j, began: time.Now(), known: known, frozen: frozen, sparse: map[string]bool{}, present: rules{}}
	w.found = known.successor()
	w.found.Folder, w.found.Rules = j.folder, w.present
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
	w.found.entries = make(map[string]*entry, max(len(w.tracked), len(known.entries)))
	if err := w.visit(top, items); err != nil {
		return nil, err
	}
	w.noteMissing()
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
		e, was := entry{Path: path, Stat: it.stat, Indexed: tracked != nil && tracked.Indexed}, w.known.entries[path]
		var err error
		if isFolder {
			err = w.visitFolder(in, &e, was)
		} else if err = w.count(&w.files, "files"); err == nil {
			w.identify(in, &e, was, tracked)
			w.add(e, was)
		}
		if err != nil {
			return err
		}
		if tracked != nil {
			w.metTracked++
		}
	}
	return nil
}

func (w *walk) visitFolder(in *scope, e, was *entry) error {
	if err := w.count(&w.folders, "folders"); err != nil {
		return err
	}
	items, err := list(w.folder + "/" + e.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // one that has just gone counts as empty
		w.makeOpaque(e)
	}
	w.add(*e, was)
	return w.visit(w.enter(in, e.Path+"/", items), items)
}

// add records an entry, beside what was known of its path.
func (w *walk) add(e entry, was *entry) {
	if was != nil {
		w.metKnown++
		if *was == e {
			w.found.entries[was.Path] = was
			return
		}
	}
	added := new(e)
	w.found.entries[e.Path] = added
	if w.found.base != nil {
		w.found.differs[e.Path] = true
	}
	if e.Holding == unread {
		w.unread = append(w.unread, added)
	}
}

// noteMissing deals with the paths that the walk did not meet. Usually there are none.
func (w *walk) noteMissing() {
	if w.metTracked < len(w.tracked) {
		// A tracked file stays tracked, in case a step brings it back.
		for path, e := range w.tracked {
			if e.Indexed && w.found.entries[path] == nil && !w.sparse[path] {
				w.add(entry{Path: path, Indexed: true}, w.known.entries[path])
			}
		}
	}
	if w.metKnown < len(w.known.entries) {
		for path := range w.known.entries {
			if w.found.entries[path] == nil {
				w.found.differs[path] = true
			}
		}
	}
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
		if basicStat(hidden).Inode != s.Inode {
			return false
		}
		info, err := os.Lstat(filepath.Join(w.folder, path))
		return err != nil || os.SameFile(info, hidden)
	})
}
