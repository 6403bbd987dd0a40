package workspace

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"planroom/internal/wire"
	"planroom/planmode"
)

// Worktrees gives each session a git worktree and a branch of one checkout.
// Several processes, and several checkouts, may share its folder.
type Worktrees struct {
	dir      string
	git      git
	checkout repository
	// sub leads from the top of the checkout, and so of each worktree, to the folder to work in.
	sub string
}

// NewWorktrees keeps in dir the worktrees of the checkout that holds folder.
// It changes nothing, and fails if it can tell that none could be made.
func NewWorktrees(ctx context.Context, dir, folder string) (*Worktrees, error) {
	folder, err := resolve(folder)
	if err != nil {
		return nil, err
	}
	checkout, found := repositoryAround(folder)
	if !found {
		return nil, fmt.Errorf("%s is not in a git repository", folder)
	}
	if contains(checkout.top, dir) {
		return nil, fmt.Errorf("the folder for worktrees, %s, lies in the checkout; set XDG_STATE_HOME to a folder outside it", dir)
	}
	ws := &Worktrees{dir: dir, checkout: checkout}
	if ws.git, err = findGit(folder); err != nil {
		return nil, err
	}
	if ws.sub, err = filepath.Rel(checkout.top, folder); err != nil {
		return nil, err
	}
	if _, err := ws.base(ctx); err != nil {
		return nil, err
	}
	return ws, nil
}

// Dir returns the folder that holds the worktrees.
func (ws *Worktrees) Dir() string { return ws.dir }

// Worktree is one session's. It is for one goroutine.
type Worktree struct {
	from *Worktrees
	// top is the top of its files. Its record lies beside that, where no sandboxed command can write.
	top string
	record
}

// record is what is known of a worktree. It is saved at each change.
type record struct {
	// Runner is the one that can ask the server whether the session still exists.
	Runner string `json:"runner"`
	Branch string `json:"branch"`
	// Base is the commit at which the branch began.
	Base string `json:"base"`
	// GitDir is set once the files are checked out. It is never read from the
	// worktree's .git file again, since a step may have rewritten that.
	GitDir string `json:"git_dir,omitempty"`
	// Ready says that it has been set up, and may be worked in.
	Ready bool `json:"ready,omitempty"`
	// Work is what the next commit will hold.
	Work work `json:"work,omitzero"`
}

// Of returns a session's worktree, which may be yet to be made.
func (ws *Worktrees) Of(session string) (*Worktree, error) {
	if !wire.IsSessionID(session) {
		return nil, fmt.Errorf("%.40q is not a session's id", session)
	}
	w := &Worktree{from: ws, top: filepath.Join(ws.dir, session)}
	data, err := os.ReadFile(w.recordFile())
	if err == nil {
		err = json.Unmarshal(data, &w.record)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, because("the record of the worktree, "+w.recordFile()+", cannot be read", err)
	}
	return w, nil
}

// Sessions returns the worktrees that a runner has made, by their sessions' ids.
func (ws *Worktrees) Sessions(runner string) map[string]*Worktree {
	all := map[string]*Worktree{}
	found, _ := os.ReadDir(ws.dir) // there may be none yet
	for _, f := range found {
		if session, ok := strings.CutSuffix(f.Name(), ".json"); ok {
			if w, err := ws.Of(session); err == nil && w.Runner == runner {
				all[session] = w
			}
		}
	}
	return all
}

func (w *Worktree) recordFile() string { return w.top + ".json" }

func (w *Worktree) save() error {
	data, err := json.Marshal(w.record)
	if err == nil {
		err = atomic.WriteFile(w.recordFile(), bytes.NewReader(data))
	}
	if err != nil {
		return because("the record of the worktree cannot be saved", err)
	}
	return nil
}

// Site is where a session works.
type Site struct {
	// Folder is absolute.
	Folder string
	// ReadOnly is set in a worktree. It has what git needs to read there, and a
	// step must not change: the repository is the user's, and shared by all sessions.
	ReadOnly []string
}

// Site returns the worktree's counterpart of the runner's folder.
func (w *Worktree) Site() Site {
	site := Site{Folder: filepath.Join(w.top, w.from.sub), ReadOnly: []string{filepath.Join(w.top, ".git"), w.from.checkout.common}}
	if site.Folder != w.top {
		site.ReadOnly = append(site.ReadOnly, w.top)
	}
	return site
}

// Describe is [Describe] for the worktree.
func (w *Worktree) Describe(ctx context.Context) planmode.Workspace {
	described := w.from.git.describe(ctx, w.Site().Folder, w.from.sub, w.GitDir)
	described.Repository = cmp.Or(described.Repository, w.from.checkout.top)
	described.Worktree, described.Uncommitted = true, w.Work.Owed
	return described
}

// Verify returns an error unless the worktree has been made, and is still there.
func (w *Worktree) Verify() error {
	gone := func(path string) bool { _, err := os.Lstat(path); return err != nil }
	folder := w.Site().Folder
	switch resolved, _ := resolve(folder); {
	case w.GitDir == "":
		return fmt.Errorf("the session's worktree, %s, is not on the runner's machine; start a new session", w.top)
	case gone(filepath.Join(w.top, ".git")), gone(filepath.Join(w.GitDir, "HEAD")):
		return fmt.Errorf("the session's worktree, %s, has been removed; start a new session, or if its branch is left, bring it back with: git worktree add %[1]s %s", w.top, w.Branch)
	case resolved != folder:
		return fmt.Errorf("the session's folder, %s, is missing from its worktree, or has become a link", folder)
	}
	return nil
}
