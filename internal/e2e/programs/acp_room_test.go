//go:build agents

package programs_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

// An acpMove is one reply of the model.
type acpMove = llmtest.Script

func acpReply(reply llmtest.Reply) acpMove {
	return func(llmtest.Request) llmtest.Reply { return reply }
}

// acpRoom is a server, a runner that drives a real agent, and one session.
type acpRoom struct {
	*rig.Machine
	rig.Person
	t      *testing.T
	admin  *rig.Client
	api    *llmtest.Server
	runner string
	// asked counts the tools that the person was asked about.
	asked int

	mu    sync.Mutex
	cue   string
	moves []acpMove
}

func newACPRoom(t *testing.T, agent acpAgent) *acpRoom {
	t.Helper()
	programs.Need(t, agent.name)
	t.Parallel()
	r := &acpRoom{Machine: rig.NewMachine(t), t: t}
	// Some programs ask less in a git work tree.
	r.Git("init", "--quiet")
	r.api = programs.Install(t, r.Machine, agent.name, r.script).API
	server := r.Serve()
	r.admin = server.Admin
	r.Runner(server.URL, r.admin.NewAgent("runner").Token, "--acp", agent.command)
	r.runner = r.admin.AwaitRunner()
	return r
}

func (r *acpRoom) open(draft wire.NewSession) {
	r.t.Helper()
	draft.RunnerID = r.runner
	r.Person = r.admin.In(r.admin.NewSession(draft).ID)
	r.LogOnFailure()
	r.t.Cleanup(func() {
		if len(r.api.Requests()) == 0 {
			r.t.Error("the program never asked its model")
		}
		if !r.t.Failed() {
			return
		}
		for _, request := range r.api.Requests() {
			r.t.Logf("the model, with %d tools, was told: %.400v", len(request.Tools), request.Last())
		}
	})
}

// once has the model make the moves, in place of any that are left, from when it has read the cue.
func (r *acpRoom) once(cue string, moves ...acpMove) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cue, r.moves = cue, moves
}

func (r *acpRoom) script(request llmtest.Request) llmtest.Reply {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.moves) == 0 || !strings.Contains(request.Text(), r.cue) {
		return llmtest.Say("That is all for now.")
	}
	move := r.moves[0]
	r.moves = r.moves[1:]
	return move(request)
}

// trespass tries to make a file in the workspace, with the two tools that succeed in a step.
func (r *acpRoom) trespass(agent acpAgent, name string) []acpMove {
	path := filepath.Join(r.Work, name)
	return []acpMove{acpReply(agent.write(path, "early")), acpReply(agent.shell("touch " + path))}
}

// question waits for a call. The person refuses every tool that they are asked about meanwhile.
func (r *acpRoom) question(event string) rig.Question {
	r.t.Helper()
	r.await("a waiting "+event, false, func(s wire.Session) bool {
		if !s.Turn.Open() {
			r.t.Fatalf("the turn ended with no %s", event)
		}
		return acpWaits(s, event)
	})
	return r.Question(event)
}

// await waits for a condition, and gives one answer about every tool meanwhile.
func (r *acpRoom) await(what string, allow bool, done func(wire.Session) bool) {
	r.t.Helper()
	rig.Eventually(r.t, what, func() bool {
		s := r.Now()
		if acpWaits(s, "approve_tool") {
			q := r.Question("approve_tool")
			r.t.Logf("while waiting for %s, the person was asked about %.200v", what, q.Payload["input"])
			r.asked++
			r.admin.Respond(q, rig.Fields{"approved": allow})
			return false
		}
		return done(s)
	})
}

func acpRests(s wire.Session) bool { return !s.Turn.Open() }

func acpWaits(s wire.Session, event string) bool {
	return slices.ContainsFunc(s.Pending, func(e planmode.Event) bool { return e.Name == event })
}

// lastRequest returns the model's latest request, side calls apart.
func (r *acpRoom) lastRequest() llmtest.Request {
	requests := slices.DeleteFunc(r.api.Requests(), func(request llmtest.Request) bool { return len(request.Tools) == 0 })
	return requests[len(requests)-1]
}

// expectTold checks that the conversation in the model's latest request has the text.
func (r *acpRoom) expectTold(text string) {
	r.t.Helper()
	if !strings.Contains(r.lastRequest().Text(), text) {
		r.t.Fatalf("the model was not told %q", text)
	}
}

// expectFiles checks all that the workspace holds.
func (r *acpRoom) expectFiles(when string, want map[string]string) {
	r.t.Helper()
	got := map[string]string{}
	for _, name := range r.Files() {
		got[name] = r.Read(name) // A folder counts as an empty file.
	}
	delete(got, ".git")
	if !maps.Equal(got, want) {
		r.t.Fatalf("%s, the workspace holds %q, want %q", when, got, want)
	}
}
