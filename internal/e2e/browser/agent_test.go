package browser

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

// ask makes a call as the agent, and returns its id.
func (r *room) ask(name string, arguments fields) string {
	r.t.Helper()
	return r.agent.Call(r.session.ID, name, rand.Text(), arguments).ToolCallID
}

// declare tells the server where the agent works, and what it can do.
func (r *room) declare(setup planmode.Setup) {
	r.t.Helper()
	r.agent.Do(http.MethodPost, r.path("/setup"), setup, nil)
}

// post adds activity as the agent.
func (r *room) post(name string, payload fields) {
	r.t.Helper()
	r.postMany(1, name, payload)
}

// postMany adds the same item n times, a hundred to a request.
func (r *room) postMany(n int, name string, payload fields) {
	r.t.Helper()
	for items := range slices.Chunk(slices.Repeat([]fields{{"name": name, "payload": payload}}, n), 100) {
		r.agent.Do(http.MethodPost, r.path("/activity"), fields{"id": rand.Text(), "items": items}, nil)
	}
}

// register makes the agent a runner, or brings that runner back online.
func (r *room) register(agentName string) (lease wire.Lease) {
	r.t.Helper()
	r.agent.Do(http.MethodPost, "/runners", wire.Registration{Key: "a", Name: "laptop: ~/shop", Kind: "model", Agent: agentName}, &lease)
	return lease
}

func (r *room) goOffline(lease wire.Lease) {
	r.t.Helper()
	r.agent.Do(http.MethodDelete, fmt.Sprintf("/runners/%s/leases/%d", lease.RunnerID, lease.Lease), nil, nil)
}

func (r *room) say(text string) {
	r.t.Helper()
	r.post("assistant_message", fields{"text": text})
}

// result waits for a call to resolve, and checks the fields in want. A nil field must be absent.
func (r *room) result(id string, want fields) {
	r.t.Helper()
	call := r.agent.AwaitResult(r.session.ID, id)
	got := fields{}
	for name := range want {
		got[name] = call.Result[name]
	}
	if diff := cmp.Diff(want, got); call.State != "resolved" || diff != "" {
		r.t.Fatalf("%s is %s (-want +got):\n%s", call.Name, call.State, diff)
	}
}

// stillWaiting checks that nothing has answered a call.
func (r *room) stillWaiting(id string) {
	r.t.Helper()
	var call rig.Call
	r.agent.Do(http.MethodGet, r.path("/calls/"+id), nil, &call)
	if call.State != "pending" {
		r.t.Fatalf("%s is %s: %v", call.Name, call.State, call.Result)
	}
}

// use has the agent use a tool to its end.
func (r *room) use(tool string, input fields, output string) {
	r.t.Helper()
	id := rand.Text()
	r.post("tool_started", fields{"id": id, "tool": tool, "input": input})
	r.post("tool_completed", fields{"id": id, "output": output})
}

func (r *room) askForTool(command string) string {
	r.t.Helper()
	id := r.ask("approve_tool", fields{"tool": "bash", "input": fields{"command": command}})
	r.sees(command)
	return id
}

// goOn plays an agent that comes back at once with its next question, which is the
// worst case for a late press. It returns when the page shows that question.
func (r *room) goOn() {
	r.t.Helper()
	s := r.state()
	switch {
	case len(s.Pending) > 0:
	case s.Plan != nil && s.Plan.Status == "running":
		if step, ok := s.Plan.Running(); ok {
			r.ask("finish_step", fields{"step": step.Number, "status": "completed"})
		}
		r.ask("next_step", nil)
	case s.Plan != nil && s.Plan.Status == "revising":
		r.ask("exit_plan_mode", fields{"plan": threeSteps})
	default:
		r.ask("approve_tool", fields{"tool": "bash", "input": fields{"command": "rm -r logs"}})
	}
	r.await(`decision.dataset.seq === %s`, fmt.Sprint(r.state().Seq))
}

// askToBuild asks to run a command in the running step.
func (r *room) askToBuild() string {
	return r.ask("approve_tool", fields{"tool": "Bash", "input": fields{"command": "go build ./... # <b>"}})
}
