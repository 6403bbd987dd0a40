package workspace

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"planroom/planmode"
)

// Undo is the reversal of a trail.
type Undo struct {
	Trail
	// Name tells it from the session's others, and is fit for a file's name. Under
	// the same name, an undo that was cut short is taken up where it stopped.
	Name string
}

// Refusal is why an undo was not carried out, or not all of it.
type Refusal struct {
	// Reason is a sentence, which may be about Paths. Those are sorted, and spelled as in a diff.
	Reason string
	Paths  []string
	// Partial says that some files are, or may be, back as they were.
	Partial bool
}

// undoing is one call's work on an [Undo].
type undoing struct {
	*job
	format format
	// moves are by path as the system spells it. In paths, each folder comes before what it holds.
	moves map[string]move
	paths []string
	// root is the workspace, which no path can leave. It does follow links within it, so [undoing.look] must come first.
	root  *os.Root
	blobs *reader
	// spare is the name under which a file is written, before it takes the place of another.
	spare string
	// replaced is the folder for what the undo removes. It exists from just before
	// the first change, and resumed says that an earlier call made it.
	replaced string
	resumed  bool
	// changed says that some path is no longer as the trail left it, by this undo's doing.
	changed bool
}

// CheckUndo says why [Store.Undo] would refuse, or returns nil. It changes nothing in the workspace.
func (s Store) CheckUndo(ctx context.Context, session, folder string, undo Undo) *Refusal {
	return s.undoing(ctx, session, folder, undo, func(*undoing) error { return nil })
}

// Undo puts every path of a trail back as it was, or else changes none and says why.
// Only a fault or a rival write in its course can leave it partly done.
//
// It first copies each file that it will remove or replace into the folder that
// it returns, which is "" if there were none. The end of ctx does not stop it.
func (s Store) Undo(ctx context.Context, session, folder string, undo Undo) (replaced string, _ *Refusal) {
	refusal := s.undoing(context.WithoutCancel(ctx), session, folder, undo, func(u *undoing) error {
		if err := u.keepReplaced(); err != nil {
			return because("the files that it would replace cannot be kept", err)
		}
		return u.restore()
	})
	replaced = s.replacedDir(session, undo.Name)
	if held, _ := os.ReadDir(replaced); len(held) == 0 {
		replaced = ""
	}
	return replaced, refusal
}

// undoing calls work if nothing is in the undo's way.
func (s Store) undoing(ctx context.Context, session, folder string, undo Undo, work func(*undoing) error) (refusal *Refusal) {
	if len(undo.Moves) == 0 {
		return nil
	}
	u := &undoing{format: undo.Format, moves: map[string]move{}, spare: ".planroom-" + session, replaced: s.replacedDir(session, undo.Name)}
	for path, m := range undo.Moves {
		u.moves[planmode.RawPath(path)] = m
	}
	u.paths = slices.Sorted(maps.Keys(u.moves))
	_, err := os.Lstat(u.replaced)
	u.resumed = err == nil
	u.changed = u.resumed // until the files have been looked at

	err = s.run(ctx, session, folder, func(j *job) error {
		if u.job = j; j.folder != undo.Folder {
			return errors.New("the step ran in another folder")
		}
		private, err := openObjects(j.git, j.home, undo.Format)
		if err != nil {
			return err
		}
		if u.root, err = os.OpenRoot(j.folder); err != nil {
			return because("the folder cannot be read", err)
		}
		defer func() { _ = u.root.Close() }()
		u.blobs = &reader{objects: private, ctx: j.ctx}
		defer u.blobs.stop()
		if refusal = u.survey(); refusal != nil {
			return j.ctx.Err() // which would have made every copy seem lost
		}
		return work(u)
	})
	if err != nil {
		refusal = &Refusal{Reason: "The undo stopped: " + err.Error() + "."}
	}
	if refusal != nil {
		refusal.Partial = u.changed
	}
	return refusal
}
