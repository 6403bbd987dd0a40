package bolt

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"planroom/internal/store"
)

// Salvager knows what a session's bytes mean.
type Salvager interface {
	// IDOf returns the id of the session whose log begins with an event, or "".
	IDOf(first store.Event) string
	// Coherent reports whether a log and the other contents belong together.
	Coherent(events []store.Event, c store.Contents) bool
}

// Salvage reads what it can of the store in dir, which it never changes. It assumes [Options.Text].
func Salvage(dir string, salvager Salvager) (*Remains, error) {
	path := filepath.Join(dir, FileName)
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Remains{close: file.Close, added: map[string]store.Append{}}
	// bbolt opens the file only to take its lock, which keeps a server out meanwhile.
	// If bbolt cannot open it at all, no server can be using it either.
	if lock, _, err := openFile(path, true); err == nil {
		r.close = func() error { return errors.Join(lock.Close(), file.Close()) }
	} else if errors.Is(err, ErrInUse) {
		return nil, errors.Join(err, file.Close())
	}
	if err := r.read(file, salvager); err != nil {
		return nil, errors.Join(fmt.Errorf("data file %s: %w", path, err), r.Close())
	}
	return r, nil
}

func (r *Remains) read(file *os.File, salvager Salvager) error {
	im, commits, err := readImage(file)
	if err != nil {
		return err
	}
	if len(commits) == 0 {
		return errors.New("nothing can be saved, because its first pages are lost; restore a backup")
	}
	latest := commits[0]
	if len(commits) == 1 {
		latest, r.MayBeBehind = im.latestSince(latest)
	}
	s := newSurvey(im, true)
	fault := s.walk(bucketAt(latest.root), s.top)
	if s.format != nil && s.whole[metaBucket] {
		if err := checkFormat(s.format); err != nil {
			return err
		}
	}
	switch free, err := s.free(latest); {
	case fault == nil:
	case err == nil:
		s.adoptOrphans(latest, free, salvager)
	case !s.whole[sessionsBucket]:
		r.Doubtful, r.Outdated = s.scavenge(salvager)
	}
	if r.MayBeBehind {
		r.Doubtful = slices.Collect(maps.Keys(s.sessions))
	}

	r.survey, r.Records, r.LostSessions = s, s.records, s.broken
	r.SessionsUncounted, r.RecordsUncounted = !s.whole[sessionsBucket], !s.whole[recordsBucket]
	for key := range s.listed {
		if _, saved := s.records[key]; !saved {
			r.LostRecords = append(r.LostRecords, key)
		}
	}
	return nil
}

// latestSince returns the latest commit of a file in which only the page of known
// can be read. The lost page held either the commit before it or the one after, whose
// root is then somewhere in the file, and bears its id. Earlier releases did not mark roots.
func (im *image) latestSince(known commit) (latest commit, inDoubt bool) {
	var later []commit
	for page := uint64(2); page < im.size/im.pageSize; page++ {
		if im.markOf(page) == known.id+1 {
			later = append(later, commit{id: known.id + 1, root: page})
		}
	}
	if len(later) == 1 {
		return later[0], false
	}
	return known, len(later) > 1 || im.markOf(known.root) != known.id
}

// markOf returns the id of the commit that wrote a root page, or 0 if the page is no marked root.
func (im *image) markOf(page uint64) (id uint64) {
	defer clear(im.reached)
	data, _ := im.page(page)
	if all, _ := elements(data); len(all) == 0 || string(all[0].key) != countsBucket {
		return 0
	}
	err := im.walk(bucketAt(page), func(e element) error {
		if string(e.key) == metaBucket && len(e.value) >= bucketSize {
			id = uint64At(e.value, 8)
		}
		return nil
	})
	if err != nil {
		return 0
	}
	return id
}

// unreached yields each leaf that no walk has reached so far.
func (s *survey) unreached(yield func(page uint64, all []element) bool) {
	for page := uint64(2); page < s.size/s.pageSize; page++ {
		if s.reached[page] {
			continue
		}
		data, _ := s.page(page)
		if all, _ := elements(data); len(all) > 0 && uint16At(data, 8) == leafPage && !yield(page, all) {
			return
		}
	}
}

