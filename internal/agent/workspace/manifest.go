package workspace

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"planroom/internal/wire"
)

// latestName is the file that names a session's latest snapshot.
const latestName = "latest"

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
	// id is set once it is stored, and base too if it is stored as its differences from another.
	id   Snapshot
	base *manifest
}

type header struct {
	Folder string
	Format format
	Rules  rules
}

// storedManifest is a manifest on disk. Most name a base, and list only what differs from it.
type storedManifest struct {
	Header  header
	Base    Snapshot
	Entries []entry
	Gone    []string
}

// save stores a manifest, as its differences from the base of an earlier one if these are few.
func (j *job) save(m, earlier *manifest) (Snapshot, error) {
	var stored storedManifest
	if earlier != nil {
		if earlier.base != nil {
			earlier = earlier.base
		}
		stored = m.differencesFrom(earlier)
	}
	if earlier == nil || len(stored.Entries)+len(stored.Gone) > len(m.entries)/4 {
		stored = storedManifest{Header: m.header, Entries: make([]entry, 0, len(m.entries))}
		for _, e := range m.entries {
			stored.Entries = append(stored.Entries, *e)
		}
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(stored); err != nil {
		return "", because("the snapshot cannot be saved", err)
	}
	if err := j.reserve(int64(data.Len())); err != nil {
		return "", err
	}
	id, dir := wire.NewID(), filepath.Join(j.home, manifestsName)
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = atomic.WriteFile(filepath.Join(dir, id), &data)
	}
	if err != nil {
		return "", because("the snapshot cannot be saved", err)
	}
	_ = os.WriteFile(filepath.Join(dir, latestName), []byte(id), 0o600) // it only saves the next snapshot some reading
	return Snapshot(id), nil
}

func (m *manifest) differencesFrom(base *manifest) storedManifest {
	stored := storedManifest{Header: m.header, Base: base.id}
	for path, e := range m.entries {
		if was := base.entries[path]; was == nil || *was != *e {
			stored.Entries = append(stored.Entries, *e)
		}
	}
	for path := range base.entries {
		if m.entries[path] == nil {
			stored.Gone = append(stored.Gone, path)
		}
	}
	return stored
}

func (j *job) load(id Snapshot) (*manifest, error) {
	if !wire.IsID(string(id)) {
		return nil, errors.New("there is no earlier snapshot")
	}
	data, err := os.ReadFile(filepath.Join(j.home, manifestsName, string(id)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the earlier snapshot has been removed")
	}
	if err != nil {
		return nil, because("the earlier snapshot cannot be read", err)
	}
	var stored storedManifest
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&stored) != nil || stored.Header.Rules[""].Top == nil {
		return nil, errors.New("the earlier snapshot is damaged")
	}
	m := &manifest{header: stored.Header, id: id, entries: make(map[string]*entry, len(stored.Entries))}
	if stored.Base != "" {
		if m.base, err = j.load(stored.Base); err != nil {
			return nil, err
		}
		m.entries = maps.Clone(m.base.entries)
	}
	for i := range stored.Entries {
		m.entries[stored.Entries[i].Path] = &stored.Entries[i]
	}
	for _, path := range stored.Gone {
		delete(m.entries, path)
	}
	return m, nil
}

// latest returns the session's latest snapshot, if it is of this folder and can be read.
func (j *job) latest() *manifest {
	m, err := j.load(Snapshot(readText(filepath.Join(j.home, manifestsName, latestName))))
	if err != nil || m.Folder != j.folder {
		return nil
	}
	return m
}
