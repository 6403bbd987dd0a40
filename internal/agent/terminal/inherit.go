package terminal

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// inherit takes over the state of the conversation whose plan this one begins
// with, if there is one. That one is halted, so one approval serves one conversation.
func (c *Conversation) inherit(ctx context.Context) error {
	from := c.author()
	if from == "" {
		return nil
	}
	old := c.hook.conversation(from)
	if err := old.acquire(ctx); err != nil {
		return err
	}
	defer func() { _ = old.lock.Close() }()
	if !c.continues(old.state) {
		return nil // another took it first
	}
	old.Read = 0 // this conversation has a transcript of its own
	err := from.Save(&state{Phase: Halted})
	if err == nil {
		err = os.MkdirAll(string(c.folder), 0o700)
	}
	if err == nil {
		err = c.folder.Save(&old.state)
	}
	if err != nil {
		return fmt.Errorf("take over the plan from the last conversation: %w", err)
	}
	return nil
}

// author returns the folder of the latest conversation that this one continues, or none.
func (c *Conversation) author() (latest Folder) {
	var at time.Time
	entries, _ := os.ReadDir(c.hook.Dir) // there may be no conversation yet
	for _, entry := range entries {
		folder := Folder(filepath.Join(c.hook.Dir, entry.Name()))
		info, err := os.Stat(folder.Path(stateFile))
		if err != nil || info.ModTime().Before(at) {
			continue
		}
		if s, err := loadState(folder); err == nil && c.continues(s) {
			latest, at = folder, info.ModTime()
		}
	}
	return latest
}

// continues reports whether s has the inherited plan, for the same workspace, and has not started on it.
// One that still waits for a verdict has offered nobody a Yes, and only has the same text.
func (c *Conversation) continues(s state) bool {
	plan := strings.TrimSpace(c.Event.Inherits.Plan)
	return plan != "" && plan == strings.TrimSpace(s.Draft.Plan) && s.Workspace == c.workspace() && len(s.Cards) == 0 &&
		(s.Phase == Planning || s.Phase == Approved || s.Phase == Halted)
}