// isSession reports whether a leaf is the bucket of one session.
func isSession(leaf []element) bool {
	return slices.ContainsFunc(leaf, func(e element) bool { return e.isBucket && string(e.key) == eventsBucket })
}

// adoptOrphans reads the leaves that the commit uses but that no walk has reached,
// because a page above them is lost. What a leaf holds shows where it belongs.
func (s *survey) adoptOrphans(c commit, free map[uint64]bool, salvager Salvager) {
	for page, leaf := range s.unreached {
		if free[page] || page >= c.pages || isSession(leaf) {
			continue
		}
		for _, e := range leaf {
			switch {
			case !e.isBucket:
				_, _ = s.record(e), s.listEntry(e) // it is one of them at most
			case slices.Contains(topBuckets(), string(e.key)):
				_ = s.top(e)
			case e.key[0] == 0, bytes.HasPrefix(e.key, entryKey("")), string(e.key) == snapshotKey:
				// It is a large value of a session, and is read with the rest of that.
			case bytes.IndexByte(e.key, 0) > 0:
				_ = s.values(s.record)(e)
			default:
				_ = s.session(e)
			}
		}
	}
	// The sessions that are left were listed in a lost leaf.
	for page, leaf := range s.unreached {
		if free[page] || page >= c.pages || !isSession(leaf) {
			continue
		}
		switch id, _, fault := s.identify(page, salvager); {
		case id == "":
		case fault == nil:
			s.sessions[id] = bucketAt(page)
		default:
			s.broken = append(s.broken, id)
		}
	}
}

// identify reads the session whose bucket is a page, as far as it can.
func (s *survey) identify(page uint64, salvager Salvager) (id string, found *sessionCopy, fault error) {
	found = newSessionCopy()
	if fault, _ = s.readSession(bucketAt(page), found); len(found.events) > 0 {
		id = salvager.IDOf(found.events[0])
	}
	return id, found, fault
}

// scavenge is the last resort, for a file that has lost both the index of sessions and
// the list of free pages, as one that is cut short often has. Nothing then tells a page in
// use from an older copy of it. It adds the longest coherent copy of each missing
// session, and returns their ids, and the latest copy of each record that it saw.
func (s *survey) scavenge(salvager Salvager) (ids []string, records map[store.RecordKey]store.Record) {
	records = map[store.RecordKey]store.Record{}
	// Copies share pages, so each is read as if it were the first.
	apart := newSurvey(&image{file: s.file, size: s.size, pageSize: s.pageSize, reached: map[uint64]bool{}}, s.text)
	lengths, seen := map[string]uint64{}, map[string]bool{}
	for page, leaf := range s.unreached {
		if !isSession(leaf) {
			keepLatest(records, leaf)
			continue
		}
		clear(apart.reached)
		id, found, fault := apart.identify(page, salvager)
		if _, saved := s.sessions[id]; id == "" || saved && lengths[id] == 0 || slices.Contains(s.broken, id) {
			continue
		}
		if seen[id] = true; fault == nil && found.Head.Seq > lengths[id] && salvager.Coherent(found.events, found.Contents) {
			s.sessions[id], lengths[id] = bucketAt(page), found.Head.Seq
		}
	}
	for id := range seen {
		if lengths[id] == 0 {
			s.broken = append(s.broken, id)
		}
	}
	return slices.Collect(maps.Keys(lengths)), records
}

// keepLatest adds the records of a leaf, if it has any, in place of earlier versions.
func keepLatest(records map[store.RecordKey]store.Record, leaf []element) {
	for _, e := range leaf {
		r, err := decodeRecord(e.key, e.value, true)
		key := store.RecordKey{Kind: r.Kind, ID: r.ID}
		// Versions are numbers in decimal.
		if was := records[key].Version; err == nil && cmp.Or(len(r.Version)-len(was), cmp.Compare(r.Version, was)) > 0 {
			records[key] = r
		}
	}
}
