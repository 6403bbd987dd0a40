//go:build unix

package hooks_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"planroom/internal/e2e/rig"
)

func TestWorkThatNeverPlansIsNotSent(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	for _, env := range [][]string{nil, {"PLANROOM_SERVER=" + server.URL, "PLANROOM_TOKEN=any"}} {
		c := &terminal{Machine: rig.NewMachine(t), t: t, mode: "default"}
		c.Env = append(c.Env, env...)
		use := c.bash("ls")
		for _, event := range []string{"UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop", "Notification", "SessionEnd"} {
			h := c.fire(event, with(use, "prompt", "a secret"))
			h.passes()
			rig.Equal(t, h.Stdout()+h.Stderr(), "{}\n")
		}
		rig.Equal(t, len(c.kept("prompt"))+len(c.kept("state.json")), 0)
	}
	rig.Equal(t, requests.Load(), 0)
}

func TestTheSessionBeginsWithPlanning(t *testing.T) {
	c := newTerminal(t)
	c.prompt("Something private")
	c.transcribe("assistant", rig.Fields{"type": "text", "text": "A private remark"})
	c.transcribe("assistant", rig.Fields{"type": "tool_use"})
	c.run(c.bash("cat private"))
	c.prompt("Add a greeting\nin French")
	enter := c.use("EnterPlanMode", rig.Fields{})
	c.before(enter).passes()
	rig.Equal(t, len(c.admin.Sessions()), 0)

	c.mode = "plan"
	c.locate(c.after(enter, rig.Fields{}).SystemMessage)
	c.transcribe("assistant", rig.Fields{"type": "text", "text": "Looking around."})
	c.transcribe("assistant", rig.Fields{"type": "tool_use"})
	c.run(c.bash("ls " + strings.Repeat("é", 2<<20)))
	failing := c.bash("false")
	c.before(failing).passes()
	c.fire("PostToolUseFailure", with(failing, "error", "Exit code 1")).passes()
	c.transcribe("assistant", rig.Fields{"type": "text", "text": "Which file?"})
	c.stop("Which file?").passes()
	rig.Equal(t, c.Now().Turn.Open(), false)
	c.prompt("hello.txt")

	s := c.Now()
	rig.Equal(t, fmt.Sprintln(s.Title, s.Terminal, s.PlanMode), "Add a greeting Claude Code true\n")
	rig.Equal(t, c.Logged("user_message"), `{"text":"Add a greeting\nin French"}`+"\n"+`{"text":"hello.txt"}`+"\n")
	rig.Equal(t, c.Logged("assistant_message"), `{"text":"Looking around."}`+"\n"+`{"text":"Which file?"}`+"\n")
	rig.Contains(t, c.Logged("tool_started"), "ls éé", "é…")
	rig.Contains(t, c.Logged("tool_completed"), `"output":"it ran"`, `"output":"Exit code 1","failed":true`)
	rig.Equal(t, strings.Contains(c.Logged("tool_started"), "private"), false)
}

func TestHooksThatRunAtOnceShareOneSession(t *testing.T) {
	c := newTerminal(t)
	c.mode = "plan"
	uses := make([]rig.Fields, 8)
	for i := range uses {
		uses[i] = c.bash(fmt.Sprint("echo ", i))
	}
	var shown string
	for _, event := range []string{"PreToolUse", "PostToolUse"} {
		var hooks []hook
		for _, use := range uses {
			hooks = append(hooks, c.fire(event, use))
		}
		for _, h := range hooks {
			shown += h.passes().SystemMessage
		}
	}
	rig.Equal(t, strings.Count(shown, "/sessions/"), 1)
	c.locate(shown)
	rig.Equal(t, strings.Count(c.Logged("tool_completed"), "\n"), len(uses))
}
