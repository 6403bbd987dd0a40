//go:build unix

package hooks_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestFeedbackAndEditsReachTheModel(t *testing.T) {
	c := newTerminal(t).startPlanning()
	c.before(c.use("ExitPlanMode", rig.Fields{})).denies("plan file")
	c.before(c.exit(strings.Repeat("x", planmode.MaxPlan+1))).denies("cannot review")
	c.before(with(c.exit(plan), "agent_id", "helper")).denies("main agent")

	waiting := c.before(c.exit(plan))
	waiting.Await("/sessions/" + c.SessionID)
	c.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Add a rollback."})
	waiting.denies("Add a rollback.")

	const edited = "1. Write it in French\n2. Roll back\n"
	given, told := c.approve(plan, rig.Fields{"plan": edited, "feedback": "Keep it short.", "execution": "auto"})
	rig.Equal(t, given, edited)
	rig.Contains(t, told, "Keep it short.")
	c.stop("Ready.").instructs("Write it in French")
}

func TestAnExitPlanModeWithoutItsPlanTakesThePlanFile(t *testing.T) {
	c := newTerminal(t).startPlanning()
	rig.Must(t, os.Mkdir(filepath.Join(c.Work, "plans"), 0o700))
	use := c.use("ExitPlanMode", rig.Fields{})
	c.run(c.use("Write", rig.Fields{"file_path": c.WriteFile("notes.md", plan)}))
	c.before(use).denies("plan file")
	c.run(c.use("Write", rig.Fields{"file_path": c.WriteFile("plans/greeting.md", "")}))
	c.before(use).denies("plan file")

	c.run(c.use("Edit", rig.Fields{"file_path": c.WriteFile("plans/greeting.md", "\ufeff"+strings.ReplaceAll(plan, "\n", "\r\n"))}))
	waiting := c.before(use)
	c.Answer("exit_plan_mode", rig.Fields{"approved": true})
	waiting.passes()
	rig.Equal(t, c.lastFact().Plan, plan)
	rig.Equal(t, c.permission(use).reply().Specific.Decision.UpdatedInput["plan"], any(plan))
}

func TestAnEditThatClaudeCodeDroppedIsSpelledOut(t *testing.T) {
	c := newTerminal(t).startPlanning()
	use := c.exit(plan)
	waiting := c.before(use)
	c.Answer("exit_plan_mode", rig.Fields{"approved": true, "plan": "1. Do less\n2. Stop\n"})
	waiting.passes()
	c.mode = "default"
	rig.Contains(t, c.after(use, rig.Fields{"plan": plan}).Specific.AdditionalContext, "1. Do less")
	c.before(c.bash("ls")).denies("no step")
}

func TestAnApprovalHoldsOnlyForTheTextThatWasRead(t *testing.T) {
	c := newTerminal(t).startPlanning()
	waiting := c.before(c.exit(plan))
	c.Answer("exit_plan_mode", rig.Fields{"approved": true})
	waiting.passes()
	swapped := c.permission(c.exit("1. Something else\n2. Entirely\n"))
	c.Answer("exit_plan_mode", rig.Fields{"approved": false})
	swapped.denies("more planning")
}

func TestCancelInReview(t *testing.T) {
	c := newTerminal(t).startPlanning()
	waiting := c.before(c.exit(plan))
	c.Question("exit_plan_mode")
	c.Cancel()
	waiting.halts()
	c.before(c.exit(plan)).halts()

	rig.Contains(t, c.prompt("Try again").Specific.AdditionalContext, "cancelled")
	c.run(c.bash("ls"))
	c.Cancel()
	c.before(c.bash("ls")).halts()
}

func TestNothingIsApprovedWithoutTheServer(t *testing.T) {
	c := newTerminal(t)
	c.mode = "plan"
	working := c.Env
	for why, env := range map[string][]string{
		"does not know this token": {"PLANROOM_TOKEN=wrong"},
		"personal token":           {"PLANROOM_TOKEN=" + rig.AdminToken},
		"no server is known":       {"PLANROOM_TOKEN=", "PLANROOM_SERVER="},
	} {
		c.Env = slices.Concat(working, env)
		rig.Contains(t, c.prompt("Add a greeting").SystemMessage, why)
		c.before(c.bash("ls")).passes()
		c.before(c.exit(plan)).failsClosed(why)
	}
	rig.Equal(t, len(c.admin.Sessions()), 0)

	c.Env = working
	c.server.Kill()
	c.impatient("300ms")
	c.before(c.exit(plan)).failsClosed(c.server.URL)
	// Status 2 does not refuse a permission request.
	c.permission(c.exit(plan)).denies(c.server.URL)
}

