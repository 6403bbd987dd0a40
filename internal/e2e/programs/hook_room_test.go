//go:build agents

package programs_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// hookRoom is a real agent, connected to a server by its hooks. A test plays all three
// parties in one line of events: the model, the team, and the person at the terminal.
type hookRoom struct {
	*rig.Machine
	t        *testing.T
	server   *rig.Server
	program  programs.Program
	agent    *rig.Process
	keyboard io.Writer
	requests chan llmtest.Request
	replies  chan llmtest.Reply

	aside atomic.Pointer[aside]

	session string
	// heard is all the text of the model's latest request.
	heard string
}

// aside plays the model for requests that hold a cue, and are no part of the conversation.
type aside struct {
	cue    string
	script llmtest.Script
}

// newHookRoom installs the program, and runs `planroom connect` for it with the flags.
func newHookRoom(t *testing.T, name programs.Name, flags ...string) *hookRoom {
	t.Helper()
	programs.Need(t, name)
	t.Parallel()
	r := &hookRoom{Machine: rig.NewMachine(t), t: t, requests: make(chan llmtest.Request), replies: make(chan llmtest.Reply)}
	r.server = r.Serve()
	r.program = programs.Install(t, r.Machine, name, r.script)
	connect := []string{"connect", string(name), "--server", r.server.URL, "--token", r.server.Admin.NewAgent("laptop").Token}
	if p := r.Start(append(connect, flags...)...); p.Wait() != 0 || p.Stderr() != "" {
		t.Fatal("could not connect without a warning")
	}
	return r
}

// launch starts the agent, with the test at its keyboard.
func (r *hookRoom) launch(cmd *exec.Cmd) {
	r.t.Helper()
	keyboard, err := cmd.StdinPipe()
	if err != nil {
		r.t.Fatal(err)
	}
	r.keyboard, r.agent = keyboard, r.Run(cmd)
	r.t.Cleanup(func() { _ = keyboard.Close() })
}

// script hands each request to the test, and waits for its reply.
func (r *hookRoom) script(request llmtest.Request) llmtest.Reply {
	if a := r.aside.Load(); a != nil && strings.Contains(request.Text(), a.cue) {
		return a.script(request)
	}
	for requests := r.requests; ; requests = nil {
		select {
		case requests <- request:
		case reply := <-r.replies:
			return reply
		case <-r.t.Context().Done():
			return llmtest.Say("The test is over.")
		}
	}
}

// hears waits for the model's next request, and wants each cue in what is new to it.
func (r *hookRoom) hears(cues ...string) {
	r.t.Helper()
	var request llmtest.Request
	select {
	case request = <-r.requests:
	case <-time.After(rig.Patience):
		r.t.Fatalf("the model was not asked again, and should have heard %q", cues)
	}
	// Hooks' context comes as system messages, so what is new is not all at the end.
	heard := request.System + request.Text()
	for _, cue := range cues {
		if strings.Count(heard, cue) <= strings.Count(r.heard, cue) {
			r.t.Fatalf("the model should have heard %q, and its last message is %+v", cue, request.Last())
		}
	}
	r.heard = heard
}

func (r *hookRoom) says(text string)                   { r.replies <- llmtest.Say(text) }
func (r *hookRoom) uses(tool string, input rig.Fields) { r.replies <- llmtest.Use(tool, input) }

// filesPlan has a step for each file.
func filesPlan(names ...string) string {
	var plan strings.Builder
	plan.WriteString("# Make the files\n\n")
	for i, name := range names {
		fmt.Fprintf(&plan, "%d. Write %s\n", i+1, name)
	}
	return plan.String()
}

func (r *hookRoom) send(message rig.Fields) {
	r.t.Helper()
	if err := json.NewEncoder(r.keyboard).Encode(message); err != nil {
		r.t.Fatal(err)
	}
}

// team waits for the agent's session, and returns the person who attends to it.
func (r *hookRoom) team() rig.Person {
	r.t.Helper()
	rig.Eventually(r.t, "a session", func() bool {
		if r.session == "" {
			for _, s := range r.server.Admin.Sessions() {
				r.session = s.ID
			}
		}
		return r.session != ""
	})
	return r.server.Admin.In(r.session)
}

func (r *hookRoom) id() string { return r.team().SessionID }

// expectPlan waits for the plan to have a status, with no card left waiting.
func (r *hookRoom) expectPlan(status planmode.PlanStatus) {
	r.t.Helper()
	rig.Eventually(r.t, "the plan to be "+string(status), func() bool {
		s := r.team().Now()
		return s.Plan != nil && s.Plan.Status == status && len(s.Pending) == 0
	})
}

func (r *hookRoom) expectReviews(want ...planmode.ReviewState) {
	r.t.Helper()
	var got []planmode.ReviewState
	for _, fact := range r.team().Facts() {
		got = append(got, fact.Review.State)
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the reviews are %v, want %v", got, want)
	}
}

// expectEvent waits for an event whose payload holds a text.
func (r *hookRoom) expectEvent(name, text string) {
	r.t.Helper()
	rig.Eventually(r.t, name+" with "+text, func() bool { return strings.Contains(r.team().Logged(name), text) })
}

// expectFiles wants the project to hold these files, and no others beside its settings.
func (r *hookRoom) expectFiles(want ...string) {
	r.t.Helper()
	got := slices.DeleteFunc(r.Files(), func(name string) bool { return strings.HasPrefix(name, ".") })
	if !slices.Equal(got, want) {
		r.t.Fatalf("the project holds %q, want %q", got, want)
	}
}

// expectFailure waits for the question that follows a failed step, and returns the step.
func (r *hookRoom) expectFailure(number int, why string) planmode.Step {
	r.t.Helper()
	r.team().Question("confirm_step")
	step := r.team().Now().Plan.Steps[number-1]
	if step.Status != planmode.StepFailed || !strings.Contains(step.Summary, why) {
		r.t.Fatalf("step %d is %s with %q, want it failed with %q", number, step.Status, step.Summary, why)
	}
	return step
}

// escapesAndSpaces are left out of a screen's text, where a space is often a move of the cursor.
var escapesAndSpaces = regexp.MustCompile(`\x1b\[[0-9;?<>=]*[a-zA-Z]|\s`)

// shows waits for text to be drawn.
func (r *hookRoom) shows(text string) {
	r.t.Helper()
	rig.Eventually(r.t, "the terminal to show "+text, func() bool {
		return strings.Contains(escapesAndSpaces.ReplaceAllString(r.agent.Stdout(), ""), escapesAndSpaces.ReplaceAllString(text, ""))
	})
}

// closes ends an agent that is on a screen. After a mere hang-up it would outlive the
// test, and write to a folder that is being removed.
func (r *hookRoom) closes() {
	r.t.Helper()
	rig.Eventually(r.t, "Ctrl-C to close it", func() bool {
		_, _ = io.WriteString(r.keyboard, "\x03") // fails once it has closed
		return r.agent.Exited()
	})
}
