//go:build unix

package mcp_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestMain(m *testing.M) {
	rig.Overlap()
	rig.Main(m)
}

const plan = "# Greet\n\n1. Write `a.txt`\n2. Write `b.txt`\n"

// host plays an MCP host and its model. Unless a call names a session, it is given the latest.
type host struct {
	*rig.Machine
	rig.Person
	t       *testing.T
	admin   *rig.Client
	agent   *rig.Client
	link    *rig.Proxy
	flags   []string
	process *exec.Cmd
	client  *sdk.ClientSession
}

// newHost starts a server, and `planroom mcp` with a short wait.
func newHost(t *testing.T, flags ...string) *host {
	t.Helper()
	t.Parallel()
	server := rig.NewMachine(t).Serve()
	h := &host{Machine: rig.NewMachine(t), t: t, admin: server.Admin, agent: server.Admin.NewAgent("laptop")}
	h.link = rig.NewProxy(t, strings.TrimPrefix(server.URL, "http://"))
	h.flags = append([]string{"mcp", "--server", h.link.URL, "--token", h.agent.Token, "--wait", "100ms", "--patience", rig.Patience.String()}, flags...)
	h.start()
	return h
}

// start starts another process, with more flags.
func (h *host) start(flags ...string) {
	h.t.Helper()
	h.process = exec.Command(rig.Binary(h.t), append(h.flags, flags...)...)
	h.connect()
}

func (h *host) connect() {
	h.t.Helper()
	h.process.Dir, h.process.Env, h.process.Stderr = h.Work, h.Env, os.Stderr
	client, err := sdk.NewClient(&sdk.Implementation{Name: "some-editor", Title: "Some Editor"}, nil).
		Connect(h.t.Context(), &sdk.CommandTransport{Command: h.process, TerminateDuration: rig.Patience}, nil)
	rig.Must(h.t, err)
	h.client = client
	h.t.Cleanup(func() { _ = client.Close() })
}

// restart is kill -9, and then start.
func (h *host) restart(flags ...string) {
	h.t.Helper()
	h.kill()
	h.start(flags...)
}

func (h *host) kill() {
	h.t.Helper()
	rig.Must(h.t, h.process.Process.Kill())
	_ = h.client.Close() // waits for it
}

type result struct {
	h                                                 *host
	State, Next, Session, URL, Plan, Feedback, Answer string
	Step                                              struct{ Number, Attempt int }
	QuestionID                                        string `json:"question_id"`
	failed                                            bool
}

// try may be called from any goroutine.
func (h *host) try(tool string, arguments rig.Fields) (result, error) {
	reply, err := h.client.CallTool(h.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return result{}, err
	}
	r := result{h: h, failed: reply.IsError}
	if reply.IsError {
		r.Next = reply.Content[0].(*sdk.TextContent).Text
	}
	data, err := json.Marshal(reply.StructuredContent)
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if !r.failed && (r.Session == "" || !strings.HasSuffix(r.URL, r.Session) || r.Next == "") {
		err = fmt.Errorf("a result lacks its session, url or next: %s", data)
	}
	return r, err
}

func (h *host) call(tool string, pairs ...any) result {
	h.t.Helper()
	arguments := rig.Fields{"session": h.SessionID}
	for i := 0; i < len(pairs); i += 2 {
		arguments[pairs[i].(string)] = pairs[i+1]
	}
	r, err := h.try(tool, arguments)
	rig.Must(h.t, err)
	if !r.failed {
		h.Person = h.admin.In(r.Session)
	}
	return r
}

func (h *host) submit(text string) result { h.t.Helper(); return h.call("submit_plan", "plan", text) }
func (h *host) next() result              { h.t.Helper(); return h.call("next_step") }
func (h *host) wait() result              { h.t.Helper(); return h.call("wait") }

func (h *host) finish(status string) result {
	h.t.Helper()
	return h.call("finish_step", "status", status, "summary", "It is "+status+".")
}

// while calls wait for as long as the result is pending with a cue.
func (r result) while(cue string) result {
	r.h.t.Helper()
	rig.Eventually(r.h.t, "a call to be settled", func() bool {
		if r.State != "pending" || !strings.Contains(r.Next, cue) {
			return true
		}
		r = r.h.wait()
		return false
	})
	return r
}

// is waits as a model should, and wants a state with each cue in its words.
func (r result) is(state string, cues ...string) result {
	r.h.t.Helper()
	if r = r.while(""); r.State != state {
		r.h.t.Fatalf("the state is %q, want %q: %s", r.State, state, r.Next)
	}
	rig.Contains(r.h.t, r.Next, cues...)
	return r
}

// waits wants a result that is pending on a person.
func (r result) waits() {
	r.h.t.Helper()
	if r = r.while("still at work"); r.State != "pending" {
		r.h.t.Fatalf("the state is %q, want pending: %s", r.State, r.Next)
	}
	rig.Contains(r.h.t, r.Next, "Pending is not approval", "call wait")
}

// fails wants an error, which has no state.
func (r result) fails(cues ...string) {
	r.h.t.Helper()
	r = r.is("", cues...)
	rig.Equal(r.h.t, r.failed, true)
}

// executes wants an attempt at a step.
func (r result) executes(number, attempt int, cues ...string) {
	r.h.t.Helper()
	r = r.is("execute", append(cues, fmt.Sprint("Carry out step ", number), "finish_step")...)
	rig.Equal(r.h.t, []int{r.Step.Number, r.Step.Attempt}, []int{number, attempt})
}

// approved has the plan approved, and the model told.
func (h *host) approved(execution string) *host {
	h.t.Helper()
	h.submit(plan).waits()
	h.Approve(execution)
	h.wait().is("approved", "next_step")
	return h
}

// inStepOne goes on to hand the model the first step.
func (h *host) inStepOne(execution string) *host {
	h.t.Helper()
	r := h.approved(execution).next()
	if execution == "manual" {
		r.waits()
		h.Choose("execute")
		r = h.wait()
	}
	r.executes(1, 1)
	return h
}

func (h *host) step(number int) planmode.Step { h.t.Helper(); return h.Now().Plan.Steps[number-1] }

// changed waits for a step's diff, and lists its files.
func (h *host) changed(number int) string {
	h.t.Helper()
	return rig.Listed(h.admin.AwaitDiff(h.SessionID, fmt.Sprint("step=", number)).Files)
}
