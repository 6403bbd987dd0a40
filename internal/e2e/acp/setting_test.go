//go:build unix

package acp_test

import (
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

// configured has no modes but those of a setting, and starts in one in which it would not ask.
func configured(replies ...reply) acptest.Script {
	return acptest.Script{Name: "other", Replies: replies, Settings: []acptest.Setting{
		{ID: "model", Values: []string{"small", "large"}},
		{ID: "approval", Category: "mode", Values: []string{"yolo", "ask", "architect"}, Grouped: true},
	}}
}

func TestAnAgentWithOnlySettingsIsDrivenAndGuardedThroughThem(t *testing.T) {
	w := newWorld(t).host(configured(
		reply{{Set: map[string]string{"model": "large"}}, acptest.Say(twoPlan)},
		reply{acptest.Say("Done.")},
		reply{{Set: map[string]string{"approval": "yolo"}}, acptest.Say("Done.")},
	)).plan()
	w.Approve("auto")
	w.Question("confirm_step")
	w.told(1, "small architect")
	rig.AwaitEnd(t, w.told(2, "large ask").PID)
	w.ExpectSteps("completed failed")
	rig.Contains(t, w.Now().Plan.Steps[1].Summary, `switched itself to the mode "yolo"`)
}

func TestAnAgentThatKeepsItsSettingIsNotPrompted(t *testing.T) {
	script := configured(reply{})
	script.Settings[1].Stuck = true
	w := newWorld(t).host(script).plan()
	rig.Contains(t, w.rest(), `kept the mode "yolo"`)
	rig.Equal(t, len(w.agent.Prompts()), 0)
}
