package mcp

import (
	"os"
	"path/filepath"
	"time"

	"planroom/internal/agent/terminal"
)

// cleanUp removes the state of sessions long forgotten, and reports the workspace's
// attempts that were ended while no process was there. What fails is left to the next.
func (s *server) cleanUp() {
	terminal.FolderOf(s.Dir, "").Discard() // no session has this folder, but discarding one removes the old ones too
	s.Steps.Store.Sweep(time.Now())
	entries, _ := os.ReadDir(s.Dir)
	for _, entry := range entries {
		var stored state
		found, _ := terminal.Folder(filepath.Join(s.Dir, entry.Name())).Load(&stored)
		if !found || stored.Phase == "" || stored.Workspace != s.Steps.Folder {
			continue
		}
		if c, err := s.acquire(s.life, stored.Session); err == nil {
			_, _ = c.sync(s.life), c.release()
		}
	}
}
