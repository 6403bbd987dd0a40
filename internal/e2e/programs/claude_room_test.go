//go:build agents

package programs_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
)

// claudeRoom is the real Claude Code, whose keys and dialogs are messages of the stream-json protocol.
type claudeRoom struct{ *hookRoom }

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
	r := &claudeRoom{newHookRoom(t, programs.Claude, flags...)}
	r.Env = append(r.Env, "PLANROOM_PATIENCE="+rig.Patience.String())
	r.launch(command(r.program.Path))
	return r
}

// planFile is the one that the model was told to write.
func (r *claudeRoom) planFile() string {
	return regexp.MustCompile(`/[\w./-]+/plans/[\w-]+\.md`).FindString(r.heard)
}

func (r *claudeRoom) writes(name string) {
	r.uses("Write", rig.Fields{"file_path": filepath.Join(r.Work, name), "content": "done\n"})
}

// submits has the model write its plan file and call ExitPlanMode.
func (r *claudeRoom) submits(plan string) {
	r.t.Helper()
	r.uses("Write", rig.Fields{"file_path": r.planFile(), "content": plan})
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
	r.team().Approve(execution)
	r.hears("approved the plan")
	r.says("Ready.")
}

// carriesOut has the model take a step of [filesPlan].
func (r *claudeRoom) carriesOut(step int, name string) {
	r.t.Helper()
	r.hears(fmt.Sprintf("Carry out step %d of the approved plan now, and no other step: Write %s", step, name))
	r.writes(name)
	r.hears("successfully")
	r.says("Wrote " + name)
}

func (r *claudeRoom) types(prompt string) {
	r.t.Helper()
	r.send(rig.Fields{"type": "user", "message": rig.Fields{"role": "user", "content": prompt}})
}

// presses does what a key such as Esc does, and waits for it to be taken.
func (r *claudeRoom) presses(id string, request rig.Fields) {
	r.t.Helper()
	r.send(rig.Fields{"type": "control_request", "request_id": id, "request": request})
	r.agent.Await(`"subtype":"success","request_id":"` + id + `"`)
}

// chooses answers the terminal's own dialog about a command.
func (r *claudeRoom) chooses(command string, choice rig.Fields) {
	r.t.Helper()
	id := r.agent.Await(`"control_request","request_id":"([^"]+)".*"can_use_tool".*` + regexp.QuoteMeta(command))
	r.send(rig.Fields{"type": "control_response", "response": rig.Fields{"subtype": "success", "request_id": id, "response": choice}})
}

// rests waits until Claude Code has ended so many turns in all.
func (r *claudeRoom) rests(turns int) {
	r.t.Helper()
	rig.Eventually(r.t, "the turn to end", func() bool { return strings.Count(r.agent.Stdout(), `"type":"result"`) == turns })
}
