package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"planroom/planmode"
)

// work is what steps have changed in a worktree since its last commit. A commit holds nothing
// else, so that neither a person's edits nor those of a set-up or a check pass for approved work.
type work struct {
	// Names are those of its pieces, until a commit has been made or given up.
	Names []string `json:"names,omitempty"`
	// Paths are as a diff lists them. All stands in for them when they are not known.
	Paths []string `json:"paths,omitempty"`
	All   bool     `json:"all,omitempty"`
	// Owed says that some of it has had a commit that failed.
	Owed bool `json:"owed,omitempty"`
}

// Note adds a piece of work to the next commit, under a name that no other in the session
// has. Its paths are as a diff lists them. If they are not known, every change counts.
func (w *Worktree) Note(name string, paths []string, known bool) error {
	w.Work = work{
		Names: append(w.Work.Names, name), All: w.Work.All || !known, Owed: w.Work.Owed,
		Paths: slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.Work.Paths, paths)))),
	}
	return w.save()
}

// Unsettled returns the names that have been noted since [Worktree.Settle].
func (w *Worktree) Unsettled() []string { return w.Work.Names }

// Settle forgets the noted names, once their commit has been tried. If it failed, their files go
// into the next.
func (w *Worktree) Settle(committed bool) error {
	if committed {
		w.Work = work{}
	} else {
		w.Work.Names, w.Work.Owed = nil, true
	}
	return w.save()
}

// Abandon leaves the noted work uncommitted, unless a commit is owed.
func (w *Worktree) Abandon() error {
	if w.Work.Owed {
		w.Work.Names = nil
	} else {
		w.Work = work{}
	}
	return w.save()
}

// Message is a commit's. Each part stays on its one line, whatever it holds.
type Message struct {
	Subject  string
	Trailers []Trailer
}

// Trailer is a line such as "Key: value" at the end of a message. One without a value is left out.
type Trailer struct{ Key, Value string }

func (t Trailer) String() string { return t.Key + ": " + oneLine(t.Value) + "\n" }

func (m Message) String() string {
	text := oneLine(m.Subject) + "\n\n"
	for _, t := range m.Trailers {
		if t.Value != "" {
			text += t.String()
		}
	}
	return text
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Omission is a changed file that a commit leaves out.
type Omission struct {
	// Path is from the top of the worktree, and spelt as [planmode.ListedPath] does.
	Path string
	// Why is a clause.
	Why string
}

func omit(path, why string) Omission { return Omission{planmode.ListedPath(path), why} }

// Commit puts the noted work on the branch, even if it changed nothing. A last trailer names the piece
// that the commit is for, so that a crash before [Worktree.Settle] does not lead to a second one.
func (w *Worktree) Commit(ctx context.Context, name string, m Message) ([]Omission, error) {
	id := Trailer{"Planroom-Id", filepath.Base(w.top) + "/" + name}
	m.Trailers = append(slices.Clip(m.Trailers), id)
	g, err := w.guarded(ctx)
	if err != nil {
		return nil, err
	}
	parent, err := g.run(ctx, "", "rev-parse", "--verify", w.ref())
	if err != nil {
		return nil, err
	}
	omitted, err := w.stage(ctx, g, parent)
	if err != nil {
		return nil, err
	}
	last, err := g.run(ctx, "", "cat-file", "commit", parent)
	if err != nil || strings.HasSuffix(last+"\n", "\n"+id.String()) {
		return omitted, err
	}
	tree, err := g.run(ctx, "", "write-tree")
	if err != nil {
		return nil, err
	}
	commit, err := g.run(ctx, m.String(), "commit-tree", "--no-gpg-sign", "-p", parent, tree)
	if err != nil {
		return nil, err
	}
	// Without --no-deref, a branch that had been made a symbolic ref would move another.
	_, err = g.run(ctx, "", "update-ref", "--no-deref", "-m", "planroom: "+oneLine(m.Subject), w.ref(), commit, parent)
	return omitted, err
}
