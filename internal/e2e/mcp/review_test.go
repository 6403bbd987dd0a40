//go:build unix

package mcp_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestTheToolsAndTheirArguments(t *testing.T) {
	h := newHost(t)
	rig.Contains(t, h.client.InitializeResult().Instructions, "submit_plan", "pending is not approval")
	got := map[string]string{}
	for tool, err := range h.client.Tools(t.Context(), nil) {
		rig.Must(t, err)
		properties := tool.InputSchema.(map[string]any)["properties"].(map[string]any)
		if got[tool.Name] = strings.Join(slices.Sorted(maps.Keys(properties)), " "); tool.Annotations.ReadOnlyHint {
			got[tool.Name] += ", read-only"
		}
	}
	rig.Equal(t, got, map[string]string{
		"submit_plan": "plan session, read-only", "next_step": "session", "finish_step": "session status summary",
		"ask_team": "options question session, read-only", "wait": "session, read-only",
		"answer_question": "answer question_id session, read-only",
	})

	for _, tool := range []string{"wait", "next_step"} {
		h.call(tool, "session", "../made-up").fails("no such session", "Nothing is approved")
	}
	h.call("submit_plan", "plan", plan, "session", "made-up").fails("no such session")
	h.submit(" \n").fails("It is empty")
	h.submit(strings.Repeat("a", planmode.MaxPlan+1)).fails("the limit is 100000")
	h.call("finish_step", "status", "done").fails("completed")
	rig.Equal(t, len(h.admin.Sessions()), 0)
}

func TestAPlanIsSentBackEditedAndRun(t *testing.T) {
	h := newHost(t)
	h.WriteFile("a.txt", "old\n")
	h.submit("# Greet\n\n1. Write it\n").waits()
	rig.Equal(t, []string{h.Now().Title, h.Now().Terminal}, []string{"Greet", "Some Editor"})
	rig.Equal(t, slices.Contains(h.Now().Can, planmode.CanActUngated), true)
	h.wait().waits()
	h.next().fails("still pending")
	h.finish("completed").fails("not been handed a step")
	h.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Name the files."})
	rig.Equal(t, h.wait().is("rejected", "Name the files.", "submit_plan").Feedback, "Name the files.")
	h.next().fails("No plan is approved")

	h.WriteFile("early.txt", "")
	h.submit(plan).waits()
	rig.Equal(t, []int{h.Now().Plan.Revision, len(h.Now().Plan.Files)}, []int{2, 1})
	rig.Equal(t, rig.Listed(h.admin.Diff(h.SessionID, "").Outside), "early.txt added")
	edited := plan + "3. Rest\n"
	h.Answer("exit_plan_mode", rig.Fields{"approved": true, "plan": edited, "revision": 2, "execution": "auto", "pause_on_drift": true})
	rig.Equal(t, h.wait().is("approved").Plan, edited)

	h.next().executes(1, 1)
	h.WriteFile("a.txt", "new\n")
	h.finish("completed").is("completed", "next_step")
	h.next().executes(2, 1)
	h.WriteFile("stray.txt", "")
	h.finish("completed").is("completed")
	rig.Equal(t, []string{h.changed(1), h.changed(2)}, []string{"a.txt modified step", "stray.txt added no"})
	h.next().waits() // for the drift
	h.Choose("execute")
	h.wait().executes(3, 1, "Rest")
	h.finish("completed").is("completed")
	h.next().is("done")

	h.submit(plan).waits()
	rig.Equal(t, []any{h.Now().Plan.Number, h.Now().Turn.Open(), len(h.admin.Sessions())}, []any{2, false, 1})
}

func TestAVerdictIsGivenOnlyForItsOwnText(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	h.submit(plan + "\n").waits()
	rig.Equal(t, []int{h.Now().Plan.Revision, len(h.admin.Sessions())}, []int{1, 1})
	h.submit(plan + "3. Rest\n").waits()
	rig.Equal(t, []int{h.Now().Plan.Revision, len(h.Now().Pending)}, []int{2, 1})

	h.Approve("manual")
	h.submit(plan+"3. Delete it all\n").fails("is not approved", "just decided")
	rig.Equal(t, h.wait().is("approved").Plan, plan+"3. Rest\n")
	h.submit(plan+"3. Delete it all\n").fails("is not approved", "under way")
	rig.Equal(t, h.Now().Plan.Status, planmode.PlanRunning)

	// Another conversation does not inherit the approval.
	first := h.SessionID
	h.call("submit_plan", "plan", plan, "session", "").waits()
	rig.Equal(t, len(h.admin.Sessions()), 2)
	h.call("wait", "session", first).is("approved", "Nothing was pending")
}

