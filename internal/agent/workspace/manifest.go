package workspace

import "maps"

// holding says where the content of an entry is.
type holding uint8

const (
	// noContent is for a folder, and for a path that the index has and the work tree lacks.
	noContent holding = iota
	// unread content has yet to be captured. It is in no stored manifest.
	unread
	// kept content is in the private git directory.
	kept
	// borrowed content is in the user's repository, perhaps converted, and for as long as they keep it.
	borrowed
	// hashed content was too large to keep.
	hashed
	// opaque content was not read: that of a FIFO, a socket, a vast file, or an
	// unreadable file or folder. Its id is made from its stat.
	opaque
)

// entry is one path in a snapshot. Folders and whole modes are recorded although a diff shows neither.
type entry struct {
	Path    string
	Stat    stat
	ID      string
	Holding holding
	// Indexed says that the user's index has this path, or one below it.
	Indexed bool
	// Racy says that the file was so new that a later write might leave it the same stat.
	Racy bool
}

func (e *entry) isFile() bool { return e != nil && e.Holding != noContent }

// manifest is a snapshot's list of paths, which are relative to Folder.
type manifest struct {
	header
	entries map[string]*entry
	// id is set if it was loaded.
	id Snapshot
	// base is an earlier manifest that is stored whole, or nil. Only the entries
	// at the paths in differs can be other than they are in base.
	base    *manifest
	differs map[string]bool
}

type header struct {
	Folder string
	Format format
	Rules  rules
}

// successor returns a manifest, as yet without entries, that is to follow m.
func (m *manifest) successor() *manifest {
	next := &manifest{header: header{Format: m.Format}, base: m.base, differs: map[string]bool{}}
	if m.base == nil && m.id != "" {
		next.base = m
	}
	maps.Copy(next.differs, m.differs)
	return next
}