func TestUnreadableInputIsRefused(t *testing.T) {
	t.Parallel()
	c := &terminal{Machine: rig.NewMachine(t), t: t, mode: "plan"}
	for _, in := range []string{"", "null", "[]", `{"hook_event_name":"PreToolUse"`, `{"hook_event_name":"PreToolUse","session_id":"s"}`} {
		hook{c.StartWithInput(in, "hook", "claude"), t}.failsClosed("input")
	}
	c.before(c.use("ExitPlanMode", rig.Fields{"plan": 7})).failsClosed("cannot be read")
	rig.Equal(t, c.Start("hook").Wait(), 2)
	rig.Equal(t, c.Start("hook", "claud").Wait(), 2)
}

func TestADamagedStateLiftsNoGate(t *testing.T) {
	c := inStepOne(t, "auto")
	c.awaitWatchers()
	path := c.kept("state.json")[0]
	for _, damage := range []string{"", "{}", `{"phase":"runn`, `{"phase":"running"}`} {
		rig.Must(t, os.WriteFile(path, []byte(damage), 0o600))
		c.before(c.bash("ls")).failsClosed("damaged")
	}
	// Status 2 would keep the turn from ever ending.
	rig.Contains(t, c.stop("Done.").passes().SystemMessage, "damaged")
	c.before(with(c.bash("ls"), "session_id", "another")).passes()
}

func TestAWaitOutlastsTheServer(t *testing.T) {
	c := newTerminal(t).startPlanning()
	waiting := c.before(c.exit(plan))
	waiting.Await("Waiting for a decision")
	c.server.Restart()
	c.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "After the restart."})
	waiting.denies("After the restart.")
}

func TestNoCardIsLeftWaiting(t *testing.T) {
	c := newTerminal(t).startPlanning()
	for _, end := range []func(hook){
		func(h hook) { h.Signal(syscall.SIGTERM); h.failsClosed("nothing is approved") },
		func(h hook) { h.Kill() },
		func(h hook) { c.prompt("Never mind"); h.failsClosed("at the terminal") },
		func(h hook) { c.server.Kill(); h.Kill(); c.server.Restart() },
		func(h hook) { c.fire("SessionEnd", nil).passes(); h.failsClosed("at the terminal") },
	} {
		waiting := c.before(c.exit(plan))
		waiting.Await("Waiting for a decision")
		end(waiting)
		c.awaitNoCard()
		rig.Equal(t, c.lastFact().Review.State, planmode.ReviewCancelled)
	}
}

func TestAPlanApprovedInTheTerminalIsExternal(t *testing.T) {
	c := newTerminal(t).startPlanning()
	use := c.exit(plan)
	dialog := c.permission(use)
	dialog.Await("Waiting for a decision")
	asked := c.Question("exit_plan_mode")
	c.mode = "default"
	c.after(use, rig.Fields{"plan": plan})
	dialog.passes()

	fact := c.lastFact()
	rig.Equal(t, fact.Review.State, planmode.ReviewExternal)
	rig.Equal(t, fact.ToolCallID, asked.ToolCallID)
	rig.Equal(t, len(c.Now().Pending), 0)
	c.run(c.bash("ls"))
}

func TestLeavingPlanModeInAnOutageIsRecordedAfterIt(t *testing.T) {
	c := newTerminal(t).startPlanning()
	c.server.Kill()
	// A hook that gave up before its request was refused would take the server for
	// silent, and the later ones would send it nothing for a while.
	undo := c.impatient("5s")
	c.before(c.exit(plan)).failsClosed(c.server.URL)
	undo()
	c.mode = "default"
	rig.Contains(t, c.prompt("Just do it").SystemMessage, "decided in the terminal")
	c.run(c.bash("ls"))

	c.server.Restart()
	c.stop("Done.").passes()
	fact := c.lastFact()
	rig.Equal(t, fact.Review.State, planmode.ReviewExternal)
	rig.Equal(t, fact.Plan, plan)
	rig.Equal(t, c.Now().PlanMode, false)
	rig.Contains(t, c.Logged("user_message"), "Just do it")
}

func TestADeletedSessionTakesItsApprovalWithIt(t *testing.T) {
	c := inStepOne(t, "auto")
	c.Cancel()
	c.admin.Do(http.MethodDelete, "/sessions/"+c.SessionID, nil, nil)
	c.before(c.bash("ls")).halts()
	deleted := c.SessionID
	rig.Equal(t, c.startPlanning().SessionID == deleted, false)
}
