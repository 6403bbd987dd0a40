package workspace

import (
	"bytes"
	"encoding/binary"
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

// preface begins a manifest's file, and its entries follow. Most files name a base, and hold only what differs from it.
type preface struct {
	Header  header
	Base    Snapshot
	Gone    []string
	Entries int
}

func (j *job) save(m *manifest) (Snapshot, error) {
	data, err := m.encode()
	if err != nil {
		return "", because("the snapshot cannot be saved", err)
	}
	if err := j.reserve(int64(data.Len())); err != nil {
		return "", err
	}
	id, dir := wire.NewID(), filepath.Join(j.home, manifestsName)
	if err = os.MkdirAll(dir, 0o700); err == nil {
		err = atomic.WriteFile(filepath.Join(dir, id), data)
	}
	if err != nil {
		return "", because("the snapshot cannot be saved", err)
	}
	_ = os.WriteFile(filepath.Join(dir, latestName), []byte(id), 0o600) // it only saves the next snapshot some reading
	return Snapshot(id), nil
}

func (m *manifest) encode() (*bytes.Buffer, error) {
	const usualEntryBytes = 160
	p, entries := preface{Header: m.header}, m.entries
	if m.base != nil && len(m.differs) <= len(m.entries)/4 {
		p.Base, entries = m.base.id, map[string]*entry{}
		for path := range m.differs {
			if e := m.entries[path]; e != nil {
				entries[path] = e
			} else {
				p.Gone = append(p.Gone, path)
			}
		}
	}
	p.Entries = len(entries)
	data := bytes.NewBuffer(make([]byte, 0, usualEntryBytes*len(entries)))
	err := gob.NewEncoder(data).Encode(p)
	for _, e := range entries {
		data.Write(e.appendTo(data.AvailableBuffer()))
	}
	return data, err
}

// appendTo encodes an entry. With gob, this took an eighth of a first snapshot's time.
func (e *entry) appendTo(data []byte) []byte {
	bit := func(set bool) byte {
		if set {
			return 1
		}
		return 0
	}
	data = append(append(data, e.Path...), 0, byte(e.Holding), bit(e.Indexed), bit(e.Racy), byte(len(e.ID)))
	data = binary.BigEndian.AppendUint32(append(data, e.ID...), e.Stat.Mode)
	for _, n := range [...]uint64{uint64(e.Stat.Size), uint64(e.Stat.Modified), uint64(e.Stat.Changed), e.Stat.Inode} {
		data = binary.BigEndian.AppendUint64(data, n)
	}
	return data
}

func (c *cursor) entry() (e entry) {
	e.Path, e.Holding, e.Indexed, e.Racy = string(c.text()), holding(c.number(1)), c.number(1) != 0, c.number(1) != 0
	e.ID, e.Stat.Mode = string(c.take(c.number(1))), uint32(c.number(4))
	e.Stat.Size, e.Stat.Modified, e.Stat.Changed, e.Stat.Inode = int64(c.wide()), int64(c.wide()), int64(c.wide()), c.wide()
	return e
}

func (j *job) manifestPath(id Snapshot) string {
	return filepath.Join(j.home, manifestsName, string(id))
}

func (j *job) load(id Snapshot) (*manifest, error) {
	if !wire.IsID(string(id)) {
		return nil, errors.New("there is no earlier snapshot")
	}
	data, err := os.ReadFile(j.manifestPath(id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the earlier snapshot has been removed")
	}
	if err != nil {
		return nil, because("the earlier snapshot cannot be read", err)
	}
	p, entries, ok := decode(data)
	if !ok {
		return nil, errors.New("the earlier snapshot is damaged")
	}
	m := &manifest{header: p.Header, id: id, entries: make(map[string]*entry, len(entries)), differs: map[string]bool{}}
	if p.Base != "" {
		if m.base, err = j.load(p.Base); err != nil {
			return nil, err
		}
		m.entries = maps.Clone(m.base.entries)
	}
	for i := range entries {
		if m.entries[entries[i].Path] = &entries[i]; m.base != nil {
			m.differs[entries[i].Path] = true
		}
	}
	for _, path := range p.Gone {
		delete(m.entries, path)
		m.differs[path] = true
	}
	return m, nil
}

func decode(data []byte) (p preface, entries []entry, ok bool) {
	rest := bytes.NewBuffer(data)
	if gob.NewDecoder(rest).Decode(&p) != nil || p.Header.Rules[""].Top == nil || p.Entries < 0 || p.Entries > rest.Len() {
		return p, nil, false
	}
	c := &cursor{data: rest.Bytes()}
	entries = make([]entry, p.Entries)
	for i := range entries {
		entries[i] = c.entry()
	}
	return p, entries, !c.overran && !c.has(1)
}

// latest returns the session's latest snapshot, or an empty one unless that is of this folder and can be read.
func (j *job) latest() *manifest {
	m, err := j.load(Snapshot(readText(filepath.Join(j.home, manifestsName, latestName))))
	if err != nil || m.Folder != j.folder {
		return &manifest{}
	}
	return m
}
