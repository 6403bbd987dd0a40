//go:build unix

package acp_test

import (
	"strings"
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

func TestCancelEndsAnAgentThatIgnoresIt(t *testing.T) {
	w := newWorld(t).host(qwen(reply{acptest.Propose(twoPlan)}, reply{acptest.Command(lingering)}, reply{})).plan()
	w.Approve("auto")
	w.allow()
	child := w.AwaitPid("child")
	w.Post("cancel", fields{})
	rig.AwaitEnd(t, child)
	w.Post("messages", fields{"text": "What happened?"})
	rig.Equal(t, w.rest(), "")
	rig.Lacks(t, w.told(3, "default", "stopped the work", "What happened?").Text, "The user approved")
	rig.Contains(t, w.Logged("tool_completed"), "did not report")
}

func TestCancelEndsWhatAnIdleAgentLeftRunning(t *testing.T) {
	background := acptest.Act{Run: "sh -c '" + lingering + "' >/dev/null 2>&1 &"}
	w := newWorld(t).host(qwen(reply{acptest.Propose(twoPlan)}, reply{background})).plan()
	w.Approve("manual")
	w.Choose("execute")
	child := w.AwaitPid("child")
	w.Question("confirm_step")
	w.Post("cancel", fields{})
	rig.AwaitEnd(t, child)
}

func TestAKilledRunnerTakesItsAgentAlongAndKeepsTheReview(t *testing.T) {
	w := newWorld(t).host(qwen(
		reply{acptest.Say("I chose French."), acptest.Propose(onePlan)},
		reply{acptest.Command(lingering), acptest.Say("Done.")},
		reply{acptest.Command("touch stale")},
	)).plan()
	restart := func(pid int) {
		w.runner.Kill()
		rig.AwaitEnd(t, pid)
		w.run("--acp", w.agent.Command())
	}
	review := w.Question("exit_plan_mode")
	restart(w.told(1, "plan").PID)
	w.admin.Respond(review, fields{"approved": true, "execution": "auto", "feedback": "Be brief"})
	w.allow()
	w.told(2, "default", "Add a greeting", "I chose French.", "Be brief", "step 1")

	restart(w.AwaitPid("child"))
	w.Choose("execute")
	w.Question("approve_tool")
	restart(w.told(3, "default", "attempt 2").PID)
	w.Question("confirm_step")
	rig.Equal(t, len(w.Now().Pending), 1)
	w.holds("child")
}

func TestAnIdleAgentIsEndedAndItsSuccessorToldTheStory(t *testing.T) {
	w := newWorld(t).host(qwen(reply{acptest.Say("In which language?")}, reply{}), "--acp-idle", "1ms").chat()
	w.rest()
	rig.AwaitEnd(t, w.told(1, "default").PID)
	w.Post("messages", fields{"text": "French"})
	w.told(2, "default", "The user: Add a greeting\nYou: In which language?\n</conversation>\n\nFrench")
}

func TestACrashIsReportedWithoutTheKey(t *testing.T) {
	w := newWorld(t).host(qwen(reply{acptest.Say("Half a"), {Crash: "bad key " + modelKey}}, reply{})).chat()
	rig.Contains(t, w.rest(), "ended unexpectedly (exit status 3)", "bad key $OPENAI_API_KEY")
	w.Post("messages", fields{"text": "Go on"})
	rig.Equal(t, w.rest(), "")
	w.told(2, "default", "Add a greeting", "Half a", "Go on")
}

func TestACrashLeavesNoRequestWaiting(t *testing.T) {
	w := newWorld(t).host(qwen(reply{{Late: "now", Crash: "gone"}, acptest.Command("true")})).chat()
	w.Question("approve_tool")
	w.WriteFile("now", "")
	rig.Contains(t, w.rest(), "ended unexpectedly")
}

func TestAfterALoginTheFirstMessageIsNotLost(t *testing.T) {
	script := qwen(reply{})
	script.LoginFile = "signed-in"
	w := newWorld(t).host(script).chat()
	rig.Contains(t, w.rest(), "Qwen Code needs a login", `Run "qwen"`)
	w.WriteFile("signed-in", "")
	w.Post("messages", fields{"text": "Try now"})
	rig.Equal(t, w.told(1, "default").Text, "Add a greeting\n\nTry now")
}

func TestAMissingProgramIsNamed(t *testing.T) {
	w := newWorld(t).run("--acp", "./not-installed acp").chat()
	rig.Contains(t, w.rest(), `"./not-installed" was not found`)
	rig.Contains(t, w.runner.Stdout(), "was not found")
}

func TestAFloodOfTextArrivesWhole(t *testing.T) {
	flood := acptest.Say("ab")
	flood.Times = 10_000
	w := newWorld(t).host(qwen(reply{flood})).chat()
	rig.Equal(t, w.rest(), "")
	rig.Equal(t, strings.Count(w.Logged("assistant_message"), "ab"), 10000)
}

func TestBadFlagsAreRefused(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	for want, flags := range map[string][]string{
		"name the agent's command": {"--acp", " "},
		"unclosed quote":           {"--acp", `kimi "acp`},
		"put it in a script":       {"--acp", "kimi acp | tee log"},
		"begin with env":           {"--acp", "HOME=/a/b kimi acp"},
		"give one of them":         {"--acp", "kimi acp", "--model", "openai/x"},
		"more than zero":           {"--acp", "kimi acp", "--acp-idle", "0"},
		"add --acp":                {"--acp-idle", "1m"},
	} {
		p := m.Start(append([]string{"agent", "--server", "http://127.0.0.1:1", "--token", "none"}, flags...)...)
		rig.Equal(t, p.Wait(), 2)
		rig.Contains(t, p.Stderr(), want)
	}
}

func TestAnAgentThatSaysTooMuchIsStopped(t *testing.T) {
	flood := acptest.Say(strings.Repeat("a", 1<<20))
	flood.Times = 3
	w := newWorld(t).host(qwen(reply{flood})).chat()
	rig.Contains(t, w.rest(), "said over 2 MiB")
	rig.AwaitEnd(t, w.told(1, "default").PID)
}
