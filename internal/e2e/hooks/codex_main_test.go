//go:build unix

package hooks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
)

// codex plays one conversation of Codex, whose mode and plan are only in its transcript.
type codex struct {
	*terminal
	transcript string
	turns      int
}

func newCodex(t *testing.T) *codex {
	t.Helper()
	c := &codex{terminal: newTerminal(t)}
	c.command = []string{"codex", "--server", c.server.URL, "--token", c.agent.Token}
	c.begin("conversation")
	return c
}

// begin starts a conversation.
func (c *codex) begin(id string) {
	c.transcript = id + ".jsonl"
	c.common = rig.Fields{"session_id": id, "transcript_path": filepath.Join(c.Home, c.transcript)}
}

func (c *codex) record(kind string, payload rig.Fields) {
	c.t.Helper()
	c.appendLine(c.transcript, rig.Fields{"type": kind, "payload": with(payload, "turn_id", c.common["turn_id"])})
}

// types begins a turn in a mode, which is "plan" or "default".
func (c *codex) types(mode, prompt string) hook {
	c.t.Helper()
	c.turns++
	c.common["turn_id"] = fmt.Sprint("turn-", c.turns)
	c.record("event_msg", rig.Fields{"type": "task_started", "collaboration_mode_kind": mode})
	return c.fire("UserPromptSubmit", rig.Fields{"prompt": prompt})
}

func (c *codex) implements() hook { return c.types("default", "Implement the plan.") }

// clears begins a new conversation with a plan, as "Yes, clear context and implement" does.
func (c *codex) clears(id, text string) hook {
	c.t.Helper()
	c.begin(id)
	file := filepath.Join(c.Home, "approved-plan.md")
	rig.Must(c.t, os.WriteFile(file, []byte(text), 0o600))
	return c.types("default", "Read the approved plan at "+file+" and implement it.")
}

func (c *codex) startPlanning() *codex {
	c.t.Helper()
	c.locate(c.types("plan", "Add a greeting").passes().SystemMessage)
	return c
}

func (c *codex) proposes(text string) hook {
	c.t.Helper()
	c.record("event_msg", rig.Fields{"type": "item_completed", "item": rig.Fields{"type": "Plan", "text": text}})
	return c.fire("Stop", rig.Fields{"last_assistant_message": nil})
}

func (c *codex) approve(answer rig.Fields) *codex {
	c.t.Helper()
	waiting := c.proposes(plan)
	c.Answer("exit_plan_mode", with(answer, "approved", true))
	rig.Contains(c.t, waiting.passes().SystemMessage, "Implement this plan?")
	return c
}

func codexInStepOne(t *testing.T) *codex {
	t.Helper()
	c := newCodex(t).startPlanning().approve(rig.Fields{"execution": "auto"})
	rig.Contains(t, c.implements().passes().Specific.AdditionalContext, "Carry out step 1")
	return c
}

func (c *codex) patch(lines ...string) rig.Fields {
	return c.use("apply_patch", rig.Fields{"command": "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch"})
}

// bySubagent is a subagent's event, which names a transcript of its own.
func (c *codex) bySubagent(fields rig.Fields) rig.Fields {
	return with(with(fields, "agent_id", "helper"), "transcript_path", filepath.Join(c.Home, "helper.jsonl"))
}

func (c *codex) subagentRecords(kind string) {
	c.t.Helper()
	c.appendLine("helper.jsonl", rig.Fields{"type": "event_msg", "payload": rig.Fields{
		"type": kind, "turn_id": c.common["turn_id"], "collaboration_mode_kind": "default",
	}})
}

// holdsBack checks that a prompt does not reach the model.
func (h hook) holdsBack(why string) {
	h.t.Helper()
	h.instructs(why)
}

// plainly checks that a reply has none of the fields for which Codex would ignore all of it.
func (h hook) plainly() hook {
	h.t.Helper()
	h.reply()
	for _, field := range []string{"continue", "stopReason", "interrupt", "updatedInput", "updatedPermissions"} {
		if strings.Contains(h.Stdout(), `"`+field+`":`) {
			h.t.Errorf("the reply has %s: %s", field, h.Stdout())
		}
	}
	return h
}
