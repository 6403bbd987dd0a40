//go:build agents

package programs_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestCodexIsRejectedEditedSteppedAndCancelled(t *testing.T) {
	r := newCodexRoom(t)
	r.types("plan", "Make the files")
	r.hears("Make the files", "Plan Mode")
	r.writes("early.txt")
	r.hears("the plan has not been approved")
	r.runs("apply_patch <<'END'\n" + patchToAdd("early.txt") + "\nEND")
	r.hears("the plan has not been approved")
	r.proposes(filesPlan("a.txt"))
	r.team().Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Write b too"})
	r.hears("requested more planning", "Write b too")
	r.proposes(filesPlan("a.txt", "b.txt"))

	review := r.team().Question("exit_plan_mode")
	r.agent.Await(regexp.QuoteMeta(r.server.Admin.Sessions()[0].URL))
	r.server.Restart()
	r.server.Admin.Respond(review, rig.Fields{"approved": true, "plan": filesPlan("a.txt", "c.txt", "d.txt"), "feedback": "Mind the logs"})
	r.rests()
	r.implements()
	first := r.team().Question("confirm_step")
	r.expectFiles()
	r.server.Admin.Respond(first, rig.Fields{"action": "execute"})
	r.carriesOut(1, "a.txt", "2. Write c.txt", "Mind the logs")

	r.team().Choose("execute")
	r.hears("Carry out step 2")
	// Codex has no event for the end of a patch that does not apply, which must not pass for a denial.
	r.replies <- llmtest.Use("apply_patch", "*** Begin Patch\n*** Update File: c.txt\n@@\n-old\n+new\n*** End Patch")
	r.hears("verification failed")
	r.runs("echo sea > c.txt; echo astray > stray.txt")
	r.hears("exited with code 0")
	r.says("Wrote c")

	r.team().Choose("execute")
	r.hears("Carry out step 3")
	expectDiff(t, r.server.Admin, r.id(), 1, "a.txt added step", "+done", planmode.Counts{Files: 1, Additions: 1})
	expectDiff(t, r.server.Admin, r.id(), 2, "stray.txt added no, c.txt added step", "+astray|+sea", planmode.Counts{Files: 2, Additions: 2, Unplanned: 1})
	r.team().Cancel()
	r.writes("d.txt")
	r.hears("no earlier approval holds")
	r.runs("touch d.txt")
	r.hears("no earlier approval holds")
	r.says("Stopped.")
	r.rests()
	r.expectPlan(planmode.PlanCancelled)
	r.expectFiles("a.txt", "c.txt", "stray.txt")
	r.expectReviews(planmode.ReviewRejected, planmode.ReviewSuperseded, planmode.ReviewApproved)
	r.expectEvent(planmode.EventAssistantMessage, "Wrote c")

	// The terminal is the person's again once they write.
	r.types("default", "Just write e")
	r.hears("Just write e")
	r.writes("e")
	r.hears("Success")
	r.says("Wrote e")
	r.rests()
}

func TestCodexsStepIsCheckedUndoneAndFixed(t *testing.T) {
	r := startCodex(newHookRoom(t, programs.Codex, "--patience", rig.Patience.String(), "--check", "test ! -e wrong"))
	r.starts(filesPlan("a", "b"), "auto")
	r.hears("Carry out step 1")
	r.writes("wrong")
	r.hears("Success")
	r.says("All is well.")
	r.expectFailure(1, "test ! -e wrong")
	r.server.Admin.Undo(r.id(), 1)
	r.expectFiles()
	r.team().Choose("execute")
	r.carriesOut(1, "a", "The user undid step 1")

	r.team().Question("confirm_step")
	r.team().Post("steps/1/redo", rig.Fields{"feedback": "Sign it too"})
	r.hears("work on top of them", "Sign it too")
	r.says("Signed.")
	r.team().Choose("cancel")
	r.rests()
	r.expectFiles("a")
}

// Codex has no event for what is typed into a shell that is open.
func TestWhatCodexWritesByShellOutsideAStepIsShown(t *testing.T) {
	r := newCodexRoom(t)
	r.types("plan", "Make the files")
	r.hears("Make the files")
	r.replies <- llmtest.Reply{Text: "Opening a shell.", Calls: llmtest.Use("exec_command", rig.Fields{"cmd": "touch planning; exec sh", "tty": true, "yield_time_ms": 250}).Calls}
	r.hears("running with session ID")
	shell := json.Number(regexp.MustCompile(`session ID (\d+)`).FindStringSubmatch(r.heard)[1])
	rig.Eventually(t, "the command to write", func() bool { return r.Has("planning") })
	r.proposes(filesPlan("a"))
	review := r.team().Question("exit_plan_mode")
	r.expectOutside("planning added")
	r.expectEvent(planmode.EventAssistantMessage, "Opening a shell.")
	r.server.Admin.Respond(review, rig.Fields{"approved": true, "execution": "auto"})
	r.rests()

	r.types("default", "Go ahead")
	r.hears("No step is open")
	r.runs("touch refused")
	r.hears("no step of the approved plan is open")
	r.uses("write_stdin", rig.Fields{"session_id": shell, "chars": "touch typed; exit\n", "yield_time_ms": 30_000})
	r.hears("exited with code 0")
	r.says("Ready.")
	r.carriesOut(1, "a")
	r.rests()
	r.expectFiles("a", "planning", "typed")
	r.expectOutside("planning added, typed added")
}

func (r *codexRoom) expectOutside(want string) {
	r.t.Helper()
	if got := rig.Listed(r.server.Admin.Diff(r.id(), "").Outside); got != want {
		r.t.Errorf("outside any step: %q, want %q", got, want)
	}
}

