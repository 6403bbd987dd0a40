//go:build agents

package programs_test

import (
	"path/filepath"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

func TestACPAgentsAreNotAskedTwiceForWhatIsAllowed(t *testing.T) {
	for _, agent := range acpAgents() {
		t.Run(string(agent.name), func(t *testing.T) {
			r := newACPRoom(t, agent)
			path := func(name string) string { return filepath.Join(r.Work, name) }
			r.once(acpTask, agent.submit(agent, acpDraft)...)
			r.open(wire.NewSession{Text: acpTask, PlanMode: true})
			q := r.question("exit_plan_mode")

			build := acpReply(agent.shell("echo built >> " + path("log.txt")))
			r.once("hello.txt", build, acpReply(agent.write(path("a.txt"), "a\n")), build, acpReply(agent.write(path("b.txt"), "b\n")),
				acpReply(llmtest.Say("The step is done.")))
			r.admin.Respond(q, rig.Fields{"approved": true, "execution": "auto"})
			given := map[any]bool{}
			rig.Eventually(t, "the turn to end", func() bool {
				s := r.Now()
				if acpWaits(s, "approve_tool") {
					q := r.Question("approve_tool")
					scope, _ := q.Payload["scope"].(map[string]any)
					if scope == nil || given[scope["allow"]] {
						t.Fatalf("%v was allowed, and a person was asked about %v", given, q.Payload)
					}
					given[scope["allow"]] = true
					r.admin.Respond(q, rig.Fields{"approved": true, "allow": scope["allow"]})
				}
				return acpRests(s)
			})
			if !given["command"] {
				t.Error("nobody was asked about the command")
			}
			r.expectFiles("at the end", map[string]string{"log.txt": "built\nbuilt\n", "a.txt": "a\n", "b.txt": "b\n"})
		})
	}
}

func TestKimiIsAskedAboutPathsThatItReadsItsOwnWay(t *testing.T) {
	agent := acpAgentNamed(programs.Kimi)
	r := newACPRoom(t, agent)
	r.once(acpTask, agent.submit(agent, acpDraft)...)
	r.open(wire.NewSession{Text: acpTask, PlanMode: true})
	review := r.question("exit_plan_mode")

	paths := []string{"~/notes.txt", r.Work + `/src\..\..\notes.txt`, `src\.git\config`}
	var moves []acpMove
	for _, path := range paths {
		moves = append(moves, acpReply(agent.write(path, "a\n")))
	}
	r.once("hello.txt", moves...)
	r.admin.Respond(review, rig.Fields{"approved": true, "execution": "auto"})
	for _, path := range paths {
		q := r.Question("approve_tool")
		if scope := q.Payload["scope"]; scope != nil {
			t.Errorf("%s has the scope %v", path, scope)
		}
		r.admin.Respond(q, rig.Fields{"approved": true})
	}
}

func TestCodexIsNotAskedTwiceForAnAllowedCommand(t *testing.T) {
	r := newCodexRoom(t)
	r.starts(filesPlan("the files"), "auto")
	r.hears("Carry out step 1")
	build := func(why string) {
		r.uses("exec_command", rig.Fields{"cmd": "touch a", "sandbox_permissions": "require_escalated", "justification": why})
	}
	build("It is needed")
	r.team().Answer("approve_tool", rig.Fields{"approved": true, "allow": "command"})
	r.hears("exited with code 0")
	build("Once more")
	r.hears("exited with code 0")
}
