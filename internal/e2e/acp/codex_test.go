//go:build unix

package acp_test

import (
	"fmt"
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

// codex starts in a mode in which it edits unasked. Its plan mode is a setting apart.
func codex(replies ...reply) acptest.Script {
	return acptest.Script{
		Name: "@agentclientprotocol/codex-acp", Modes: []string{"agent", "read-only"}, Replies: replies,
		Settings: []acptest.Setting{{ID: "collaboration_mode", Values: []string{"default", "plan"}}},
	}
}

// codexSays is the model's text. The program's own has no id.
func codexSays(text string) acptest.Act {
	act := acptest.Say(text)
	act.Update["messageId"] = "message"
	return act
}

// codexEdits reports the diffs, and then asks with only the files' present names.
func codexEdits(diffs []fields, files ...string) acptest.Act {
	var locations []fields
	for _, file := range files {
		locations = append(locations, fields{"path": file})
	}
	return acptest.Act{
		Update:  fields{"sessionUpdate": "tool_call", "toolCallId": "call", "title": "Editing files", "kind": "edit", "content": diffs},
		Ask:     fields{"toolCallId": "call", "title": "Edit files", "locations": locations},
		Options: []string{"allow_once allow_once", "allow_for_session allow_always", "cancel reject_once"},
		Run:     "true",
	}
}

func TestCodexPlansInItsPlanModeAndWorksReadOnly(t *testing.T) {
	printed := func(status, piece string) acptest.Act {
		return acptest.Act{Update: fields{
			"sessionUpdate": "tool_call_update", "toolCallId": "call", "status": status,
			"_meta": fields{"terminal_output_delta": fields{"data": piece}},
		}}
	}
	w := newWorld(t).host(codex(
		reply{codexSays("Here it is.\n"), codexSays(twoPlan), acptest.Propose(twoPlan)},
		reply{printed("in_progress", "one, "), printed("completed", "two"), codexSays("Done."), acptest.Say("Warning: low on credit")},
		reply{codexSays("Starting."), acptest.Say("the key " + modelKey + " is spent\n\n")},
	)).plan()
	w.Approve("auto")
	w.Question("confirm_step")
	w.told(1, "read-only plan", "<proposed_plan>")
	w.told(2, "read-only default")
	w.ExpectSteps("completed failed")
	rig.Equal(t, w.Now().Plan.Steps[1].Summary, "Codex reported an error: the key $OPENAI_API_KEY is spent")
	rig.Contains(t, w.Logged("tool_completed"), "one, two")
	rig.Contains(t, w.Logged("assistant_message"), "Here it is.", "Starting.")
	rig.Lacks(t, w.Logged("assistant_message"), "Write the greeting")
	rig.Lacks(t, w.Logged("assistant_message")+w.Logged("text_delta"), modelKey)
}

func TestCodexIsStoppedIfItLeavesItsPlanMode(t *testing.T) {
	w := newWorld(t).host(codex(reply{{Set: map[string]string{"collaboration_mode": "default"}}})).plan()
	rig.Contains(t, w.rest(), `switched itself to the value "default" of its setting collaboration_mode`)
	rig.AwaitEnd(t, w.told(1, "read-only plan").PID)
}

func TestACodexWithNoPlanModeIsNotPrompted(t *testing.T) {
	script := codex(reply{})
	script.Settings = nil
	w := newWorld(t).host(script).plan()
	rig.Contains(t, w.rest(), `"collaboration_mode"`, "Update it")
	rig.Equal(t, len(w.agent.Prompts()), 0)
}

func TestCodexsEditsNameEveryFileOrAreRefused(t *testing.T) {
	diffs := []fields{
		{"type": "diff", "path": "/moved", "oldText": "", "newText": ""},
		{"type": "diff", "path": "/spare", "oldText": "old\n", "newText": "", "_meta": fields{"kind": "delete"}},
	}
	w := newWorld(t).host(codex(reply{codexEdits(diffs, "/huge", "/first", "/spare"), codexEdits(diffs, "/first", "/spare")})).chat()
	rig.Contains(t, fmt.Sprint(w.Question("approve_tool").Payload["input"]), "files:/first\n/moved\n/spare]", "+++ /dev/null")
	w.allow()
	rig.Equal(t, w.rest(), "")
	printsAs(t, w.agent.Answers(), "[cancel allow_once]")
}

func TestCodexsQuestionIsShownWithoutItsFiller(t *testing.T) {
	w := newWorld(t).host(codex(reply{form("Codex needs your input to continue.", `
		"tongue": {"type": "string", "title": "Which language?", "description": "Language", "oneOf": [{"const": "French"}, {"const": "None of the above"}]},
		"tongue_note": {"type": "string", "title": "Note"}`)})).plan()
	asked := w.Question("ask_user").Payload
	printsAs(t, []any{asked["question"], asked["options"]}, "[Language: Which language? [French]]")
	w.tell("Welsh")
	w.awaitAnswers(`[accept{"tongue_note":"Welsh"}]`)
}

func TestZedsCodexAdapterPlansReadOnlyAndReplies(t *testing.T) {
	w := newWorld(t).host(acptest.Script{
		Name: "codex-acp", Modes: []string{"auto", "read-only", "full-access"}, Replies: []reply{{acptest.Say(onePlan)}, {acptest.Say("Done.")}},
	}).plan()
	w.Approve("auto")
	rig.Equal(t, w.rest(), "")
	w.told(1, "read-only", "final reply")
	w.ExpectSteps("completed")
}