func TestACallThatIsOvertakenDoesNotGetTheNextOnesVerdict(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	h.restart("--wait", "25s")
	var calls errgroup.Group
	var results [2]result
	for i, last := range []string{"3. Rest\n", "3. Sleep\n"} {
		calls.Go(func() (err error) {
			results[i], err = h.try("submit_plan", rig.Fields{"plan": plan + last, "session": h.SessionID})
			return err
		})
		rig.Eventually(t, "the next revision", func() bool { return h.Now().Plan.Revision == i+2 })
	}
	h.Approve("manual")
	rig.Must(t, calls.Wait())
	results[0].fails("A later call has taken the place")
	results[1].is("approved")
}

func TestNoEndOfAReviewPassesForApproval(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	call, _ := planmode.PayloadOf[planmode.Prompt](h.Now().Pending[0])
	h.agent.Do(http.MethodDelete, "/sessions/"+h.SessionID+"/calls/"+call.ToolCallID, nil, nil)
	h.wait().is("cancelled", "no verdict")

	h.submit(plan).waits()
	h.Approve("auto")
	h.Cancel()
	h.wait().is("cancelled", "no earlier approval holds")
	h.next().is("cancelled")

	// A Cancel while the model revises is told once, and then it may begin again.
	h.submit(plan).waits()
	h.Answer("exit_plan_mode", rig.Fields{"approved": false})
	h.wait().is("rejected")
	h.Cancel()
	h.submit(plan + "3. Rest\n").is("cancelled")
	rig.Equal(t, len(h.Now().Pending), 0)
	h.submit(plan + "3. Rest\n").waits()

	h.Cancel()
	h.admin.Do(http.MethodDelete, "/sessions/"+h.SessionID, nil, nil)
	h.wait().fails("The session was deleted")
}

func TestAnotherTextDoesNotPassOverTheCancelOfALaterPlan(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	h.Cancel()
	h.wait().is("cancelled")
	h.submit(plan).waits()
	h.Cancel()
	rig.Equal(t, h.submit(plan+"3. Rest\n").while("still at work").State, "cancelled")
	rig.Equal(t, len(h.Now().Pending), 0)
}

func TestAnOutageApprovesNothingAndLosesNothing(t *testing.T) {
	h := newHost(t).inStepOne("auto")
	h.WriteFile("a.txt", "")
	h.link.Cut()
	h.restart("--patience", "20ms")
	h.next().fails("does not answer", "This is not approval")
	h.finish("completed").fails("does not answer")
	h.call("submit_plan", "plan", plan, "session", "").fails("This is not approval")
	h.link.Mend()
	h.restart()
	h.wait().is("completed")
	rig.Equal(t, h.changed(1), "a.txt added step")
}

func TestOnlyAnAgentsTokenInTheSessionsFolderWillDo(t *testing.T) {
	h := newHost(t).approved("auto")
	h.restart("--workspace", h.Home)
	h.next().fails("can be continued only from there")
	h.restart("--token", "unknown")
	h.wait().fails("planroom login")
	h.restart("--token", h.admin.Token)
	h.call("submit_plan", "plan", plan, "session", "").fails("personal token")
}

func TestAQuestionWaitsBesideAPlan(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	h.call("ask_team", "question", " ").fails("was not asked")
	ask := func() result { return h.call("ask_team", "question", "Which?", "options", []string{"This", "That"}) }
	ask().waits()
	ask().waits()
	h.call("ask_team", "question", "Why?").fails("not heard the answer")
	rig.Equal(t, len(h.Now().Pending), 2)

	h.Approve("auto")
	h.wait().is("approved", "not heard the answer to your question")
	h.wait().waits()
	h.Answer("ask_user", rig.Fields{"answers": []string{"That"}})
	rig.Equal(t, h.wait().is("answered", "approves no plan").Answer, "That")

	ask().waits()
	h.Cancel()
	h.wait().is("cancelled")
	ask().fails("cancelled")
	rig.Equal(t, len(h.Now().Pending), 0)
}
