//go:build agents

package programs_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

// claudeRoom is the real Claude Code, connected to a server. A test plays all
// three parties in one line of events: the model, the team, and the person at
// the terminal, whose keys and dialogs are messages of the stream-json protocol.
type claudeRoom struct {
	*rig.Machine
	t        *testing.T
	server   *rig.Server
	claude   *rig.Process
	keyboard io.Writer
	requests chan llmtest.Request
	replies  chan llmtest.Reply

	session, planFile string
	// heard is all the text of the model's latest request.
	heard string
}

// newClaudeRoom starts Claude Code in a permission mode, with env added to its environment.
func newClaudeRoom(t *testing.T, mode string, env ...string) *claudeRoom {
	t.Helper()
	return startClaude(t, func(program string) *exec.Cmd {
		cmd := headless(program, "--permission-mode", mode)
		cmd.Env = env
		return cmd
	})
}

func headless(program string, flags ...string) *exec.Cmd {
	return exec.Command(program, append(flags, "-p", "--input-format", "stream-json", "--output-format", "stream-json",
		"--verbose", "--permission-prompt-tool", "stdio")...)
}

// startClaude runs `planroom connect claude` with the flags, and then the command.
func startClaude(t *testing.T, command func(program string) *exec.Cmd, flags ...string) *claudeRoom {
	t.Helper()
	programs.Need(t, programs.Claude)
	t.Parallel()
	r := &claudeRoom{Machine: rig.NewMachine(t), t: t, requests: make(chan llmtest.Request), replies: make(chan llmtest.Reply)}
	r.server = r.Serve()
	connect := []string{"connect", "claude", "--server", r.server.URL, "--token", r.server.Admin.NewAgent("laptop").Token}
	if r.Start(append(connect, flags...)...).Wait() != 0 {
		t.Fatal("could not connect")
	}
	r.Env = append(r.Env, "PLANROOM_PATIENCE="+rig.Patience.String())
	cmd := command(programs.Install(t, r.Machine, programs.Claude, r.script).Path)
	keyboard, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	r.keyboard, r.claude = keyboard, r.Run(cmd)
	t.Cleanup(func() { _ = keyboard.Close() })
	return r
}

