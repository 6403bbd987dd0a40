package inbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"planroom/planmode"
)

// agentOf names a session's agent as its conversation does. known is the name that its line had.
func (in *Inbox) agentOf(ctx context.Context, s planmode.State, known string) (string, error) {
	if s.Runner != nil {
		return s.Runner.Agent, nil
	}
	if name := cmp.Or(s.Terminal, known); name != "" || s.AgentID == "" {
		return name, nil
	}
	// A plain client goes by its token's name, which only the log keeps.
	events, err := in.db.Events(ctx, s.ID, 0, 1)
	if err != nil || len(events) == 0 {
		return "", err
	}
	var created planmode.Event
	err = json.Unmarshal(events[0].Data, &created)
	return created.Actor.Name, err
}

// repositoryOf names a workspace as "group/name", so that clones over SSH and HTTPS
// are one. A workspace with no origin goes by the name of its top folder.
func repositoryOf(w planmode.Workspace) string {
	address := cmp.Or(w.Repository, strings.TrimSuffix(w.Folder, "/"+w.Subfolder))
	address = strings.TrimSuffix(strings.TrimRight(address, "/"), ".git")
	parts := strings.FieldsFunc(address, func(r rune) bool { return r == '/' || r == ':' })
	if strings.Contains(address, "://") && len(parts) > 0 {
		parts = parts[1:]
	}
	keep := min(len(parts), 1)
	if remote := w.Repository != "" && !path.IsAbs(address); remote && len(parts) > 2 { // the first is the host
		keep = 2
	}
	name := strings.Join(strings.Fields(path.Join(parts[len(parts)-keep:]...)), " ")
	return fmt.Sprintf("%.*s", planmode.MaxTitle, name)
}
