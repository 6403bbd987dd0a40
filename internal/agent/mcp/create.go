package mcp

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"

	"planroom/internal/agent/client"
	"planroom/internal/agent/show"
	"planroom/internal/agent/terminal"
	"planroom/internal/markdown"
	"planroom/internal/wire"
	"planroom/planmode"
)

// create starts a session for a conversation's first plan, and returns its id.
func (s *server) create(ctx context.Context, host, plan string) (string, error) {
	if err := checkPlan(plan); err != nil {
		return "", err
	}
	stored := state{Workspace: s.Steps.Folder}
	link := terminal.Link{Dial: s.Dial, Patience: s.Patience}
	if err := link.RetryUntilDeadline(ctx, &stored.Contact, func(ctx context.Context) error {
		me, err := link.Client.AwaitMe(ctx)
		if err != nil {
			return err
		}
		if me.Kind != wire.AgentToken {
			return errors.New("this is a personal token, with which an agent could approve its own plans; " +
				"the user can get an agent token with `planroom login`")
		}
		created, err := link.Client.Create(ctx, wire.NewSession{
			ID: s.firsts.key(plan), PlanMode: true,
			Title: show.Abridge(markdown.Title(plan), planmode.MaxTitle), Terminal: show.Abridge(host, planmode.MaxLabel),
		})
		stored.Server, stored.Session, stored.URL = link.Client.Server(), created.ID, created.URL
		return err
	}); err != nil {
		return "", err
	}
	s.firsts.created(plan, stored.Session)

	folder := terminal.FolderOf(s.Dir, stored.Session)
	if folder.HasState() {
		return stored.Session, nil
	}
	lock, err := folder.Lock(ctx)
	if err != nil {
		return "", err
	}
	if !folder.HasState() { // a parallel call may have come first
		err = folder.Save(&stored)
	}
	return stored.Session, errors.Join(err, lock.Close())
}

// firstPlans lead a model that sends its first plan again, without the session, back to that
// session. Each is forgotten once a verdict is heard, so that no other conversation inherits one.
type firstPlans struct {
	mu     sync.Mutex
	byText map[string]firstPlan
}

// firstPlan has the key under which a session is created, and then its id.
type firstPlan struct{ key, session string }

func (f *firstPlans) key(plan string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	plan = strings.TrimSpace(plan)
	if f.byText == nil {
		f.byText = map[string]firstPlan{}
	}
	if _, seen := f.byText[plan]; !seen {
		f.byText[plan] = firstPlan{key: client.NewID("mcp")}
	}
	return f.byText[plan].key
}

func (f *firstPlans) created(plan, session string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	plan = strings.TrimSpace(plan)
	if first, seen := f.byText[plan]; seen {
		f.byText[plan] = firstPlan{first.key, session}
	}
}

func (f *firstPlans) forget(session string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.byText, func(_ string, first firstPlan) bool { return first.session == session })
}
