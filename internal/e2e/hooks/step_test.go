//go:build unix

package hooks_test

import (
	"fmt"
	"net/http"
	"syscall"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

func TestManualOpensOneStepAtATime(t *testing.T) {
	c := newTerminal(t).startPlanning()
	c.approve(plan, rig.Fields{})
	for i, title := range []string{"Write the file", "Check the file", "Announce it"} {
		stop := c.stop(fmt.Sprint("Reply ", i))
		c.Question("confirm_step")
		c.before(c.bash("early")).denies("no step")
		c.before(with(c.bash("early"), "agent_id", "helper")).denies("no step")
		c.Choose("execute")
		stop.instructs(fmt.Sprint("step ", i+1), title)
		c.run(c.bash("in time"))
	}
	rig.Contains(t, c.stop("All done.").passes().SystemMessage, "complete")
	c.ExpectSteps("completed completed completed")
	rig.Equal(t, c.Now().Plan.Steps[0].Summary, "Reply 1")
	rig.Equal(t, c.Now().Turn.Open(), false)
	c.run(c.bash("after the plan"))
	c.awaitWatchers()
	c.fire("SessionEnd", nil).passes()
	rig.Equal(t, len(c.kept("state.json")), 0)
}

func TestAFailureStopsAuto(t *testing.T) {
	c := inStepOne(t, "auto")
	stop := c.stop("I tried.\n\n**STEP FAILED**: the disk is full.")
	c.Question("confirm_step")
	c.ExpectSteps("failed pending pending")
	c.Choose("execute")
	stop.instructs("step 1", "attempt 2")

	stop = c.stop("STEP FAILED again")
	c.Choose("skip")
	stop.instructs("skipped step 1", "Carry out step 2")
	c.admin.Do(http.MethodPost, "/sessions/"+c.SessionID+"/pause", rig.Fields{}, nil)
	stop = c.stop("No STEP FAILED here.")
	c.Choose("cancel")
	rig.Contains(t, stop.passes().SystemMessage, "cancelled")
	c.ExpectSteps("skipped completed pending")
	c.before(c.bash("ls")).halts()
}

func TestReviseRemainingPlan(t *testing.T) {
	c := inStepOne(t, "manual")
	stop := c.stop("Written.")
	c.Answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Translate it first."})
	stop.instructs("Translate it first.", "EnterPlanMode")
	c.before(c.bash("ls")).denies("EnterPlanMode")
	c.stop("I would rather not.").instructs("EnterPlanMode")

	enter := c.use("EnterPlanMode", rig.Fields{})
	c.before(enter).passes()
	c.mode = "plan"
	c.after(enter, rig.Fields{})
	c.run(c.use("Write", rig.Fields{"file_path": "/plans/plan.md"}))
	c.approve("1. Write the file\n2. Translate it\n", rig.Fields{"execution": "auto"})
	c.stop("Ready.").instructs("step 2", "Translate it")
	c.ExpectSteps("completed running")
	rig.Equal(t, c.Now().Plan.Revision, 2)
}

func TestCancelMidStep(t *testing.T) {
	c := inStepOne(t, "auto")
	c.Cancel()
	c.before(with(c.bash("ls"), "agent_id", "helper")).halts()
	c.stop("Stopped.").passes()
	c.prompt("<task-notification>a shell ended</task-notification>")
	c.before(c.bash("ls")).halts()
	rig.Contains(t, c.prompt("Something else").Specific.AdditionalContext, "cancelled")
	c.run(c.bash("ls"))
	c.ExpectSteps("cancelled pending pending")
}

func TestNoStepStartsThatTheModelWouldNotHear(t *testing.T) {
	c := newTerminal(t).startPlanning()
	c.Env = append(c.Env, "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP=2")
	c.approve(plan+"4. Wait\n5. Rest\n", rig.Fields{"execution": "auto"})
	c.stop("Ready.").instructs("step 1")
	c.run(c.bash("ls"))
	c.stop("Done.").instructs("step 2")
	c.stop("Done.").instructs("step 3", "at least one tool")
	rig.Contains(t, c.stop("Done.").passes().SystemMessage, "Write anything")
	c.ExpectSteps("completed completed completed pending pending")
	rig.Contains(t, c.Logged("turn_ended"), "Write anything")
	c.prompt("Go on")
	c.stop("Going on.").instructs("step 4")
}

func TestAStepThatWasBrokenOffIsNotCompleted(t *testing.T) {
	c := inStepOne(t, "auto")
	for i, breakOff := range []func(){
		func() { c.prompt("Wait, what are you doing?") },
		func() { c.fire("StopFailure", rig.Fields{"error": "rate_limit"}).passes() },
		func() { c.fire("SessionEnd", nil).passes(); c.before(c.bash("resumed")).denies("no step") },
	} {
		breakOff()
		stop := c.stop("I was writing the file.")
		c.Question("confirm_step")
		rig.Equal(t, c.Now().Plan.Steps[0].Interrupted, true)
		c.Choose("execute")
		stop.instructs(fmt.Sprint("attempt ", i+2))
	}
	rig.Contains(t, c.prompt("Use tabs").Specific.AdditionalContext, "STEP DONE")
	c.stop("STEP DONE, with tabs.").instructs("step 2")
}

func TestAStepLastsAsLongAsItsSubagents(t *testing.T) {
	c := inStepOne(t, "auto")
	for _, kind := range []string{"subagent", "workflow", "teammate", "cloud session"} {
		c.fire("Stop", rig.Fields{"last_assistant_message": "Started.", "background_tasks": []rig.Fields{{"type": kind}}}).passes()
		c.ExpectSteps("running pending pending")
	}
	c.run(with(c.bash("ls"), "agent_id", "helper"))
	c.fire("Stop", rig.Fields{"last_assistant_message": "Done.", "background_tasks": []rig.Fields{{"type": "shell"}}}).instructs("step 2")
}

func TestAStepThatTheModelNeverGotOpensNothing(t *testing.T) {
	c := newTerminal(t).startPlanning()
	c.approve(plan, rig.Fields{"execution": "auto"})
	// As when a hook is killed between the server's answer and its own.
	c.agent.Call(c.SessionID, "next_step", "lost", rig.Fields{})
	c.before(c.bash("ls")).denies("no step")
	stop := c.stop("Ready.")
	stop.Await("Waiting for a decision")
	c.ExpectSteps("failed pending pending")
	stop.Kill()
	c.awaitNoCard()
}

func TestToolsAreRefusedInAnOutage(t *testing.T) {
	c := inStepOne(t, "auto")
	c.server.Kill()
	undo := c.impatient("300ms")
	c.before(c.bash("ls")).failsClosed(c.server.URL)
	rig.Contains(t, c.stop("Blocked.").passes().SystemMessage, c.server.URL)
	undo()
	patient := c.before(c.bash("ls"))
	c.server.Restart()
	patient.passes()
	c.ExpectSteps("running pending pending")
}

func TestPermissionPromptsReachThePage(t *testing.T) {
	c := inStepOne(t, "auto")
	use := c.bash("make")
	c.before(use).passes()
	dialog := c.permission(use)
	rig.Equal(t, fmt.Sprint(c.Question("approve_tool").Payload["input"]), "map[command:make]")
	c.Answer("approve_tool", rig.Fields{"approved": true, "feedback": "Only once."})
	rig.Equal(t, dialog.reply().Specific.Decision.Behavior, "allow")
	rig.Contains(t, c.after(use, "").Specific.AdditionalContext, "Only once.")

	dialog = c.permission(c.bash("make clean"))
	c.Answer("approve_tool", rig.Fields{"approved": false, "feedback": "Keep the cache."})
	dialog.denies("Keep the cache.")

	dialog = c.permission(c.use("AskUserQuestion", rig.Fields{"questions": []rig.Fields{
		{"question": "Which language?", "options": []rig.Fields{{"label": "French"}, {"label": "Dutch"}}},
	}}))
	c.Answer("ask_user", rig.Fields{"answers": []string{"Dutch"}})
	rig.Equal(t, fmt.Sprint(dialog.reply().Specific.Decision.UpdatedInput["answers"]), "map[Which language?:Dutch]")

	dialog = c.permission(c.bash("make deploy"))
	c.Question("approve_tool")
	c.Cancel()
	dialog.halts()
}

func (c *terminal) interrupt() {
	c.t.Helper()
	c.admin.Do(http.MethodPost, "/sessions/"+c.SessionID+"/interrupt", rig.Fields{"step": 1}, nil)
}

func TestARequestEndsWithItsStep(t *testing.T) {
	c := inStepOne(t, "auto")
	tool := c.permission(c.bash("make deploy"))
	request := c.Question("approve_tool")
	question := c.permission(c.use("AskUserQuestion", rig.Fields{"questions": []rig.Fields{{"question": "Which host?"}}}))
	c.Question("ask_user")
	c.interrupt()

	status, _ := c.admin.Try(http.MethodPost, "/sessions/"+c.SessionID+"/responses", request.Response(rig.Fields{"approved": true}), nil)
	rig.Equal(t, status, http.StatusConflict)
	tool.denies("no step")
	c.Answer("ask_user", rig.Fields{"answers": []string{"The first"}})
	question.denies("no step")
	c.awaitNoCard()

	stop := c.stop("I was refused.")
	c.Choose("execute")
	stop.instructs("attempt 2")
}

func TestAnAllowThatIsHeardAfterItsStepGrantsNothing(t *testing.T) {
	c := inStepOne(t, "auto")
	dialog := c.permission(c.bash("make deploy"))
	dialog.Await("Waiting for a decision")
	dialog.Suspend(syscall.SIGSTOP)
	c.Answer("approve_tool", rig.Fields{"approved": true})
	c.interrupt()
	dialog.Signal(syscall.SIGCONT)
	dialog.denies("no step")
}

func TestNobodyIsAskedAboutAToolWhoseStepHasEnded(t *testing.T) {
	c := inStepOne(t, "auto")
	use := c.bash("make deploy")
	c.before(use).passes()
	c.interrupt()
	c.permission(use).denies("no step")
	rig.Equal(t, c.Logged("approve_tool"), "")
}

func TestAPermissionAnsweredInTheTerminalIsExternal(t *testing.T) {
	c := inStepOne(t, "auto")
	for _, test := range []struct {
		answer func(hook, rig.Fields)
		want   string
	}{
		{func(h hook, use rig.Fields) { c.after(use, ""); h.passes() }, "map[approved:true]"},
		{func(h hook, _ rig.Fields) { h.Kill() }, "map[]"},
		{func(h hook, use rig.Fields) {
			c.transcribe("user", rig.Fields{"type": "tool_result", "tool_use_id": use["tool_use_id"]})
			h.passes()
		}, "map[]"},
	} {
		use := c.bash("make")
		c.before(use).passes()
		dialog := c.permission(use)
		dialog.Await("Waiting for a decision")
		id := c.Question("approve_tool").ToolCallID
		test.answer(dialog, use)
		c.awaitNoCard()
		var call rig.Fields
		c.admin.Do(http.MethodGet, "/sessions/"+c.SessionID+"/calls/"+id, nil, &call)
		rig.Equal(t, call["state"], any(string(planmode.CallCancelled)))
		rig.Equal(t, fmt.Sprint(call["external"]), test.want)
	}
}

// Were it taken for planning, the next tool would look like a person leaving Plan Mode.
func TestAStrayExitPlanModeLeavesTheGateShut(t *testing.T) {
	c := inStepOne(t, "manual")
	stop := c.stop("Written.")
	c.Question("confirm_step")
	c.before(with(c.exit(plan), "agent_id", "helper")).denies("main agent")
	c.before(c.bash("early")).denies("no step")
	c.before(c.exit("")).denies("not in Plan Mode")
	c.before(c.bash("early")).denies("no step")

	c.Answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Translate it first."})
	stop.instructs("EnterPlanMode")
	c.before(c.exit(plan)).denies("not in Plan Mode")
	c.before(c.bash("early")).denies("EnterPlanMode")
}

func TestARevokedTokenShutsAnOpenStep(t *testing.T) {
	c := newTerminal(t)
	var token wire.Token
	c.admin.Do(http.MethodPost, "/tokens", wire.NewToken{Kind: wire.AgentToken, Name: "laptop"}, &token)
	c.Env = append(c.Env, "PLANROOM_TOKEN="+token.Token)
	c.startPlanning().approve(plan, rig.Fields{"execution": "auto"})
	c.stop("Ready.").instructs("step 1")

	c.admin.Do(http.MethodDelete, "/tokens/"+token.ID, nil, nil)
	c.before(c.bash("ls")).failsClosed("planroom login")
	rig.Contains(t, c.stop("Written.").passes().SystemMessage, "planroom login")
	c.before(c.bash("ls")).failsClosed("planroom login")
}

// A hook that took itself for a watcher would exit with 0, which is consent.
func TestNoVariableTurnsTheHookIntoAWatcher(t *testing.T) {
	c := newTerminal(t).startPlanning()
	c.approve(plan, rig.Fields{})
	c.Env = append(c.Env, "PLANROOM_WATCH_CARD=none")
	c.before(c.bash("early")).denies("no step")
}
