//go:build unix

package acp_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

const copilotModes = "https://agentclientprotocol.com/protocol/session-modes#"

// copilot starts with both of its ways not to ask.
func copilot(replies ...reply) acptest.Script {
	return acptest.Script{
		Name: "Copilot", Modes: []string{copilotModes + "autopilot", copilotModes + "agent", copilotModes + "plan"}, Replies: replies,
		Settings: []acptest.Setting{{ID: "allow_all", Values: []string{"on", "off"}}},
	}
}

func copilotAsks(call fields) acptest.Act {
	call["toolCallId"] = "call"
	return acptest.Act{Ask: call, Options: []string{"allow_once allow_once", "allow_always allow_always", "reject_once reject_once"}, Run: "true"}
}

// copilotSaves writes a plan.md for the given session, unasked.
func (w *world) copilotSaves(session, text string) reply {
	path := filepath.Join(w.Home, ".copilot", "session-state", session, "plan.md")
	return reply{
		{Run: fmt.Sprintf("mkdir -p '%s' && printf '%s' > '%s'", filepath.Dir(path), text, path)},
		acptest.Say("Info: " + path),
		{Update: fields{"sessionUpdate": "tool_call", "toolCallId": path, "title": "Creating", "kind": "edit", "status": "completed", "locations": []fields{{"path": path}}}},
	}
}

func TestCopilotsPlanIsTheFileThatItHasJustSaved(t *testing.T) {
	w := newWorld(t)
	refused := reply{copilotAsks(fields{"kind": "execute", "title": "ls"}), acptest.Say("Info: Operation cancelled by user")}
	w.host(copilot(
		append(w.copilotSaves("session-1", "\ufeff# Greet\r\n\r\n## Steps\r\n\r\n1. Write the greeting\r\n"), refused...),
		reply{acptest.Say("# Summary\n\n1. It greets.")},
		append(w.copilotSaves("session-2", twoPlan), acptest.Say("Which check?")),
		reply{acptest.Say(twoPlan)},
		reply{acptest.Say("Error: "), acptest.Say("none. Done.")},
		reply{acptest.Say("Starting."), acptest.Say("Error: 429 too many requests")},
	)).plan()
	printsAs(t, w.Question("exit_plan_mode").Payload["plan"], onePlan)
	w.told(1, copilotModes+"plan off", "plan.md")
	w.told(2, copilotModes+"plan off", "This was refused")

	w.Answer("exit_plan_mode", fields{"approved": false, "feedback": "Add a check"})
	rig.Equal(t, w.rest(), "")
	w.Post("messages", fields{"text": "Any"})
	w.Approve("auto")
	w.Question("confirm_step")
	w.told(5, copilotModes+"agent off")
	w.ExpectSteps("completed failed")
	rig.Contains(t, w.Now().Plan.Steps[1].Summary, "reported an error", "429")
	rig.Lacks(t, w.Logged("assistant_message"), "Info:")
}

func TestCopilotIsStoppedIfItComesToAllowAll(t *testing.T) {
	w := newWorld(t).host(copilot(reply{{Set: map[string]string{"allow_all": "on"}}})).chat()
	rig.Contains(t, w.rest(), `switched itself to the value "on" of its setting allow_all`)
}

func TestCopilotsRequestsSayWhatTheyWouldDo(t *testing.T) {
	command := copilotAsks(fields{"kind": "execute", "title": "Build", "rawInput": fields{"command": "make"}})
	command.Update = fields{"sessionUpdate": "tool_call", "toolCallId": "call", "rawInput": fields{"command": "make", "description": "Build", "shellId": "7"}}
	move := copilotAsks(fields{
		"kind": "edit", "title": "Move and update file", "status": "pending", "locations": []fields{{"path": "/new name"}},
		"rawInput": fields{"fileName": "/new name", "diff": "\ndiff --git a/old name b/new name\n--- a/old name\n+++ b/new name\n@@ -1,1 +0,0 @@\n--- a/line\n"},
	})
	w := newWorld(t).host(copilot(reply{command, move})).chat()
	asked := w.Question("approve_tool").Payload
	printsAs(t, []any{asked["tool"], asked["input"]}, "[execute map[command:make description:Build]]")
	w.allow()
	rig.Contains(t, fmt.Sprint(w.Question("approve_tool").Payload["input"]), "files:/new name\n/old name]")
}