func TestCodexRevisesMidRunAndHearsALongStepWhole(t *testing.T) {
	r := newCodexRoom(t)
	r.starts(filesPlan("a", "b"), "manual")
	r.team().Choose("execute")
	r.carriesOut(1, "a")
	r.team().Answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Not b, but c"})
	r.hears("Not b, but c")
	r.writes("b")
	r.hears("Planroom refuses tools")

	var lines []string
	for i := range 600 {
		lines = append(lines, fmt.Sprintf("Detail %03d of the step.", i))
	}
	r.proposes(filesPlan("a", "c") + "\n   " + strings.Join(lines, "\n   ") + "\n")
	r.team().Approve("auto")
	r.hears("Carry out step 2", "the next part will follow")
	r.says("Next.")
	r.hears("a step that ends with no reply has failed")
	for _, line := range lines {
		if got := strings.Count(r.heard, line); got != 2 {
			t.Fatalf("%q is in the conversation %d times, want once in the plan and once in the step", line, got)
		}
	}
	r.writes("c")
	r.hears("Success")
	r.says("Wrote c")
	r.rests()
	r.expectPlan(planmode.PlanCompleted)
	r.expectFiles("a", "c")
}

func TestCodexAsksThePageForPermissionAndIsInterrupted(t *testing.T) {
	r := newCodexRoom(t)
	r.starts(filesPlan("the files"), "auto")
	r.hears("Carry out step 1")
	ask := func(name string) {
		r.uses("exec_command", rig.Fields{"cmd": "touch " + name, "sandbox_permissions": "require_escalated", "justification": "It is needed"})
	}
	ask("a")
	r.team().Answer("approve_tool", rig.Fields{"approved": true})
	r.hears("exited with code 0")
	ask("b")
	r.team().Answer("approve_tool", rig.Fields{"approved": false, "feedback": "Leave b alone"})
	r.hears("Leave b alone")

	ask("c")
	r.team().Question("approve_tool")
	r.call("turn/interrupt", rig.Fields{"threadId": r.thread, "turnId": r.turn}, nil)
	r.agent.Await(`"turn/completed".*"interrupted"`)
	// On a busy machine, Codex may end the hook for Interrupt before it is through.
	r.types("default", "Go on")
	r.hears("Go on")
	r.says("Going on.")
	r.team().Question("confirm_step")
	if step := r.team().Now().Plan.Steps[0]; !step.Interrupted {
		t.Errorf("the step is %+v, want it interrupted", step)
	}
	r.team().Cancel()
	r.expectPlan(planmode.PlanCancelled)
	r.expectFiles("a")
}

func TestCodexsStepWaitsForItsSubagent(t *testing.T) {
	r := newCodexRoom(t)
	spawned, goOn := make(chan struct{}), make(chan struct{})
	subagent := llmtest.Sequence(llmtest.Use("apply_patch", patchToAdd("a")), llmtest.Say("The file is written."))
	announce := sync.OnceFunc(func() { close(spawned) })
	r.aside.Store(&aside{"This is for the subagent", func(request llmtest.Request) llmtest.Reply {
		announce()
		select {
		case <-goOn:
		case <-t.Context().Done():
		}
		return subagent(request)
	}})
	r.starts(filesPlan("a"), "auto")
	r.hears("Carry out step 1")
	r.uses("multi_agent_v1.spawn_agent", rig.Fields{"message": "This is for the subagent"})
	r.hears("agent_id")
	id := regexp.MustCompile(`"agent_id":"([^"]+)"`).FindStringSubmatch(r.heard)[1]
	select {
	case <-spawned:
	case <-time.After(rig.Patience):
		t.Fatal("the subagent never asked the model")
	}
	r.says("It is in hand.")
	r.hears("Your subagents are still at work")
	close(goOn)
	r.uses("multi_agent_v1.wait_agent", rig.Fields{"targets": []string{id}, "timeout_ms": rig.Patience.Milliseconds()})
	r.hears("The file is written.")
	r.says("Wrote a")
	r.rests()
	r.expectPlan(planmode.PlanCompleted)
	expectDiff(t, r.server.Admin, r.id(), 1, "a added", "+done", planmode.Counts{Files: 1, Additions: 1})
}

func TestCodexStartsNothingWithTheServerDown(t *testing.T) {
	r := startCodex(newHookRoom(t, programs.Codex, "--patience", "3s"))
	r.server.Kill()
	r.plans(filesPlan("a"))
	r.rests()
	r.agent.Await("No plan or step is approved")
	// The turn ends without the model being asked, or it would wait for this test's reply.
	r.implements()
	r.rests()
	r.agent.Await("the team has not approved this plan")
}

func TestCodexRunsNoToolOncePlanroomHasBeenMoved(t *testing.T) {
	room := newHookRoom(t, programs.Codex)
	moving := filepath.Join(room.Root, "planroom")
	if room.Run(exec.Command("cp", rig.Binary(t), moving)).Wait() != 0 || room.Run(exec.Command(moving, "connect", "codex")).Wait() != 0 {
		t.Fatal("could not connect")
	}
	r := startCodex(room)
	r.types("plan", "Make the files")
	r.hears("Make the files")
	if err := os.Remove(moving); err != nil {
		t.Fatal(err)
	}
	r.writes("a")
	r.hears()
	r.proposes(filesPlan("a"))
	r.agent.Await(`"turn/completed"`)
	r.expectFiles()
}

func TestConnectTellsOfACodexWithItsHooksOff(t *testing.T) {
	r := newHookRoom(t, programs.Codex)
	if r.Run(exec.Command(r.program.Path, "features", "disable", "hooks")).Wait() != 0 {
		t.Fatal("could not turn the hooks off")
	}
	r.Start("connect", "codex").Await("Warning: Codex has its hooks turned off")
}