// script hands each request to the test, and waits for its reply.
func (r *claudeRoom) script(request llmtest.Request) llmtest.Reply {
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
func (r *claudeRoom) hears(cues ...string) {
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
	if path := regexp.MustCompile(`/[\w./-]+/plans/[\w-]+\.md`).FindString(heard); path != "" {
		r.planFile = path
	}
}

func (r *claudeRoom) says(text string)                   { r.replies <- llmtest.Say(text) }
func (r *claudeRoom) uses(tool string, input rig.Fields) { r.replies <- llmtest.Use(tool, input) }

func (r *claudeRoom) writes(name string) {
	r.uses("Write", rig.Fields{"file_path": filepath.Join(r.Work, name), "content": "done\n"})
}

// submits has the model write its plan file and call ExitPlanMode.
func (r *claudeRoom) submits(plan string) {
	r.t.Helper()
	r.uses("Write", rig.Fields{"file_path": r.planFile, "content": plan})
	r.hears("successfully")
	r.uses("ExitPlanMode", rig.Fields{})
}

// plans takes a new conversation as far as a submitted plan.
func (r *claudeRoom) plans(plan string) {
	r.t.Helper()
	r.types("Make the files")
	r.hears("Make the files")
	r.submits(plan)
}

// approve has the team approve the plan, and the model end its turn for the first step.
func (r *claudeRoom) approve(execution string) {
	r.t.Helper()
	r.answer("exit_plan_mode", rig.Fields{"approved": true, "execution": execution})
	r.hears("approved the plan")
	r.says("Ready.")
}

// carriesOut has the model take a step of [claudePlan].
func (r *claudeRoom) carriesOut(step int, name string) {
	r.t.Helper()
	r.hears(fmt.Sprintf("Carry out step %d of the approved plan now, and no other step: Write %s", step, name))
	r.writes(name)
	r.hears("successfully")
	r.says("Wrote " + name)
}

// claudePlan has a step for each file.
func claudePlan(names ...string) string {
	var plan strings.Builder
	plan.WriteString("# Make the files\n\n")
	for i, name := range names {
		fmt.Fprintf(&plan, "%d. Write %s\n", i+1, name)
	}
	return plan.String()
}

func (r *claudeRoom) send(message rig.Fields) {
	r.t.Helper()
	if err := json.NewEncoder(r.keyboard).Encode(message); err != nil {
		r.t.Fatal(err)
	}
}

func (r *claudeRoom) types(prompt string) {
	r.t.Helper()
	r.send(rig.Fields{"type": "user", "message": rig.Fields{"role": "user", "content": prompt}})
}

// presses does what a key such as Esc does, and waits for it to be taken.
func (r *claudeRoom) presses(id string, request rig.Fields) {
	r.t.Helper()
	r.send(rig.Fields{"type": "control_request", "request_id": id, "request": request})
	r.claude.Await(`"subtype":"success","request_id":"` + id + `"`)
}

// chooses answers the terminal's own dialog about a command.
func (r *claudeRoom) chooses(command string, choice rig.Fields) {
	r.t.Helper()
	id := r.claude.Await(`"control_request","request_id":"([^"]+)".*"can_use_tool".*` + regexp.QuoteMeta(command))
	r.send(rig.Fields{"type": "control_response", "response": rig.Fields{"subtype": "success", "request_id": id, "response": choice}})
}

// rests waits until Claude Code has ended so many turns in all.
func (r *claudeRoom) rests(turns int) {
	r.t.Helper()
	rig.Eventually(r.t, "the turn to end", func() bool { return strings.Count(r.claude.Stdout(), `"type":"result"`) == turns })
}

func (r *claudeRoom) sessions() []wire.Session {
	r.t.Helper()
	var list wire.Sessions
	r.server.Admin.Do(http.MethodGet, "/sessions", nil, &list)
	return list.Sessions
}

func (r *claudeRoom) id() string {
	r.t.Helper()
	rig.Eventually(r.t, "a session", func() bool {
		if r.session == "" {
			for _, s := range r.sessions() {
				r.session = s.ID
			}
		}
		return r.session != ""
	})
	return r.session
}

func (r *claudeRoom) question(event string) rig.Question {
	r.t.Helper()
	return r.server.Admin.AwaitQuestion(r.id(), event)
}

func (r *claudeRoom) answer(event string, answer rig.Fields) {
	r.t.Helper()
	r.server.Admin.Respond(r.question(event), answer)
}

// expectPlan waits for the plan to have a status, with no card left waiting.
func (r *claudeRoom) expectPlan(status planmode.PlanStatus) {
	r.t.Helper()
	rig.Eventually(r.t, "the plan to be "+string(status), func() bool {
		s := r.server.Admin.Session(r.id())
		return s.Plan != nil && s.Plan.Status == status && len(s.Pending) == 0
	})
}

func (r *claudeRoom) expectReviews(want ...planmode.ReviewState) {
	r.t.Helper()
	var facts wire.PlanFacts
	r.server.Admin.Do(http.MethodGet, "/sessions/"+r.id()+"/transcript/plan", nil, &facts)
	var got []planmode.ReviewState
	for _, fact := range facts.Plans {
		got = append(got, fact.Review.State)
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the reviews are %v, want %v", got, want)
	}
}

// expectEvent waits for an event whose payload holds a text.
func (r *claudeRoom) expectEvent(name, text string) {
	r.t.Helper()
	rig.Eventually(r.t, name+" with "+text, func() bool {
		return slices.ContainsFunc(r.server.Admin.Transcript(r.id()), func(e planmode.Event) bool {
			return e.Name == name && strings.Contains(string(e.Payload), text)
		})
	})
}

// expectFiles wants the project to hold these files, and no others beside its settings.
func (r *claudeRoom) expectFiles(want ...string) {
	r.t.Helper()
	entries, err := os.ReadDir(r.Work)
	var got []string
	for _, entry := range entries {
		if entry.Name() != ".claude" {
			got = append(got, entry.Name())
		}
	}
	if err != nil || !slices.Equal(got, want) {
		r.t.Fatalf("the project holds %q, want %q (%v)", got, want, err)
	}
}
