package workspace

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	"planroom/planmode"
)

// Snapshot names the state of a folder at one moment. It is good in any process, for as long as its session's folder lasts.
type Snapshot string

// Changes are what happened to a folder since a snapshot.
type Changes struct {
	// Files are in order of path. None is yet marked as named.
	Files []planmode.FileChange
	// Trail is what an [Undo] of them needs.
	Trail Trail
	// Next is the folder now, under the present ignore rules. It stays under the
	// earlier ones if these bring in more than the limits allow, or if patterns have
	// changed where no diff shows it: one step could otherwise hide the next one's files.
	Next Snapshot
}

// job is one call's work on a session, whose lock it holds.
type job struct {
	ctx    context.Context
	store  Store
	limits Limits
	git    git
	// home is the session's folder in the store, and folder the workspace.
	home, folder string
	// room is how many more bytes the store is known to have room for.
	room int64
}

func (s Store) run(ctx context.Context, session, folder string, work func(*job) error) error {
	folder, g, err := s.check(folder)
	if err != nil {
		return err
	}
	ctx, cancel := s.timed(ctx)
	defer cancel()
	home, lock, err := s.lock(ctx, session)
	if err != nil {
		return err
	}
	defer unlock(lock)
	err = work(&job{ctx: ctx, store: s, limits: s.Limits.orDefaults(), git: g, home: home, folder: folder})
	if err != nil && ctx.Err() != nil {
		return whyEnded(ctx)
	}
	return err
}

// Take snapshots a folder under the ignore rules that hold now.
func (s Store) Take(ctx context.Context, session, folder string) (id Snapshot, err error) {
	err = s.run(ctx, session, folder, func(j *job) error {
		id, err = j.take(j.latest())
		return err
	})
	return id, err
}

// take reads only the files that have changed since known.
func (j *job) take(known *manifest) (Snapshot, error) {
	w, err := j.walk(known, false)
	if err == nil {
		err = w.capture()
	}
	if err != nil {
		return "", err
	}
	return j.save(w.found)
}

// Compare snapshots the folder under the ignore rules that held at from, and
// returns the difference. It can be repeated. Where the difference cannot be had,
// as when too many files changed, the error comes with Next set if that could be taken.
func (s Store) Compare(ctx context.Context, session, folder string, from Snapshot) (changes Changes, err error) {
	err = s.run(ctx, session, folder, func(j *job) error {
		changes, err = j.compare(from)
		return err
	})
	return changes, err
}

func (j *job) compare(from Snapshot) (Changes, error) {
	before, err := j.load(from)
	if err == nil && before.Folder != j.folder {
		err = errors.New("the earlier snapshot is of another folder")
	}
	if err != nil {
		next, _ := j.take(j.latest()) // the first failure is the one to report
		return Changes{Next: next}, err
	}
	w, err := j.walk(before, true)
	if err == nil {
		err = checkCount(pairUp(before, w.found))
	}
	if err == nil {
		err = w.capture()
	}
	if err != nil {
		// The present rules may well leave out what was too much.
		next, _ := j.take(before)
		return Changes{Next: next}, err
	}

	var saveErr error
	changes, err := j.diff(before, w.found, append(before.Rules.lenders(), w.present.lenders()...))
	if !reflect.DeepEqual(w.present, before.Rules) && slices.Equal(w.present.unseen(), before.Rules.unseen()) {
		changes.Next, _ = j.take(w.found) // or else the earlier rules stay
	}
	if changes.Next == "" {
		changes.Next, saveErr = j.save(w.found)
	}
	if err = cmp.Or(err, saveErr); err != nil {
		changes = Changes{Next: changes.Next}
	}
	return changes, err
}
