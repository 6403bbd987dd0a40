//go:build agents

package programs_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
)

// codexRoom is the real Codex. The test speaks to its app-server, as its own terminal does.
type codexRoom struct {
	*hookRoom
	// thread and turn are the latest.
	thread, turn string
	calls        int
}

func newCodexRoom(t *testing.T) *codexRoom {
	t.Helper()
	return startCodex(newHookRoom(t, programs.Codex, "--patience", rig.Patience.String()))
}

// startCodex trusts the hooks that were added, and begins a conversation.
func startCodex(room *hookRoom) *codexRoom {
	room.t.Helper()
	r := &codexRoom{hookRoom: room}
	r.launch(exec.Command(r.program.Path, "app-server"))
	r.call("initialize", rig.Fields{
		"clientInfo": rig.Fields{"name": "test", "version": "1"}, "capabilities": rig.Fields{"experimentalApi": true},
	}, nil)
	r.trusts()
	r.begins()
	return r
}

func (r *codexRoom) call(method string, params rig.Fields, result any) {
	r.t.Helper()
	r.calls++
	r.send(rig.Fields{"id": r.calls, "method": method, "params": params})
	line := r.agent.Await(fmt.Sprintf(`(?m)^(\{"id":%d,"result".*)\n`, r.calls))
	if err := json.Unmarshal([]byte(line), &struct{ Result any }{result}); err != nil {
		r.t.Fatal(err)
	}
}

// trusts does what "Trust all and continue" does, and wants Codex to have loaded the hooks as they were written.
func (r *codexRoom) trusts() {
	r.t.Helper()
	var list struct {
		Data []struct {
			Hooks            []struct{ Key, CurrentHash string }
			Warnings, Errors []any
		}
	}
	r.call("hooks/list", rig.Fields{"cwds": []string{r.Work}}, &list)
	found, trust := list.Data[0], rig.Fields{}
	if len(found.Hooks) == 0 || len(found.Warnings)+len(found.Errors) > 0 {
		r.t.Fatalf("Codex loaded %+v", found)
	}
	for _, hook := range found.Hooks {
		trust[hook.Key] = rig.Fields{"trusted_hash": hook.CurrentHash}
	}
	r.call("config/batchWrite", rig.Fields{"edits": []rig.Fields{{"keyPath": "hooks.state", "value": trust, "mergeStrategy": "upsert"}}}, nil)
}

func (r *codexRoom) begins() {
	r.t.Helper()
	var started struct{ Thread struct{ ID string } }
	r.call("thread/start", rig.Fields{"cwd": r.Work, "sandbox": "workspace-write", "approvalPolicy": "on-request"}, &started)
	r.thread, r.heard = started.Thread.ID, ""
}

// types begins a turn in a mode, which is "plan" or "default".
func (r *codexRoom) types(mode, prompt string) {
	r.t.Helper()
	var started struct{ Turn struct{ ID string } }
	r.call("turn/start", rig.Fields{
		"threadId": r.thread, "input": []rig.Fields{{"type": "text", "text": prompt}},
		"collaborationMode": rig.Fields{"mode": mode, "settings": rig.Fields{"model": "gpt-5.5"}},
	}, &started)
	r.turn = started.Turn.ID
}

// implements answers "Implement this plan?" with Yes.
func (r *codexRoom) implements() {
	r.t.Helper()
	r.types("default", "Implement the plan.")
}

// rests waits for the turn to end, and wants Codex to have understood each hook's reply.
func (r *codexRoom) rests() {
	r.t.Helper()
	r.agent.Await(`"turn/completed".*"id":"` + r.turn + `"`)
	for line := range strings.Lines(r.agent.Stdout()) {
		if strings.Contains(line, `"hook/completed"`) && strings.Contains(line, `"status":"failed"`) {
			r.t.Errorf("a hook failed: %s", line)
		}
	}
}

func (r *codexRoom) proposes(plan string) {
	r.says("Here it is.\n<proposed_plan>\n" + plan + "</proposed_plan>")
}

func (r *codexRoom) runs(command string) { r.uses("exec_command", rig.Fields{"cmd": command}) }

func patchToAdd(name string) string {
	return "*** Begin Patch\n*** Add File: " + name + "\n+done\n*** End Patch"
}

func (r *codexRoom) writes(name string) { r.replies <- llmtest.Use("apply_patch", patchToAdd(name)) }

// plans takes a new conversation as far as a proposed plan.
func (r *codexRoom) plans(plan string) {
	r.t.Helper()
	r.types("plan", "Make the files")
	r.hears("Make the files")
	r.proposes(plan)
}

// starts takes a new conversation through approval, and answers "Implement this plan?".
func (r *codexRoom) starts(plan, execution string) {
	r.t.Helper()
	r.plans(plan)
	r.team().Approve(execution)
	r.rests()
	r.implements()
}

// carriesOut has the model take a step of [filesPlan].
func (r *codexRoom) carriesOut(step int, name string, cues ...string) {
	r.t.Helper()
	r.hears(append(cues, fmt.Sprintf("Carry out step %d of the approved plan now, and no other step: Write %s", step, name))...)
	r.writes(name)
	r.hears("Success")
	r.says("Wrote " + name)
}
