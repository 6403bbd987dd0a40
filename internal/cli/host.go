package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"golang.org/x/sync/errgroup"

	"planroom/internal/agent/client"
	"planroom/internal/agent/runbook"
	"planroom/internal/agent/runner"
	"planroom/internal/agent/step"
	"planroom/internal/agent/workspace"
	"planroom/internal/wire"
	"planroom/planmode"
)

// site is where an agent is started.
type site struct {
	workspace string
	// secrets are the folders that the agent's tools must not read.
	secrets  []string
	tracking trackingFlags
	// worktrees is nil unless each session has its own: see [site.inWorktrees].
	worktrees     *workspace.Worktrees
	worktreeSetup string
	out           io.Writer
}

func (s site) tracker() step.Tracker {
	t := s.tracking.tracker(s.workspace, s.secrets)
	t.Worktrees, t.WorktreeSetup = s.worktrees, s.worktreeSetup
	return t
}

// writable returns the folder in or under which the site's agents write.
func (s site) writable() string {
	if s.worktrees != nil {
		return s.worktrees.Dir()
	}
	return s.workspace
}

// A starter makes one kind of agent ready for work.
type starter func(context.Context, site) (hosted, error)

// hosted is an agent, and how its runner describes it.
type hosted struct {
	kind, name, notice string
	agent              runner.Agent
	// confine, if set, runs checks in the agent's sandbox.
	confine step.Confiner
	// answers says that it takes reviewers' questions.
	answers bool
}

func hostRunbook(at site) hosted {
	return hosted{
		kind: planmode.KindRunbook, name: runbook.Name,
		agent: runbook.Agent{Scratch: scratchDir(at.writable()), Example: cacheDir("example")},
	}
}

// config describes the agent's runner. Its key is the same whenever the same
// kind starts with the same prefix in the same folder, so it finds its own
// sessions again, and never those of another kind.
func (h hosted) config(c *client.Client, keyPrefix string, at site, log *slog.Logger) runner.Config {
	steps := at.tracker()
	steps.Confine, steps.Answers = h.confine, h.answers
	key := keyPrefix + "-" + fingerprint(at.workspace)
	if h.kind != planmode.KindRunbook { // whose stored keys name no kind
		key += "-" + h.kind
	}
	if h.kind == planmode.KindACP { // several programs may work in one folder
		key += "-" + fingerprint(h.name)
	}
	return runner.Config{
		Client: c,
		Registration: wire.Registration{
			Key:  key,
			Name: fmt.Sprintf("%.*s", planmode.MaxTitle, planmode.PlainName(hostname()+": "+fromHome(at.workspace))),
			Kind: h.kind, Agent: h.name, Notice: h.notice,
		},
		Agent:  h.agent,
		Steps:  steps,
		Logger: log,
	}
}

// runAll registers the runners in order, calls ready, and works until ctx ends
// or one of them stops.
func runAll(ctx context.Context, configs []runner.Config, ready func()) error {
	var runners []*runner.Runner
	for _, cfg := range configs {
		r, err := runner.Register(ctx, cfg)
		if err != nil {
			return unlessStopped(ctx, err)
		}
		runners = append(runners, r)
	}
	ready()
	group, ctx := errgroup.WithContext(ctx)
	for _, r := range runners {
		group.Go(func() error { return r.Run(ctx) })
	}
	return group.Wait()
}
